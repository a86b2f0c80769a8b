"""Read CSV, TSV and xlsx tables as spreadsheets, R and pandas really save them, and JSON Lines."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import islice
from pathlib import Path

from core import cells as written
from core import limits
from core.delimited import MISQUOTED, Line, Reading, is_filled, readings, too_many_columns
from core.errors import FileError
from core.faults import each_checked
from core.files import decode_text, line_too_long, open_binary, plain_suffix, read_lines
from core.headers import NO_CHOICES, Choices, Header, Layout, find_header, likeliest_header
from core.json_tables import read_object
from core.translation import gettext as _
from core.workbooks import Sheet, is_workbook, read_sheets

# Offsets may point into `text`, and the spaces of a concordance tell where its words part.
_UNSTRIPPED = ("text", "left", "right")
# Most cells begin with a letter or are plain digits, and need no more looking at.
_NUMBER_STARTS = frozenset("#0123456789０１２３４５６７８９")
_BLANK = frozenset({"", "NA"})


class Row(dict[str, str]):
    """A row's cells by column. An absent column and a missing value, such as `NA`, read as ""."""

    __slots__ = ("_cells", "_table", "line")

    # Set by the table, since a constructor would slow a long one down.
    _table: "_Table"
    _cells: list[str]
    line: int

    @property
    def file(self) -> str:
        return self._table.file

    @property
    def layout(self) -> Layout:
        return self._table.layout

    @property
    def others(self) -> dict[str, str]:
        """The filled cells of the columns that were not asked for, by their headers."""
        found = ((name, self._cells[place].strip()) for name, place in self._table.others.items())
        missing = written.missing_values("")
        return {name: cell for name, cell in found if cell and cell not in missing}

    def has(self, column: str) -> bool:
        return column in self._table.positions or bool(self._table.blank.get(column))

    def as_written(self, column: str) -> str:
        position = self._table.positions.get(column)
        return "" if position is None else self._cells[position].strip()

    def require(self, *columns: str) -> None:
        for column in columns:
            if not self[column].strip():
                raise self.empty(column)

    def empty(self, column: str) -> FileError:
        values = {"column": column, "cell": self.as_written(column)[:40]}
        if values["cell"]:
            return self.fault(_("the cell “%(column)s” holds %(cell)s, which is no value") % values)
        return self.fault(_("the cell “%(column)s” is empty") % values)

    def fault(self, cause: str) -> FileError:
        return FileError(self._table.file, cause, self.line)


