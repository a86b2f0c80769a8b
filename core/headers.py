"""Which row of a table is its header, and which column is which."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from core import limits
from core.delimited import Line
from core.errors import FileError, PolysemeError
from core.text import fold
from core.translation import gettext as _

# A column's own name is looked for first, then each of these in turn.
_OTHER_NAMES = {
    "annotator": "annotateur annotatrice annotatorid coder rater",
    "comment": "commentaire",
    "confidence": "confiance probability probabilite",
    "document": "documentid docid doc file fichier filename",
    "end": "fin",
    "example": "exemple examples exemples",
    "gloss": "glose definition",
    "label": "etiquette",
    "lemma": "lemme",
    "number": "numero",
    "occurrence": "occurrenceid identifier identifiant dataid",
    "pos": "upos partofspeech categorie categoriegrammaticale partiedudiscours",
    "sense": "sens",
    "start": "debut",
    "tags": "marques",
    "target": "cible",
    "text": "texte sentence phrase",
}


@dataclass(frozen=True)
class Layout:
    """One way of laying a kind of table out: our own, or a preset for another program's."""

    required: Sequence[str]
    optional: Sequence[str] = ()
    # More headers for a column, in lower case and with nothing but letters and digits.
    names: Mapping[str, str] = field(default_factory=dict)
    never_quoted: bool = False
    # Reads, in the rows above the header, values for the columns that the table lacks.
    titled: Callable[[str], Mapping[str, str]] = lambda titles: {}

    @property
    def columns(self) -> list[str]:
        return [*self.required, *self.optional]


@dataclass(frozen=True)
class Choices:
    """What the user says of a table.

    `columns` gives a column's header, or its number from 1, or "" if the table has no such column.
    `values` gives a column the same value in every row.
    """

    columns: Mapping[str, str] = field(default_factory=dict)
    values: Mapping[str, str] = field(default_factory=dict)
    has_header: bool = True


NO_CHOICES = Choices()


class HeaderError(FileError):
    """The table can be read, once the user says which column is which."""


class Header(NamedTuple):
    """A row taken for the header of one of a file's sheets, or readings."""

    sheet: int
    row: Line
    layout: Layout
    positions: dict[str, list[int]]
    values: dict[str, str]
    missing: list[str]


def find_header(
    file: str,
    sheets: Sequence[list[Line]],
    layouts: Sequence[Layout],
    choices: Choices,
) -> list[Header]:
    """Return the header of each sheet that has the columns, given the sheets' first filled rows."""
    layouts = _fitting(layouts, choices)
    is_numbered = not choices.has_header or any(map(str.isdecimal, choices.columns.values()))
    # Any row has a third column, so a number does not help to tell the header.
    only = likeliest_header(sheets, layouts) if is_numbered else None
    found, nearest = [], []
    for sheet, rows in enumerate(sheets):
        headers = [
            _header(sheet, row, rows[:index], layout, choices)
            for index, row in enumerate(rows)
            if only in (None, (sheet, row))
            for layout in layouts
        ]
        found += [header for header in headers if not header.missing][:1]
        nearest += headers
    if found:
        return found
    best = min(nearest, key=lambda h: (len(h.missing), -len(h.positions)), default=None)
    raise _refusal(file, best if best and best.positions else None, layouts[0], choices)


def likeliest_header(
    sheets: Sequence[list[Line]], layouts: Sequence[Layout]
) -> tuple[int, Line] | None:
    """The row that names the most columns, or else the first full row of the evenest sheet."""

    def score(sheet: int, row: Line) -> tuple[int, int, bool]:
        named = max(len(_positions(layout, row[1], NO_CHOICES)) for layout in layouts)
        is_full = _filled_cells(row) >= max(2, widths[sheet] - 1)
        return named if named > 1 else 0, evenness[sheet], is_full

    widths = [max(map(_filled_cells, rows), default=0) for rows in sheets]
    evenness = [_evenness(rows) for rows in sheets]
    rows = [(sheet, row) for sheet, top in enumerate(sheets) for row in top]
    return max(rows, key=lambda pair: score(*pair), default=None)


def _filled_cells(row: Line) -> int:
    return sum(bool(cell.strip()) for cell in row[1])


def _evenness(rows: list[Line]) -> int:
    """Weigh the rows that have the same number of cells: the right separator makes many."""
    widths = Counter(len(cells) for _line, cells in rows if len(cells) > 1)
    return max((count * count * min(width, 3) for width, count in widths.items()), default=0)


def _fitting(layouts: Sequence[Layout], choices: Choices) -> list[Layout]:
    chosen = {*filter(choices.columns.get, choices.columns), *choices.values}
    if fitting := [layout for layout in layouts if chosen <= {*layout.columns}]:
        return fitting
    message = _(
        "This kind of table cannot have these columns together: %(chosen)s. It has %(all)s."
    )
    known = " / ".join(", ".join(layout.columns) for layout in layouts)
    raise PolysemeError(message % {"chosen": ", ".join(sorted(chosen)), "all": known})


def _header(
    sheet: int,
    row: Line,
    titles: list[Line],
    layout: Layout,
    choices: Choices,
) -> Header:
    if not choices.has_header:
        row = 0, [""] * len(row[1])
    positions = _positions(layout, row[1], choices)
    titled = layout.titled("\n".join(" ".join(c) for _line, c in titles)) if positions else {}
    values = {name: titled[name] for name in titled.keys() - positions} | dict(choices.values)
    absent = [name for name, header in choices.columns.items() if not header]
    wanted = dict.fromkeys([*layout.required, *choices.columns])
    missing = [name for name in wanted if name not in (*positions, *values, *absent)]
    return Header(sheet, row, layout, positions, values, missing)


def _positions(layout: Layout, cells: list[str], choices: Choices) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for position, cell in enumerate(cells[: limits.TABLE_COLUMNS + 1]):
        places.setdefault(_key(cell[:100]), []).append(position)
    places.pop("", None)
    found = {}
    for name, header in choices.columns.items():
        if not header.isdecimal():
            found[name] = places.get(_key(header[:100]), [])
        elif len(header) < 10 and 0 < int(header) <= len(cells):
            found[name] = [int(header) - 1]
    for name in layout.columns:
        if name not in choices.columns and name not in choices.values:
            named = (places[key] for key in _names(name, layout) if key in places)
            found[name] = next((place for place in named if place not in found.values()), [])
    return {name: place for name, place in found.items() if place}


def _names(column: str, layout: Layout) -> Iterable[str]:
    return f"{_key(column)} {_OTHER_NAMES.get(column, '')} {layout.names.get(column, '')}".split()


@lru_cache(maxsize=1000)
def _key(header: str) -> str:
    return re.sub(r"[\W_]", "", fold(header))


def _refusal(file: str, best: Header | None, usual: Layout, choices: Choices) -> HeaderError:
    for name in best.missing if best else choices.columns:
        if name in choices.columns:
            cause = _("it has no column “%(header)s” to take for “%(name)s”")
            return HeaderError(file, cause % {"header": choices.columns[name][:80], "name": name})
    required, missing = (best.layout.required, best.missing) if best else [usual.required] * 2
    return missing_columns(file, required, missing)


def missing_columns(file: str, required: Sequence[str], missing: Sequence[str]) -> HeaderError:
    cause = _(
        "no header row names the columns %(required)s (missing: %(missing)s); "
        "say which column is which, or give every row the same value, "
        "on the preview or with --column and --fill"
    )
    return HeaderError(
        file, cause % {"required": ", ".join(required), "missing": ", ".join(missing)}
    )
