"""The scoreboard, a system's errors down to the sentences, and the gold that systems dispute."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation.models import Membership, Role, System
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
from frontend.waiting import is_large, worked_out

T = TypeVar("T")

_A_PAGE = 50


@campaign_page(Role.ADJUDICATOR)
def board(request: HttpRequest, member: Membership) -> HttpResponse:
    sheet, scores = _from_sheet(request, member, scoreboard, request.GET.get("against", ""))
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
    svg = _chart(_from_sheet(request, member, scoreboard)[1])
    return attachment(svg.encode(), f"{member.campaign.name}-systems.svg")


@campaign_page(Role.ADJUDICATOR)
def one_system(request: HttpRequest, member: Membership, system_id: int) -> HttpResponse:
    system = member.campaign.systems.get(pk=system_id)
    sheet, lemmas = _from_sheet(request, member, mistakes.errors_by_lemma, system)
    context = {
        "system": system,
        "facts": describe_system(system, visible_units(member)),
        "sheet": sheet,
        "uses": Use.choices,
        "use": use_of(system, member.campaign),
        "page": _page(request, lemmas),
    }
    return TemplateResponse(request, "frontend/systems/system.html", context)


@campaign_page(Role.ADJUDICATOR)
def download(request: HttpRequest, member: Membership, system_id: int) -> FileResponse:
    system = member.campaign.systems.get(pk=system_id)
    name = f"{member.campaign.name}-{system.name}-model-labelled.csv"
    table = worked_out(
        request, name, partial(_table, member, system), is_long=is_large(member.campaign)
    )
    return attachment(table, name)


@campaign_page(Role.ADJUDICATOR)
def one_lemma(
    request: HttpRequest, member: Membership, system_id: int, lemma_id: int
) -> HttpResponse:
    system = member.campaign.systems.get(pk=system_id)
    sheet, lemmas = _from_sheet(request, member, mistakes.errors_by_lemma, system)
    by_lemma = {found.lemma.pk: found for found in lemmas}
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
        refer = partial(mistakes.refer_challenged, member, ids)
        sent = worked_out(request, _("Systems"), refer, is_long=is_large(member.campaign))
        said = ngettext("%d item was sent for review.", "%d items were sent for review.", sent)
        messages.success(request, said % sent)
        return redirect(request.get_full_path())
    read = partial(_read, member, "", mistakes.challenges)
    sheet, challenges = worked_out(request, _("Systems"), read, is_long=is_large(member.campaign))
    page = _page(request, challenges)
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


def _from_sheet(
    request: HttpRequest, member: Membership, use: Callable[..., T], *arguments: Any
) -> tuple[Sheet, T]:
    read = partial(_read, member, request.GET.get("release", ""), use, *arguments)
    return worked_out(request, _("Systems"), read, is_long=is_large(member.campaign))


def _read(
    member: Membership, release: str, use: Callable[..., T], *arguments: Any
) -> tuple[Sheet, T]:
    """The sheet without its rows, which no page needs, and what `use` makes of it."""
    sheet = sheet_for(member, release)
    return replace(sheet, rows=[]), use(sheet, *arguments)


def _table(member: Membership, system: System) -> bytes:
    return predictions_table(system, visible_units(member))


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
