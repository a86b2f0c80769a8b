"""The sense lab: its lemmas, hardest first, and each lemma's page."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.template.response import TemplateResponse
from django.urls import path, reverse
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.adjudication.referring import refer_gold
from annotation.lab.arguments.attention.requesting import own_studies
from annotation.lab.computing import own_computations, request_computation
from annotation.lab.diagnosis import diagnose
from annotation.lab.hardest import hardest_first
from annotation.lab.marks import Drawing
from annotation.lab.pairs import Pair
from annotation.lab.report import Cluster, LemmaReport
from annotation.models import Campaign, Job, Membership, Queue, Role, Worker
from annotation.revisions.inbox import commonest_gloss, proposals, proposed_items
from annotation.rules.policies import decidable_items, open_lemmas, visible_lemmas
from core import limits
from core.errors import ForbiddenError
from core.text import fold
from corpora.searching import line_in
from frontend.access import campaign_page
from frontend.downloads import attachment
from frontend.views.lab.options import LabForm
from senses.lab import Method

_LEMMAS_A_PAGE = 25
_FIRST_PAIRS, _MOST_PAIRS = 6, 60


@never_cache
@campaign_page(Role.ADJUDICATOR)
def index(request: HttpRequest, member: Membership) -> HttpResponse:
    lemmas = hardest_first(member.campaign, visible_lemmas(member))
    wanted = fold(request.GET.get("lemma", ""))
    found = [lemma for lemma in lemmas if wanted in fold(lemma.name)]
    page = Paginator(found, _LEMMAS_A_PAGE).get_page(request.GET.get("page"))
    reports = [LemmaReport(lemma, Method(), lemmas[lemma]) for lemma in page]
    context = {
        "page": page,
        "rows": [(report, diagnose(report)) for report in reports],
        "lemmas": len(lemmas),
        "searchable": len(lemmas) > _LEMMAS_A_PAGE,
        "hidden": open_lemmas(member).count(),
        **_computing(member, reports),
    }
    return TemplateResponse(request, "frontend/lab/index.html", context)


@never_cache
@campaign_page(Role.ADJUDICATOR)
def lemma_page(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    options = LabForm(request)
    report = _report(member, pk, options.method)
    most = _MOST_PAIRS if "more" in request.GET else _FIRST_PAIRS
    suspects = report.likely_wrong[: limits.EXPLAINED_SUSPECTS]
    to_review = decidable_items(member).filter(lemma=pk, needs_review=True)
    context = {
        "lemma": report.lemma,
        "report": report,
        "options": options,
        "diagnosis": diagnose(report),
        "drawing": Drawing(report),
        "pairs": [_pair_row(report, pair) for pair in options.ranked(report.pairs)[:most]],
        "clusters": [_cluster_row(report, cluster) for cluster in report.clusters],
        "may_add": member.is_manager and member.campaign.status != Campaign.Status.CLOSED,
        "suspects": suspects,
        "decidable": set(to_review.values_list("pk", flat=True)),
        "proposals_wait": member.is_manager and proposed_items(member).filter(lemma=pk).exists(),
        "study": own_studies(member).filter(status=Job.Status.DONE).first(),
        "unsent": sum(not suspect.specimen.needs_review for suspect in suspects),
        **_computing(member, [report]),
    }
    return TemplateResponse(request, "frontend/lab/lemma.html", context)


@campaign_page(Role.ADJUDICATOR)
def map_file(request: HttpRequest, member: Membership, pk: int) -> FileResponse:
    report = _report(member, pk, LabForm(request).method)
    if not report.places:
        raise Http404
    svg = render_to_string("frontend/lab/map.svg", {"drawing": Drawing(report), "report": report})
    name = slugify(report.lemma.name, allow_unicode=True)
    return attachment(svg.encode(), f"{member.campaign.name}-{name}-map.svg")


@campaign_page(Role.ADJUDICATOR)
@require_POST
def compute(request: HttpRequest, member: Membership, pk: int | None = None) -> HttpResponse:
    back = _address(request, member, pk)
    request_computation(member, pk, back=back)
    return redirect(back)


@campaign_page(Role.ADJUDICATOR)
@require_POST
def refer(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    lemma = visible_lemmas(member).get(pk=pk)
    named = set(request.POST.getlist("item"))
    ids = [item for item in lemma.items.values_list("pk", flat=True) if str(item) in named]
    if referred := refer_gold(member, lemma, ids):
        said = ngettext(
            "%d item now waits for an adjudicator.",
            "%d items now wait for an adjudicator.",
            referred,
        )
        messages.success(request, said % referred)
    else:
        messages.warning(request, _("Nothing was sent: these items wait already, or have no gold."))
    return redirect(_address(request, member, pk) + "#suspects" * bool(referred))


def _report(member: Membership, pk: int, method: Method) -> LemmaReport:
    if open_lemmas(member).filter(pk=pk).exists():
        raise ForbiddenError(_("This page is closed to you until you declare the lemma finished."))
    return LemmaReport(visible_lemmas(member).get(pk=pk), method)


def _address(request: HttpRequest, member: Membership, pk: int | None) -> str:
    """The page that a form came from, with the choices that it had."""
    name, query = member.campaign.name, request.GET.dict()
    if pk is None:
        return reverse("lab", args=[name], query=query)
    return reverse("lab-lemma", args=[name, pk], query=query)


def _latest_job(member: Membership, lemma_ids: set[int]) -> Job | None:
    jobs = own_computations(member)[:20]
    return next((job for job in jobs if lemma_ids & {*job.parameters["lemmas"]}), None)


def _computing(member: Membership, reports: list[LemmaReport]) -> dict[str, Any]:
    """What is left to compute of these reports, and the person's latest job on one of them."""
    due = [r for r in reports if (r.stale or not r.result) and not r.material.is_empty]
    job = _latest_job(member, {report.lemma.pk for report in reports})
    return {
        "due": len(due),
        "stale": any(report.stale for report in due),
        "running": job if job and not job.finished else None,
        "failed": job if due and job and job.status == Job.Status.FAILED else None,
        "worker": Worker.objects.serving(Queue.MODELS).exists(),
    }


