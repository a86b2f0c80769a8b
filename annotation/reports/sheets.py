"""The report's tables, apart from the notation that they are written in."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.agreement import COEFFICIENTS, Agreement, Figures
from annotation.reports.findings import ranked_lemmas, sense_name
from annotation.reports.names import SenseName
from annotation.reports.study import Study
from annotation.reports.wording import TITLES

HEADLINE = "cohen_kappa"

_Names = Mapping[str, Mapping[str, SenseName]]


@dataclass(frozen=True)
class Sheet:
    """`columns` maps a column's fixed name to its title. A cell is text, a count or a Statistic.

    The columns named in `statistics` come last. `keys` maps a column that names senses to the
    one with their keys, which takes its place in CSV.
    """

    name: str
    title: str
    columns: Mapping[str, str]
    statistics: Mapping[str, str]
    rows: Sequence[Mapping[str, Any]]
    keys: Mapping[str, str] = field(default_factory=dict)


def summary_rows(study: Study) -> list[Figures]:
    """The headline, the control group wherever suggestions were shown, and the pooled figures."""
    control = [{"scope": _("Control group")} | study.control.overall] if study.control else []
    return [
        {"scope": _("Overall")} | study.agreement.overall,
        *control,
        {"scope": _("Pooled")} | study.agreement.pooled,
    ]


def sheets(study: Study, names: _Names, coefficient: str) -> Iterator[Sheet]:
    agreement, senses = study.agreement, study.without_special_answers()
    yield _sheet("summary", _("Agreement"), {"scope": _("Scope")}, summary_rows(study))
    if study.extents:
        counts = {"with_expression": _("Read as an expression"), "differing": _("Extents differ")}
        yield _sheet("extents", _("Agreement on extents"), counts, [study.extents.figures])
    title = _("Lemmas by %(coefficient)s, lowest first") % {"coefficient": TITLES[coefficient]}
    yield _lemmas("lemmas", title, agreement, coefficient)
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
        yield _lemmas("lemmas-senses-only", title, senses.agreement, coefficient)
        yield _pairs("pairs-senses-only", _("Pairs without the special answers"), senses.agreement)
    yield _senses(agreement, names)
    yield _confusions(agreement, names)


def _sheet(
    name: str, title: str, columns: Mapping[str, str], rows: Iterable[Figures], **more: str
) -> Sheet:
    counts = {"items": _("Items"), "left_out": _("Left out")}
    statistics = {each: str(TITLES[each]) for each in COEFFICIENTS} | more
    return Sheet(name, title, {**columns, **counts}, statistics, list(rows))


def _lemmas(name: str, title: str, agreement: Agreement, coefficient: str) -> Sheet:
    rows = ({"lemma": row.name} | row.figures for row in ranked_lemmas(agreement, coefficient))
    return _sheet(name, title, {"lemma": _("Lemma")}, rows)


def _pairs(name: str, title: str, agreement: Agreement) -> Sheet:
    columns = {"annotator": _("Annotator"), "other_annotator": _("Other annotator")}
    rows = (dict(zip(columns, pair["annotators"], strict=True)) | pair for pair in agreement.pairs)
    return _sheet(name, title, columns, rows, pooled_cohen_kappa=_("Pooled kappa"))


def _senses(agreement: Agreement, names: _Names) -> Sheet:
    rows = (
        {"lemma": lemma, **_answer("sense", key, names[lemma])} | senses[key]
        for lemma, senses in agreement.senses.items()
        for key in sorted(senses, key=lambda key: sense_name(names[lemma], key).place)
    )
    columns = {"lemma": _("Lemma"), "sense_name": _("Sense"), "labels": _("Labels")}
    title = _("Each sense against the rest of its lemma")
    sheet = _sheet("senses", title, columns, rows, specific_agreement=_("Specific agreement"))
    return replace(sheet, keys={"sense_name": "sense"})


def _confusions(agreement: Agreement, names: _Names) -> Sheet:
    columns = {
        "lemma": _("Lemma"),
        "label_name": _("Answer"),
        "other_label_name": _("Other answer"),
        "items": _("Items"),
    }
    rows = [
        {"lemma": lemma, "items": cell["items"]}
        | _answer("label", cell["labels"][0], names[lemma])
        | _answer("other_label", cell["labels"][1], names[lemma])
        for lemma, cells in agreement.confusions.items()
        for cell in cells
    ]
    keys = {"label_name": "label", "other_label_name": "other_label"}
    return Sheet("confusions", _("Items by pair of answers"), columns, {}, rows, keys)


def _answer(column: str, key: str, names: Mapping[str, SenseName]) -> dict[str, str]:
    return {column: key, f"{column}_name": sense_name(names, key).titled}
