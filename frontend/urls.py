"""The pages' routes, which each module of views lists beside its code."""

from django.urls import include, path

_VIEWS = (
    "accounts.administration",
    "accounts.demo",
    "accounts.logging_in",
    "accounts.own",
    "accounts.provider",
    "adjudication",
    "audits",
    "campaigns.deleting",
    "campaigns.guidelines",
    "campaigns.members",
    "campaigns.overview",
    "campaigns.sampling",
    "campaigns.sources",
    "gold.releases",
    "importing.annotations",
    "importing.corpora",
    "importing.sources",
    "jobs",
    "lab.findings",
    "lab.parsing",
    "labelling.flags",
    "labelling.workspace",
    "library.corpora",
    "library.inventories",
    "library.languages",
    "library.metadata",
    "quality.activity_log",
    "quality.annotators",
    "reports.agreement",
    "reports.downloads",
    "revisions",
    "site.health",
    "site.manual",
    "site.status",
    "suggestions",
)

urlpatterns = [path("", include(f"frontend.views.{name}")) for name in _VIEWS]