def _cluster_row(report: LemmaReport, cluster: Cluster) -> tuple[Cluster, list[Any], str]:
    """The cluster, its lines, and the gloss that was most often proposed for them."""
    rows = [
        {
            "id": each.item,
            "line": line_in(
                each.occurrence,
                each.target.text,
                "",
                each.target.start,
                each.target.end,
                each.pieces,
            ),
            "ticked": True,
            "answers": each.answers,
        }
        for each in cluster.members
    ]
    items = report.lemma.items.filter(pk__in=[each.item for each in cluster.members])
    return cluster, rows, commonest_gloss(proposals(list(items)))[0]


def _pair_row(report: LemmaReport, pair: Pair) -> dict[str, Any]:
    known = report.findings["senses"] if report.findings else {}
    sides = [
        {
            "key": key,
            "neighbours": known[key]["neighbours"] if key in known else [],
            "typical": report.specimens([known[key]["typical"]] if key in known else []),
        }
        for key in pair.senses
    ]
    return {
        "pair": pair,
        "sides": sides,
        "kappa": report.kappa_after_merge(pair),
        # A sense made since the last computation may well have sentences.
        "unread": pair.gap is None and (report.stale or not report.result),
    }


_ROOT = "campaigns/<str:name>/lab/"
urlpatterns = [
    path(_ROOT, index, name="lab"),
    path(f"{_ROOT}compute/", compute, name="lab-compute-all"),
    path(f"{_ROOT}<int:pk>/", lemma_page, name="lab-lemma"),
    path(f"{_ROOT}<int:pk>/compute/", compute, name="lab-compute"),
    path(f"{_ROOT}<int:pk>/map.svg", map_file, name="lab-map"),
    path(f"{_ROOT}<int:pk>/refer/", refer, name="lab-refer"),
]
