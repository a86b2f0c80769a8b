"""Confirming the deletion of a campaign, an inventory or a corpus."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path, reverse

from annotation.campaigns.deleting import Deletable, obstacle, own_sources, request_deletion
from annotation.importing.undoing import imports_of
from annotation.models import Campaign, Membership, Role
from corpora.models import Corpus
from frontend.access import campaign_page, library_page, visitor
from frontend.seen import overtaken, warn
from senses.models import Inventory


@campaign_page(Role.MANAGER)
def delete_campaign(request: HttpRequest, member: Membership) -> HttpResponse:
    return _confirmation(request, member.campaign, "campaign")


@library_page
def delete_corpus(request: HttpRequest, name: str) -> HttpResponse:
    return _confirmation(request, Corpus.at_address(name), "corpora-detail")


@library_page
def delete_inventory(request: HttpRequest, name: str) -> HttpResponse:
    return _confirmation(request, Inventory.at_address(name), "inventories-detail")


def _confirmation(request: HttpRequest, subject: Deletable, own_page: str) -> HttpResponse:
    back = reverse(own_page, args=[subject.name])
    sources = own_sources(subject) if isinstance(subject, Campaign) else []
    # The name may since have passed to another, and an import may have added to what would go.
    imports = imports_of(subject).count() if isinstance(subject, Campaign) else 0
    if overtaken(request, {"subject": (subject, subject.created_at, imports)}):
        warn(request)
    elif request.method == "POST" and "confirmed" in request.POST:
        subjects = [subject, *(sources if "sources" in request.POST else ())]
        return redirect("job", request_deletion(subjects, actor=visitor(request), back=back).pk)
    context = {
        "subject": subject,
        "obstacle": obstacle(subject),
        "sources": [(source._meta.verbose_name, source.name) for source in sources],
        "back": back,
    }
    return TemplateResponse(request, "frontend/deleting.html", context)


urlpatterns = [
    path("campaigns/<str:name>/delete/", delete_campaign, name="delete-campaign"),
    path("corpora/<str:name>/delete/", delete_corpus, name="corpora-delete"),
    path("inventories/<str:name>/delete/", delete_inventory, name="inventories-delete"),
]
