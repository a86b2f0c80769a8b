"""The marks of a lemma's map. Shapes tell senses apart; colours only repeat them."""

from collections import Counter
from dataclasses import dataclass

from annotation.answers import MISSING_SENSE, OTHER_POS
from annotation.lab.material import Specimen
from annotation.lab.report import LemmaReport
from core.text import printable

_WIDTH, _HEIGHT = 640, 460
_MARGIN = 28
_LEGEND_ROW = 22
# Past this many points, marks are drawn smaller.
_CROWD = 150
_SHAPES = (
    "M-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0Z",
    "M0-7L7 5H-7Z",
    "M-5.5-5.5h11v11h-11Z",
    "M0-8L6 0L0 8L-6 0Z",
    "M-2-7h4v5h5v4h-5v5h-4v-5h-5v-4h5Z",
    "M0 7L7-5H-7Z",
    "M0-8L2-3H8L3 1L5 7L0 3L-5 7L-3 1L-8-3H-2Z",
    "M-6-6H6L-6 6H6Z",
)
# Each has a contrast of 3 to 1 on light and on dark paper, and goes with a downloaded map.
_COLOURS = ("#1f8a99", "#d0661a", "#8170d6", "#4a9140", "#cc5490", "#9a8318", "#4580d6", "#d4524a")
_SIGNS = {MISSING_SENSE: "?", OTHER_POS: "×"}


@dataclass(frozen=True)
class Symbol:
    """A shape or, for a special answer and the rarest of many senses, a text."""

    path: str = ""
    text: str = ""
    colour: str = "currentColor"


@dataclass(frozen=True)
class Mark:
    specimen: Specimen
    symbol: Symbol
    x: int
    y: int

    @property
    def answer(self) -> str:
        return next(iter(self.specimen.answers), "")


@dataclass(frozen=True)
class LegendEntry:
    """`row` is its height in a downloaded map."""

    answer: str
    symbol: Symbol
    number: str
    gloss: str
    points: int
    row: int


class Drawing:
    """Marks go sense by sense, then from left to right: the order of the keyboard."""

    _UNANSWERED = Symbol(path="M-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0Z")

    def __init__(self, report: LemmaReport) -> None:
        self._report = report
        self.symbols = _symbols(report)
        marks = [self._mark(*place) for place in report.places]
        order = {answer: place for place, answer in enumerate([*self.symbols, ""])}
        self.marks = sorted(marks, key=lambda mark: (order[mark.answer], mark.x))
        drawn = dict.fromkeys(mark.answer for mark in self.marks if mark.answer)
        self.legend = [self._entry(answer, row) for row, answer in enumerate(drawn)]
        self.scale = "0.7" if len(marks) > _CROWD else "1.15"
        self.width, self.height = _WIDTH, _HEIGHT
        self.last_row = _HEIGHT + _LEGEND_ROW * (len(self.legend) + 1)

    def _mark(self, specimen: Specimen, x: float, y: float) -> Mark:
        symbol = self.symbols[specimen.answers[0]] if specimen.answers else self._UNANSWERED
        return Mark(specimen, symbol, _pixel(x, _WIDTH), _pixel(y, _HEIGHT))

    def _entry(self, answer: str, row: int) -> LegendEntry:
        name, points = self._report.name(answer), sum(m.answer == answer for m in self.marks)
        number, gloss = printable(name.number) * (answer not in _SIGNS), printable(name.gloss)
        height = _HEIGHT + _LEGEND_ROW * (row + 1)
        return LegendEntry(answer, self.symbols[answer], number, gloss, points, height)


def _symbols(report: LemmaReport) -> dict[str, Symbol]:
    """By answer, in the dictionary's order."""
    uses = Counter(s.answers[0] for s in report.material.specimens.values() if s.answers)
    answers = sorted(uses, key=lambda answer: report.name(answer).place)
    commonest = [answer for answer, _count in uses.most_common() if answer not in _SIGNS]
    shaped = [answer for answer in answers if answer in commonest[: len(_SHAPES)]]
    texts = {a: Symbol(text=_SIGNS.get(a) or printable(report.name(a).number)) for a in answers}
    return texts | {
        answer: Symbol(path=path, colour=colour)
        for answer, path, colour in zip(shaped, _SHAPES, _COLOURS, strict=False)
    }


def _pixel(place: float, size: int) -> int:
    return round(_MARGIN + place * (size - 2 * _MARGIN))
