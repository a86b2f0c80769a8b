"""The agreement dashboard, a lemma's page, and the sentences behind its confusions."""

from collections.abc import Callable
from dataclasses import astuple
from itertools import chain
from math import ceil
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import path
from django.views.decorators.cache import never_cache

from annotation.agreement import COEFFICIENTS
from annotation.answers import SPECIAL_ANSWERS
from annotation.models import Membership, Role
from annotation.reports import findings
from annotation.reports.charts import axis_floor
from annotation.reports.names import expression_names, sense_names
from annotation.reports.pace import pace, workload
from annotation.reports.sentences import confused_items
from annotation.reports.sheets import summary_rows
from annotation.reports.study import Study
from annotation.reports.wording import TITLES
from annotation.revisions.groups import coarse_keys
from annotation.rules.policies import decidable_items, visible_items, visible_units
from core.text import fold
from frontend.access import campaign_page
from frontend.views.reports.options import MeasureForm, Subject

_LEMMAS_A_PAGE = 30
_SENTENCES_A_PAGE = 50
# The steps of .shade-N in agreement.css.
_SHADES = 4


@never_cache
@campaign_page(Role.ADJUDICATOR)
def dashboard(request: HttpRequest, member: Membership) -> HttpResponse:
    units = visible_units(member)
    work = workload(units)
    # The page asks again every few seconds, and says which state it already shows.
    state = "-".join(map(str, (*astuple(work), member.campaign.senses_version)))
    if request.headers.get("X-Polyseme-Shown") == state:
        return HttpResponse(status=204)
    options = MeasureForm(request, member.campaign)
    study, coefficient = options.study(units), options.chosen_coefficient
    context = {
        "state": state,
        "work": work,
        "pace": pace(units, work.remaining) if work.remaining else None,
        "time_chart": findings.time_chart(study, coefficient),
        "summary": [(row, [row[name] for name in COEFFICIENTS]) for row in summary_rows(study)],
        **_figures(study, options),
        **_ranking(request, study, coefficient),
    }
    return TemplateResponse(request, "frontend/agreement/dashboard.html", context)


@campaign_page(Role.ADJUDICATOR)
def lemma_page(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    subject, options = Subject.of(request, member, pk), MeasureForm(request, member.campaign)
    study = subject.study(options)
    context = {"lemma": subject.lemma, "subject": subject, **_figures(study, options)}
    if study.agreement.overall["items"]:
        context |= _confusions(study, subject.name, options.chosen_coefficient)
    if study.apart:
        ids = dict(subject.lemma.peers().values_list("name", "pk"))
        disputed = findings.disputed_lemmas(study.apart)[:_LEMMAS_A_PAGE]
        context["disputed"] = [(ids[row[0]], *row) for row in disputed]
    return TemplateResponse(request, "frontend/agreement/lemma.html", context)


@campaign_page(Role.ADJUDICATOR)
def sentences(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    subject, options = Subject.of(request, member, pk), MeasureForm(request, member.campaign)
    lemma, seen = subject.lemma, subject.items
    cell = [request.GET[side] for side in ("one", "other") if side in request.GET]
    keys = coarse_keys(member.campaign).get(lemma.name, {}) if options.coarse else {}
    answers = confused_items(seen, cell, keys, SPECIAL_ANSWERS if options.senses_only else ())
    names = sense_names(member.campaign, [lemma.name], coarse=options.coarse)[lemma.name]
    names = names | expression_names(member.campaign, chain(*answers.values()))
    page = Paginator(list(answers), _SENTENCES_A_PAGE).get_page(request.GET.get("page"))
    items = visible_items(member).select_related("occurrence__sentence").in_bulk(list(page))
    context = {
        "lemma": lemma,
        "subject": subject,
        "page": page,
        "cell": [findings.sense_name(names, answer) for answer in dict.fromkeys(cell)],
        "decidable": set(decidable_items(member).filter(pk__in=items).values_list("pk", flat=True)),
        "rows": [
            (items[pk], [(findings.sense_name(names, a), n) for a, n in answers[pk].most_common()])
            for pk in page
        ],
    }
    return TemplateResponse(request, "frontend/agreement/sentences.html", context)


def _figures(study: Study, options: MeasureForm) -> dict[str, Any]:
    """What the dashboard and a lemma's page both show."""
    coefficient = options.chosen_coefficient
    matrix = findings.pair_matrix(study.agreement)

    def pair_cell(row: int, column: int) -> dict[str, Any]:
        if pair := matrix.cells.get((row, column)):
            value = pair[coefficient]["value"]
            shade = 0 if value is None else round(_SHADES * min(1 - value, 1))
            return {"statistic": pair[coefficient], "used": pair["items"], "shade": shade}
        return {}

    return {
        "study": study,
        "options": options,
        "titles": TITLES,
        "coefficient_title": TITLES[coefficient],
        "overall": study.agreement.overall,
        "headline": study.agreement.overall[coefficient],
        "control_headline": study.control and study.control.overall[coefficient],
        "pairs": matrix,
        "pair_rows": _triangle(matrix.names, pair_cell, diagonal=False)[1:],
    }


def _ranking(request: HttpRequest, study: Study, coefficient: str) -> dict[str, Any]:
    assert study.lemmas is not None
    ids = dict(study.lemmas.values_list("name", "pk"))
    tagsets = {study.tagsets[name]: pk for name, pk in ids.items() if name in study.tagsets}
    ids |= tagsets
    ranked = findings.ranked_lemmas(study.agreement, coefficient)
    wanted = fold(request.GET.get("lemma", ""))
    found = [row for row in ranked if wanted in fold(row.name)]
    page = Paginator(found, _LEMMAS_A_PAGE).get_page(request.GET.get("page"))
    return {
        "page": page,
        "ranked": [(row, ids[row.name]) for row in page],
        "tagsets": tagsets,
        "floor": axis_floor(row.statistic for row in page),
        "searchable": len(ranked) > _LEMMAS_A_PAGE,
    }


def _confusions(study: Study, lemma: str, coefficient: str) -> dict[str, Any]:
    agreement, names = study.agreement, study.sense_names([lemma])[lemma]
    matrix = findings.confusion_matrix(agreement, lemma, names)
    darkness = matrix.darkness()

    def cell(row: int, column: int) -> dict[str, Any]:
        return {
            "count": matrix.cells.get((row, column)),
            "one": matrix.answers[column],
            "other": matrix.answers[row],
            "column": matrix.names[column],
            "shade": ceil(_SHADES * darkness.get((row, column), 0)),
            "agreed": row == column,
        }

    senses = [agreement.senses[lemma][answer] for answer in matrix.answers]
    return {
        "note": findings.dominance_note(agreement, lemma, names),
        "matrix": matrix,
        "matrix_rows": _triangle(matrix.names, cell, diagonal=True),
        "senses": [
            (name, figures, figures[coefficient])
            for name, figures in zip(matrix.names, senses, strict=True)
        ],
    }


def _triangle(
    names: list[Any], cell: Callable[[int, int], dict[str, Any]], *, diagonal: bool
) -> list[tuple[Any, list[dict[str, Any]]]]:
    return [
        (name, [cell(row, column) for column in range(row + diagonal)])
        for row, name in enumerate(names)
    ]


urlpatterns = [
    path("campaigns/<str:name>/agreement/", dashboard, name="agreement"),
    path("campaigns/<str:name>/agreement/<int:pk>/", lemma_page, name="agreement-lemma"),
    path(
        "campaigns/<str:name>/agreement/<int:pk>/sentences/", sentences, name="agreement-sentences"
    ),
]
