"""The scoreboard, a system's errors down to the sentences, and the gold that systems dispute."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation.models import Membership, Role
from annotation.reports.charts import interval_chart
from annotation.reports.names import SenseName, named_senses
from annotation.rules.policies import decidable_items, open_units, visible_items, visible_units
from annotation.systems import mistakes
from annotation.systems.scoreboard import BASELINES, scoreboard
from annotation.systems.sheet import Sheet, sheet_for
from annotation.systems.storing import as_given, describe_system
from annotation.systems.suggesting import Use, use_of
from annotation.systems.table import predictions_table
from frontend.access import campaign_page
from frontend.downloads import attachment

_A_PAGE = 50


@campaign_page(Role.ADJUDICATOR)
def board(request: HttpRequest, member: Membership) -> HttpResponse:
    sheet = _sheet(request, member)
    scores = scoreboard(sheet, request.GET.get("against", ""))
    ids = dict(member.campaign.systems.values_list("name", "pk"))
    rivals = {name: name for name in scores["systems"]} | {
        name: title
        for name, title in BASELINES.items()
        if name != "annotators" and scores["baselines"][name]["items"]
    }
    against = next((paired["against"] for paired in scores["comparisons"]), "")
    context = {
        "board": scores,
        "sheet": sheet,
        "systems": [(ids[n], n, found) for n, found in scores["systems"].items() if n in ids],
        "baselines": [(BASELINES[name], found) for name, found in scores["baselines"].items()],
        "rivals": rivals,
        "against": request.GET.get("against") or against,
        "against_title": rivals.get(against),
        "left_out": sum(scores["left_out"].values()),
        "releases": () if open_units(member).exists() else member.campaign.releases.only("name"),
        "chart": _chart(scores),
    }
    return TemplateResponse(request, "frontend/systems/board.html", context)


@campaign_page(Role.ADJUDICATOR)
def chart(request: HttpRequest, member: Membership) -> FileResponse:
    svg = _chart(scoreboard(_sheet(request, member)))
    return attachment(svg.encode(), f"{member.campaign.name}-systems.svg")


@campaign_page(Role.ADJUDICATOR)
def one_system(request: HttpRequest, member: Membership, system_id: int) -> HttpResponse:
    system, sheet = member.campaign.systems.get(pk=system_id), _sheet(request, member)
    context = {
        "system": system,
        "facts": describe_system(system, visible_units(member)),
        "sheet": sheet,
        "uses": Use.choices,
        "use": use_of(system, member.campaign),
        "page": _page(request, mistakes.errors_by_lemma(sheet, system)),
    }
    return TemplateResponse(request, "frontend/systems/system.html", context)


@campaign_page(Role.ADJUDICATOR)
def download(request: HttpRequest, member: Membership, system_id: int) -> FileResponse:
    system = member.campaign.systems.get(pk=system_id)
    table = predictions_table(system, visible_units(member))
    return attachment(table, f"{member.campaign.name}-{system.name}-model-labelled.csv")


@campaign_page(Role.ADJUDICATOR)
def one_lemma(
    request: HttpRequest, member: Membership, system_id: int, lemma_id: int
) -> HttpResponse:
    system, sheet = member.campaign.systems.get(pk=system_id), _sheet(request, member)
    by_lemma = {found.lemma.pk: found for found in mistakes.errors_by_lemma(sheet, system)}
    if lemma_id not in by_lemma:
        raise Http404
    errors, chosen = by_lemma[lemma_id], request.GET.get("sense")
    page = _page(request, [found for found in errors.wrong if chosen in (None, *found[1].gold)])

    def names(keys: Iterable[str]) -> list[SenseName]:
        return _names(sheet, lemma_id, keys)

    context = {
        "system": system,
        "sheet": sheet,
        "errors": errors,
        "senses": [
            (*names([s.key]), s, [(*names([key]), count) for key, count in s.taken_for[:3]])
            for s in mistakes.errors_by_sense(errors)
        ],
        "chosen": chosen,
        "page": page,
        "sentences": [(row, names(case.gold), names(case.answers)) for row, case in page],
    }
    return TemplateResponse(request, "frontend/systems/lemma.html", context)


@campaign_page(Role.ADJUDICATOR)
def challenged(request: HttpRequest, member: Membership) -> HttpResponse:
    if request.method == "POST":
        ids = {int(pk) for pk in request.POST.getlist("item") if pk.isdecimal() and len(pk) < 19}
        sent = mistakes.refer_challenged(member, ids)
        said = ngettext("%d item was sent for review.", "%d items were sent for review.", sent)
        messages.success(request, said % sent)
        return redirect(request.get_full_path())
    sheet = sheet_for(member)
    page = _page(request, mistakes.challenges(sheet))
    shown = {"pk__in": [challenge.row.id for challenge in page]}
    waiting = visible_items(member).filter(needs_review=True, **shown)
    context = {
        "page": page,
        "challenges": [
            (
                challenge,
                _names(sheet, challenge.row.lemma.pk, challenge.row.gold.answers),
                _names(sheet, challenge.row.lemma.pk, [challenge.answer]),
            )
            for challenge in page
        ],
        "waiting": set(waiting.values_list("pk", flat=True)),
        "decidable": set(decidable_items(member).filter(**shown).values_list("pk", flat=True)),
    }
    return TemplateResponse(request, "frontend/systems/challenged.html", context)


def _sheet(request: HttpRequest, member: Membership) -> Sheet:
    return sheet_for(member, request.GET.get("release", ""))


def _page(request: HttpRequest, rows: Sequence[Any]) -> Any:
    return Paginator(rows, _A_PAGE).get_page(request.GET.get("page"))


def _chart(scores: dict[str, Any]) -> str:
    baselines = ((str(BASELINES[name]), found) for name, found in scores["baselines"].items())
    every = (*scores["systems"].items(), *baselines)
    rows = [(name, found["f1"]) for name, found in every if found["items"]]
    return interval_chart(_("F1, with its interval"), rows) if rows else ""


def _names(sheet: Sheet, lemma_id: int, keys: Iterable[str]) -> list[SenseName]:
    senses = sheet.senses[lemma_id].values()
    names = named_senses(((sense.key, sense.number, sense.gloss) for sense in senses), ())
    unknown = _("Not a sense of this lemma")
    return [names.get(key) or SenseName(as_given([key])[0], unknown, 0) for key in keys]


_ROOT = "campaigns/<str:name>/systems/"
urlpatterns = [
    path(_ROOT, board, name="systems"),
    path(f"{_ROOT}f1.svg", chart, name="systems-chart"),
    path(f"{_ROOT}against-the-gold/", challenged, name="systems-challenged"),
    path(f"{_ROOT}<int:system_id>/", one_system, name="systems-one"),
    path(f"{_ROOT}<int:system_id>/predictions.csv", download, name="systems-download"),
    path(f"{_ROOT}<int:system_id>/lemmas/<int:lemma_id>/", one_lemma, name="systems-lemma"),
]
