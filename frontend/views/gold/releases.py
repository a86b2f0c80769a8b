"""The gold: its export, its releases, and the differences between two of them."""

from contextlib import ExitStack
from io import BytesIO
from tempfile import TemporaryFile
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import FileResponse, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from annotation.campaigns.sources import sources_of
from annotation.exports.card import card_html
from annotation.gold.concordance import gold_lines
from annotation.gold.exporting import Export, export_to_archive
from annotation.gold.jobs import export_for, export_parameters, open_archive
from annotation.gold.paper.kit import kit_to_archive
from annotation.gold.releases import compare_releases, readable_releases
from annotation.jobs.queueing import enqueue
from annotation.models import Item, Membership, Release, Role
from annotation.rules.policies import open_lemmas, visible_items
from core.errors import PolysemeError
from frontend.access import campaign_page
from frontend.downloads import attachment
from frontend.views.gold.forms import ExportForm, FreezeForm

# Up to here an export takes a second or two, and needs no worker.
_ITEMS_WITHOUT_A_JOB = 10_000
_CHANGES_A_PAGE = 100
_LATEST_LINES = 6


@campaign_page(Role.ADJUDICATOR)
def gold_page(request: HttpRequest, member: Membership) -> HttpResponseBase:
    return _gold_page(request, member)


@campaign_page(Role.ADJUDICATOR)
def release_page(request: HttpRequest, member: Membership, release: str) -> HttpResponseBase:
    return _release_page(request, readable_releases(member).get(name=release))


@require_POST
@campaign_page(Role.ADJUDICATOR)
def export(request: HttpRequest, member: Membership, release: str = "") -> HttpResponseBase:
    frozen = readable_releases(member).get(name=release) if release else None
    form = ExportForm(request.POST)
    if form.is_valid():
        try:
            return _download_or_job(member, export_for(member, release, form.options))
        except PolysemeError as error:
            form.add_error(None, str(error))
    if frozen:
        return _release_page(request, frozen, export_form=form)
    return _gold_page(request, member, export_form=form)


@require_POST
@campaign_page(Role.ADJUDICATOR)
def paper_kit(request: HttpRequest, member: Membership, release: str) -> HttpResponseBase:
    frozen = readable_releases(member).get(name=release)
    if frozen.items > _ITEMS_WITHOUT_A_JOB:
        return _start_job(member, "paper_kit", {"release": frozen.name})
    file = BytesIO()
    name = kit_to_archive(frozen, file)["name"]
    return attachment(file.getvalue(), name)


@campaign_page(Role.ADJUDICATOR)
def download(request: HttpRequest, member: Membership, job_id: int) -> HttpResponseBase:
    file, name = open_archive(member, job_id)
    return FileResponse(file, as_attachment=True, filename=name)


@require_POST
@campaign_page(Role.MANAGER)
def freeze(request: HttpRequest, member: Membership) -> HttpResponseBase:
    readable_releases(member)
    form = FreezeForm(member.campaign, request.POST)
    if not form.is_valid():
        return _gold_page(request, member, freeze_form=form)
    return _start_job(member, "freeze", form.cleaned_data)


@campaign_page(Role.ADJUDICATOR)
def comparison_page(request: HttpRequest, member: Membership) -> HttpResponseBase:
    old, new = (readable_releases(member).get(name=request.GET.get(s)) for s in ("old", "new"))
    comparison = compare_releases(old, new)
    changes = [*comparison.changed, *comparison.removed, *comparison.added]
    page = Paginator(changes, _CHANGES_A_PAGE).get_page(request.GET.get("page"))
    context = {"old": old, "new": new, "comparison": comparison, "page": page}
    return TemplateResponse(request, "frontend/gold/comparison.html", context)


def _gold_page(request: HttpRequest, member: Membership, **refused: Any) -> TemplateResponse:
    hidden = open_lemmas(member).count()
    latest = visible_items(member).filter(status=Item.Status.DECIDED).order_by("-decision_id")
    context = {
        "lines": gold_lines(
            member, list(latest.values_list("occurrence", flat=True)[:_LATEST_LINES])
        ),
        "statuses": dict(visible_items(member).values_list("status").annotate(Count("pk"))),
        "hidden_lemmas": hidden,
        "releases": [] if hidden else readable_releases(member).defer("card").reverse(),
        "export_url": reverse("gold-export", args=[member.campaign.name]),
        "export_form": ExportForm(),
        "freeze_form": FreezeForm(member.campaign),
        "unlicensed": [each.name for each in sources_of(member.campaign) if not each.licence],
    }
    status = 400 if refused else 200
    return TemplateResponse(request, "frontend/gold/gold.html", context | refused, status=status)


def _release_page(request: HttpRequest, release: Release, **refused: Any) -> TemplateResponse:
    context = {
        "release": release,
        "card": card_html(release.card),
        "export_url": reverse("gold-release-export", args=[release.campaign.name, release.name]),
        "export_form": ExportForm(),
    }
    status = 400 if refused else 200
    return TemplateResponse(request, "frontend/gold/release.html", context | refused, status=status)


def _download_or_job(member: Membership, wanted: Export) -> HttpResponseBase:
    if wanted.count_items() <= _ITEMS_WITHOUT_A_JOB:
        with ExitStack() as unless_sent:
            file = unless_sent.enter_context(TemporaryFile())
            name, summary = export_to_archive(wanted, file)
            # A download cannot show a warning, and a job's page can.
            if not summary.shortfalls():
                unless_sent.pop_all()
                file.seek(0)
                return FileResponse(file, as_attachment=True, filename=name)
    return _start_job(member, "export", export_parameters(wanted))


def _start_job(member: Membership, kind: str, parameters: dict[str, Any]) -> HttpResponseBase:
    back = {"back": reverse("gold", args=[member.campaign.name])}
    job = enqueue(kind, parameters | back, requested_by=member.user, campaign=member.campaign)
    return redirect("job", job.pk)


_GOLD = "campaigns/<str:name>/gold/"

urlpatterns = [
    path(_GOLD, gold_page, name="gold"),
    path(f"{_GOLD}export/", export, name="gold-export"),
    path(f"{_GOLD}export/<int:job_id>/", download, name="gold-download"),
    path(f"{_GOLD}freeze/", freeze, name="gold-freeze"),
    path(f"{_GOLD}compare/", comparison_page, name="gold-comparison"),
    path(f"{_GOLD}releases/<str:release>/", release_page, name="gold-release"),
    path(f"{_GOLD}releases/<str:release>/export/", export, name="gold-release-export"),
    path(f"{_GOLD}releases/<str:release>/paper/", paper_kit, name="gold-release-paper"),
]
