"""Delimited text as rows of cells, whichever way its writer quoted them."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from operator import itemgetter

from core import limits
from core.errors import FileError
from core.spreadsheets import unguard_cell
from core.translation import gettext as _

_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'\A"?sep=(.)"?[,;\t]*$', re.IGNORECASE | re.MULTILINE)
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
# A row is refused before it is split if it could make more cells than this.
_MOST_SEPARATORS = 100_000

# Stands for a row that cannot be split.
MISQUOTED = ['"']

Line = tuple[int, list[str]]

csv.field_size_limit(limits.LINE_BYTES)


def readings(file: str, text: str) -> list["Reading"]:
    """The text at each separator that it may have: its header will tell which is meant."""
    if declared := _SEPARATOR_LINE.match(text):
        return [Reading(file, text, declared[1], declared.end() + 1)]
    # R's write.table quotes its header, and parts cells with a space.
    separators = _SEPARATORS + " " * bool(re.match('"[^"\n]*" "', text))
    return [Reading(file, text, separator) for separator in separators]


def is_filled(cells: list[str]) -> bool:
    return any(map(str.strip, cells))


def too_many_columns(file: str, line: int) -> FileError:
    cause = _("a table may have %(limit)d columns at most; delete those that are not needed")
    return FileError(file, cause % {"limit": limits.TABLE_COLUMNS}, line)


@dataclass(frozen=True)
class Reading:
    file: str
    text: str
    separator: str
    start: int = 0

    def top(self) -> Iterator[Line]:
        """The rows among which the header is. A quote left open in one does not hide the rest."""
        for line, cells in self._rows(0):
            if cells is MISQUOTED:
                yield from self._rows(line - 1, bare=True)
                return
            yield line, cells

    def below(self, header: Line, *, never_quoted: bool = False) -> Iterator[Line]:
        """The rows under a header. `never_quoted` is for tables whose programs quote nothing."""
        line, names = header
        after, width = line + "".join(names).count("\n"), len(names)
        is_quoted = line > 0 and next(self._lines(line - 1))[1].startswith('"')
        reading, bare = self._quoting(after, width, is_quoted, never_quoted)
        rows = partial(reading._rows, after, bare=bare)
        if (is_quoted or self.separator == "\t") and _has_row_names(rows(), width):
            return ((line, cells[1:]) for line, cells in rows())
        return rows()

    def _quoting(
        self, after: int, width: int, is_quoted: bool, never_quoted: bool
    ) -> tuple["Reading", bool]:
        """Spreadsheets and pandas quote cells; scripts leave a sentence's own quotes bare."""
        if '"' not in self.text:
            return self, True
        if '\\"' in self.text and not self._is_well_quoted(after):
            # R's write.table puts a backslash before a quote.
            doubled = replace(self, text=self.text.replace('\\"', '""'))
            if doubled._is_well_quoted(after):
                return doubled, False
        if is_quoted:
            return self, False
        if self.separator != "\t":
            self._refuse_swallowed_rows(after, width)
            return self, False
        if not self._is_well_quoted(after) or self._swallowing_row(after, width):
            return self, True
        # A program that quotes would have doubled any quote inside a cell.
        inner_quotes = ('"' in "".join(cells) for _line, cells in self._rows(after))
        is_bare = '""' not in self.text and (never_quoted or any(inner_quotes))
        return self, is_bare and self._fills_lines(after, width)

    def _is_well_quoted(self, after: int) -> bool:
        return all(cells is not MISQUOTED for _line, cells in self._rows(after))

    def _swallowing_row(self, after: int, width: int) -> int:
        """The line of a row whose quoted cell runs over lines that are each a whole row."""
        for line, cells in self._rows(after):
            joined = self.separator.join(cells)
            if "\n" in joined:
                parts = (part for part in joined.split("\n") if part.strip())
                counts = [part.count(self.separator) + 1 for part in parts]
                if len(counts) > 1 and min(counts) >= width:
                    return line
        return 0

    def _fills_lines(self, after: int, width: int) -> bool:
        rows = self._rows(after, bare=True)
        return all(len(cells) == width for _line, cells in rows if is_filled(cells))

    def _refuse_swallowed_rows(self, after: int, width: int) -> None:
        if self._fills_lines(after, width) and (line := self._swallowing_row(after, width)):
            cause = _(
                "a quote opens here and closes in a later row, which would make one cell of them; "
                'put such a cell in quotes, and write its own quote as ""'
            )
            raise FileError(self.file, cause, line)

    def _rows(self, after: int, *, bare: bool = False) -> Iterator[Line]:
        return (self._split_bare if bare else self._split)(self._lines(after))

    def _lines(self, after: int = 0) -> Iterator[tuple[int, str]]:
        first = 1 + bool(self.start)
        lines = map(itemgetter(0), _LINE.finditer(self.text, self.start))
        return islice(enumerate(lines, first), max(after - first + 1, 0), None)

    def _split_bare(self, lines: Iterator[tuple[int, str]]) -> Iterator[Line]:
        mark = self.separator + " " * self._pads_cells
        for number, line in lines:
            if len(line) > _MOST_SEPARATORS and line.count(self.separator) > _MOST_SEPARATORS:
                raise too_many_columns(self.file, number)
            cells = line.rstrip("\n").replace(mark, self.separator).split(self.separator)
            yield number, list(map(unguard_cell, cells)) if "'" in line else cells

    def _split(self, lines: Iterator[tuple[int, str]]) -> Iterator[Line]:
        first = separators = 0

        def bounded() -> Iterator[str]:
            nonlocal first, separators
            for number, line in lines:
                first, separators = first or number, separators + line.count(self.separator)
                if separators > _MOST_SEPARATORS:
                    # Over several lines, it is a quote that was never closed.
                    raise csv.Error if number > first else too_many_columns(self.file, first)
                yield line

        reader = csv.reader(
            bounded(),
            delimiter=self.separator,
            skipinitialspace=self._pads_cells,
            strict=True,
        )
        while True:
            first = separators = 0
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error:
                cells = MISQUOTED
            yield first, list(map(unguard_cell, cells)) if "'" in "".join(cells) else cells

    @cached_property
    def _pads_cells(self) -> bool:
        """Tell whether the table is typed as `a, b, c`, header included."""
        mark, lines = self.separator, self.text[self.start : 10_000].split("\n")[:-1]
        separated = (line for line in lines if mark in line.strip(mark))
        return mark not in "\t " and all(mark + " " in line for line in separated)


def _has_row_names(rows: Iterator[Line], width: int) -> bool:
    """R's write.table starts each row with its number, and gives that column no header."""
    has_last_cell = False
    for _line, cells in rows:
        if is_filled(cells) and not (len(cells) == width + 1 and cells[0].isdecimal()):
            return False
        has_last_cell = has_last_cell or is_filled(cells[-1:])
    return has_last_cell