def read_table(
    path: Path, required: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[tuple[int, Row]]:
    """Yield each row with its line, from a table that has only one layout."""
    return ((row.line, row) for row in read_rows(path, [Layout(required, optional)]))


def read_rows(
    path: Path, layouts: Sequence[Layout], choices: Choices = NO_CHOICES
) -> Iterator[Row]:
    """Yield the rows in the first layout that fits, then raise the faults of the broken ones."""
    if plain_suffix(path) == ".jsonl":
        yield from _json_rows(path, layouts[0], choices)
        return
    sheets = _sheets(path)
    header, *others = find_header(path.name, _tops(sheets), layouts, choices)
    sheet = sheets[header.sheet]
    if others and isinstance(sheet, Sheet):
        raise FileError(path.name, _("several sheets have these columns; keep one, or join them"))
    lines = partial(sheet.below, header.row, never_quoted=header.layout.never_quoted)
    yield from each_checked(_Table(path.name, header, lines).split_row, lines())


def first_rows(path: Path, layouts: Sequence[Layout]) -> list[list[str]]:
    """The row that is likeliest to be the header and those under it, to choose columns from."""
    if plain_suffix(path) == ".jsonl":
        return []
    tops = _tops(_sheets(path))
    found = likeliest_header(tops, layouts)
    rows = tops[found[0]][tops[found[0]].index(found[1]) :] if found else []
    return [cells[: limits.TABLE_COLUMNS] for _line, cells in rows]


def _sheets(path: Path) -> Sequence[Sheet] | Sequence[Reading]:
    content = _content(path)
    if is_workbook(content):
        return read_sheets(path.name, content)
    text = decode_text(path.name, content)
    if text.count("\n") > limits.TABLE_LINES:
        cause = _("a table may have %(limit)d million lines at most; split it")
        raise FileError(path.name, cause % {"limit": limits.TABLE_LINES // 10**6})
    return readings(path.name, text)


def _tops(sheets: Sequence[Sheet] | Sequence[Reading]) -> list[list[Line]]:
    tops = (islice(sheet.top(), limits.TABLE_TOP_LINES) for sheet in sheets)
    filled = ((line for line in top if is_filled(line[1])) for top in tops)
    return [list(islice(lines, limits.TABLE_TITLE_ROWS + 1)) for lines in filled]


def _content(path: Path) -> bytearray:
    content = bytearray()
    line_start = 0
    with open_binary(path) as stream:
        while chunk := stream.read(limits.MEGABYTE):
            content += chunk
            if len(content) > limits.TABLE_BYTES:
                cause = _("a table may hold %(limit)d MB at most; split it")
                raise FileError(path.name, cause % {"limit": limits.TABLE_BYTES // limits.MEGABYTE})
            if (end := max(chunk.rfind(b"\n"), chunk.rfind(b"\r"))) >= 0:
                line_start = len(content) - len(chunk) + end + 1
            if len(content) - line_start > limits.LINE_BYTES and not is_workbook(content):
                raise line_too_long(path.name, content.count(b"\n") + 1)
    if not content:
        raise FileError(path.name, _("the file is empty"))
    return content


class _Table:
    """Makes rows of the lines under a header."""

    def __init__(self, file: str, header: Header, lines: Callable[[], Iterator[Line]]) -> None:
        self.file, self.layout = file, header.layout
        line, self._names = header.row
        if is_filled(self._names[limits.TABLE_COLUMNS :]):
            raise too_many_columns(file, line)
        for name, places in header.positions.items():
            if len(places) > 1:
                raise FileError(
                    file, _("the column “%(name)s” appears twice") % {"name": name}, line
                )
        self.positions = {name: places[0] for name, places in header.positions.items()}
        self.blank = {name: header.values.get(name, "") for name in self.layout.columns}
        named = {name.strip(): place for place, name in enumerate(self._names) if name.strip()}
        self.others = {
            name: place
            for name, place in named.items()
            # The last is how pandas calls an index that it has read back.
            if place not in self.positions.values() and not name.startswith("Unnamed: ")
        }
        # R and pandas number even an empty row, in a first column that has no name.
        self._first = min([*named.values(), *self.positions.values(), 1])
        self._least = 1 + max([*named.values(), *self.positions.values()], default=0)
        self._columns = [
            (*pair, written.missing_values(pair[0])) for pair in self.positions.items()
        ]
        self._is_floats = cache(partial(_is_floats, lines))

    def split_row(self, numbered: Line) -> Row | None:
        line, cells = numbered
        width = len(self._names)
        if cells is MISQUOTED:
            cause = _('a quoted cell is not closed properly; write a quote in a cell as ""')
            raise FileError(self.file, cause, line)
        # R fills an empty row with NA.
        if _BLANK.issuperset(map(str.strip, cells[self._first :])) or cells == self._names:
            return None
        if len(cells) < self._least or (len(cells) > width and is_filled(cells[width:])):
            cause = _(
                "this row has %(found)d cells and the header has %(expected)d; "
                "add what is missing, or put quotes around a cell that holds the separator"
            )
            raise FileError(self.file, cause % {"found": len(cells), "expected": width}, line)
        return self.row(line, cells)

    def row(self, line: int, cells: list[str]) -> Row:
        row = Row(self.blank)
        row._table, row._cells, row.line = self, cells, line
        for name, position, missing in self._columns:
            cell = cells[position]
            value = cell.strip()
            if value in missing:
                continue
            if value[:1] in _NUMBER_STARTS and not (value.isascii() and value.isdecimal()):
                if cause := written.spoilt(name, cell if value == cell else value):
                    raise row.fault(cause)
                value = self._as_typed(value, position) if name in written.KEY_COLUMNS else value
            row[name] = cell if name in _UNSTRIPPED else value
        return row

    def _as_typed(self, key: str, position: int) -> str:
        """`1.0` is the key `1` if its whole column is so written, but not beside `1.1`."""
        if written.is_float(key) and self._is_floats(position):
            return written.without_decimals(key)
        return written.plain_number(key)


def _is_floats(lines: Callable[[], Iterator[Line]], position: int) -> bool:
    column = (cell.strip() for _line, cells in lines() for cell in cells[position : position + 1])
    return {written.is_float(cell) for cell in column if cell[:1].isdigit()} == {True}


def _json_rows(path: Path, layout: Layout, choices: Choices) -> Iterator[Row]:
    keys = {name: choices.columns.get(name, name) for name in layout.columns}

    @lru_cache(maxsize=100)
    def table(names: tuple[str, ...]) -> _Table:
        found = {name: key for name, key in keys.items() if name not in choices.values}
        positions = {name: [names.index(key)] for name, key in found.items() if key in names}
        header = Header(0, (0, list(names)), layout, positions, dict(choices.values), [])
        return _Table(path.name, header, lambda: iter(()))

    def row(numbered: tuple[int, str]) -> Row:
        line, text = numbered
        found = read_object(text, keys.values(), path.name, line)
        made = table(tuple(found)).row(line, list(found.values()))
        if missing := [keys[name] for name in layout.required if keys[name] and not made.has(name)]:
            raise made.fault(
                _("this object lacks the keys %(names)s") % {"names": ", ".join(missing)}
            )
        return made

    return each_checked(row, (line for line in read_lines(path) if line[1].strip()))
