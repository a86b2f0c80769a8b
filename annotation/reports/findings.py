"""Where the trouble is: what the dashboard and the report both draw from a study."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from annotation.agreement import Agreement, Figures, Statistic
from annotation.reports.charts import interval_chart, matrix_chart, trend_chart
from annotation.reports.names import SenseName
from annotation.reports.study import Study
from annotation.reports.wording import TITLES, decimal, dominant_answer, explain_dominance
from core import limits

# How far under the overall figure a lemma must be to stand out, even with a narrow interval.
_NOTABLE_GAP = 0.15


class RankedLemma(NamedTuple):
    name: str
    figures: Figures
    statistic: Statistic
    stands_out: bool
    dominant: str | None
    # It has no figure, as with a single shared item, and yet its labels differ.
    differs: bool


@dataclass(frozen=True)
class PairMatrix:
    """The busiest annotators, and their pairs by row and column of a lower triangle."""

    names: list[str]
    cells: dict[tuple[int, int], Figures]
    left_out: int


@dataclass(frozen=True)
class ConfusionMatrix:
    """A lemma's answers in the dictionary's order, and items by cell of a lower triangle."""

    answers: list[str]
    names: list[SenseName]
    cells: dict[tuple[int, int], int]
    left_out: int

    def darkness(self) -> dict[tuple[int, int], float]:
        """Each disagreement's items over those of the commonest one."""
        confused = {(row, column): n for (row, column), n in self.cells.items() if row != column}
        most = max(confused.values(), default=1)
        return {place: items / most for place, items in confused.items()}


def ranked_lemmas(agreement: Agreement, coefficient: str) -> list[RankedLemma]:
    """Lowest first. Last come those without a value, led by those whose labels differ."""
    overall = agreement.overall[coefficient]["value"]
    disputed = {name for name, _differing, _shared in disputed_lemmas(agreement)}
    ranked = []
    for name, figures in agreement.lemmas.items():
        statistic = figures[coefficient]
        stands_out = (
            None not in (overall, statistic["value"])
            and statistic["high"] < overall
            and statistic["value"] < overall - _NOTABLE_GAP
        )
        dominant = dominant_answer(figures, agreement.label_counts[name])
        differs = statistic["value"] is None and name in disputed
        ranked.append(RankedLemma(name, figures, statistic, stands_out, dominant, differs))

    def place(row: RankedLemma) -> tuple[bool, float, bool]:
        return row.statistic["value"] is None, row.statistic["value"] or 0, not row.differs

    return sorted(ranked, key=place)


def disputed_lemmas(agreement: Agreement) -> list[tuple[str, int, int]]:
    """Each lemma's items whose labels differ, and its shared items; the most disputed first."""
    table = agreement.table
    answers = np.bincount(np.unique(np.stack([table.item, table.category]), axis=1)[0])
    differing, shared = (
        np.bincount(table.item_lemma[np.flatnonzero(count > 1)], minlength=len(table.lemmas))
        for count in (answers, table.labels_per_item())
    )
    rows = zip(table.lemmas, differing.tolist(), shared.tolist(), strict=True)
    return sorted((row for row in rows if row[1]), key=lambda row: (-row[1], row[2]))


def sense_name(names: Mapping[str, SenseName], answer: str) -> SenseName:
    return names.get(answer) or SenseName(answer, "", -1)


def dominance_note(agreement: Agreement, lemma: str, names: Mapping[str, SenseName]) -> str:
    figures, counts = agreement.lemmas[lemma], agreement.label_counts[lemma]
    answer = dominant_answer(figures, counts)
    return explain_dominance(figures, counts, sense_name(names, answer).number) if answer else ""


def pair_matrix(agreement: Agreement) -> PairMatrix:
    table = agreement.table
    labelled = np.bincount(table.annotator)
    busiest = np.argsort(-labelled, kind="stable")[: limits.MATRIX_ANNOTATORS]
    if len(busiest) < len(labelled):
        agreement = Agreement(table.of_annotators(busiest))
    names = sorted(table.annotators[annotator] for annotator in busiest)
    cells = {}
    for pair in agreement.pairs:
        column, row = map(names.index, pair["annotators"])
        cells[row, column] = pair
    return PairMatrix(names, cells, len(labelled) - len(names))


def confusion_matrix(
    agreement: Agreement, lemma: str, names: Mapping[str, SenseName]
) -> ConfusionMatrix:
    counts = agreement.label_counts[lemma]
    commonest = sorted(counts, key=counts.__getitem__, reverse=True)[: limits.MATRIX_ANSWERS]
    answers = sorted(
        commonest, key=lambda answer: (sense_name(names, answer).place, len(answer), answer)
    )
    places = {answer: place for place, answer in enumerate(answers)}
    cells = {}
    for cell in agreement.confusions[lemma]:
        if all(answer in places for answer in cell["labels"]):
            column, row = sorted(places[answer] for answer in cell["labels"])
            cells[row, column] = cell["items"]
    shown = [sense_name(names, answer) for answer in answers]
    return ConfusionMatrix(answers, shown, cells, len(counts) - len(answers))


def _lemma_chart(study: Study, coefficient: str) -> SafeString:
    rows = [(row.name, row.statistic) for row in ranked_lemmas(study.agreement, coefficient)]
    title = _("%(coefficient)s by lemma, with 95%% intervals (dashed: overall)")
    overall = study.agreement.overall[coefficient]["value"]
    return interval_chart(title % {"coefficient": TITLES[coefficient]}, rows, overall)


def time_chart(study: Study, coefficient: str) -> SafeString | None:
    if not study.periods:
        return None
    ends = [timezone.localtime(period.end) for period in study.periods]
    points = [
        (f"{date_format(end, 'j M')}\n{end:%H:%M}", period.figures[coefficient])
        for end, period in zip(ends, study.periods, strict=True)
    ]
    title = _("%(coefficient)s on each run of about %(items)d items, with 95%% intervals")
    items = study.periods[0].figures["items"]
    return trend_chart(title % {"coefficient": TITLES[coefficient], "items": items}, points)


def _pair_chart(study: Study, coefficient: str) -> SafeString | None:
    matrix = pair_matrix(study.agreement)
    values = {place: pair[coefficient]["value"] for place, pair in matrix.cells.items()}
    cells = {
        place: ("—", 0) if value is None else (decimal(value), min(1 - value, 1))
        for place, value in values.items()
    }
    title = _("%(coefficient)s by pair (darker: lower)") % {"coefficient": TITLES[coefficient]}
    return matrix_chart(title, matrix.names, cells) if cells else None


def confusion_chart(lemma: str, matrix: ConfusionMatrix) -> SafeString:
    darkness = matrix.darkness()
    cells = {place: (str(n), darkness.get(place, 0)) for place, n in matrix.cells.items()}
    title = _("%(lemma)s: items by pair of answers") % {"lemma": lemma}
    return matrix_chart(title, [name.number for name in matrix.names], cells)


CHARTS = {"lemmas": _lemma_chart, "time": time_chart, "pairs": _pair_chart}
