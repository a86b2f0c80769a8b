"""The report's tables, apart from the notation that they are written in."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.agreement import COEFFICIENTS, Agreement, Figures
from annotation.reports.findings import ranked_lemmas, sense_name
from annotation.reports.names import SenseName
from annotation.reports.study import Study
from annotation.reports.wording import TITLES

HEADLINE = "cohen_kappa"


@dataclass(frozen=True)
class Sheet:
    """`columns` maps a column's fixed name to its title. A cell is text, a count or a Statistic.

    The columns named in `statistics` come last.
    """

    name: str
    title: str
    columns: Mapping[str, str]
    statistics: Mapping[str, str]
    rows: Sequence[Mapping[str, Any]]


def summary_rows(study: Study) -> list[Figures]:
    """The headline, the control group wherever suggestions were shown, and the pooled figures."""
    control = [{"scope": _("Control group")} | study.control.overall] if study.control else []
    return [
        {"scope": _("Overall")} | study.agreement.overall,
        *control,
        {"scope": _("Pooled")} | study.agreement.pooled,
    ]


def sheets(study: Study, names: Mapping[str, SenseName]) -> Iterator[Sheet]:
    agreement, senses = study.agreement, study.without_special_answers()
    yield _sheet("summary", _("Agreement"), {"scope": _("Scope")}, summary_rows(study))
    yield _lemmas("lemmas", _("Lemmas, lowest kappa first"), agreement)
    yield _pairs("pairs", _("Pairs of annotators"), agreement)
    if study.periods:
        rows = (
            {"until": f"{timezone.localtime(period.end):%Y-%m-%d %H:%M}"} | period.figures
            for period in study.periods
        )
        yield _sheet("time", _("Agreement over time"), {"until": _("Until")}, rows)
    if senses.agreement is not agreement:
        title = _("Agreement without the special answers")
        yield _sheet("summary-senses-only", title, {"scope": _("Scope")}, summary_rows(senses))
        title = _("Lemmas without the special answers")
        yield _lemmas("lemmas-senses-only", title, senses.agreement)
        yield _pairs("pairs-senses-only", _("Pairs without the special answers"), senses.agreement)
    yield _senses(agreement, names)
    yield _confusions(agreement)


def _sheet(
    name: str, title: str, columns: Mapping[str, str], rows: Iterable[Figures], **more: str
) -> Sheet:
    counts = {"items": _("Items"), "left_out": _("Left out")}
    statistics = {each: str(TITLES[each]) for each in COEFFICIENTS} | more
    return Sheet(name, title, {**columns, **counts}, statistics, list(rows))


def _lemmas(name: str, title: str, agreement: Agreement) -> Sheet:
    rows = ({"lemma": row.name} | row.figures for row in ranked_lemmas(agreement, HEADLINE))
    return _sheet(name, title, {"lemma": _("Lemma")}, rows)


def _pairs(name: str, title: str, agreement: Agreement) -> Sheet:
    columns = {"annotator": _("Annotator"), "other_annotator": _("Other annotator")}
    rows = (dict(zip(columns, pair["annotators"], strict=True)) | pair for pair in agreement.pairs)
    return _sheet(name, title, columns, rows, pooled_cohen_kappa=_("Pooled kappa"))


def _senses(agreement: Agreement, names: Mapping[str, SenseName]) -> Sheet:
    rows = (
        {"lemma": lemma, "sense": key} | senses[key]
        for lemma, senses in agreement.senses.items()
        for key in sorted(senses, key=lambda key: sense_name(names, key).place)
    )
    columns = {"lemma": _("Lemma"), "sense": _("Sense"), "labels": _("Labels")}
    title = _("Each sense against the rest of its lemma")
    return _sheet("senses", title, columns, rows, specific_agreement=_("Specific agreement"))


def _confusions(agreement: Agreement) -> Sheet:
    columns = {
        "lemma": _("Lemma"),
        "label": _("Answer"),
        "other_label": _("Other answer"),
        "items": _("Items"),
    }
    rows = [
        dict(zip(columns, (lemma, *cell["labels"], cell["items"]), strict=True))
        for lemma, cells in agreement.confusions.items()
        for cell in cells
    ]
    return Sheet("confusions", _("Items by pair of answers"), columns, {}, rows)
