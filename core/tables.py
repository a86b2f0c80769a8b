"""Read CSV, TSV and xlsx tables as spreadsheets really save them, and JSON Lines."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from core import limits
from core.errors import FileError
from core.files import decode_text, open_binary, plain_suffix
from core.json_tables import read_json_table
from core.spreadsheets import unguard_cell
from core.text import fold
from core.translation import gettext as _
from core.workbooks import is_workbook, read_sheets

_Row = tuple[int, list[str]]

_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'\A"?sep=(.)"?[,;\t]*$', re.IGNORECASE | re.MULTILINE)
# Stands for a row that cannot be split, which is no fault in a title above the header.
_MISQUOTED = ['"']
_OTHER_NAMES = {
    "annotator": "annotateur annotatrice",
    "comment": "commentaire",
    "confidence": "confiance probability probabilite",
    "end": "fin",
    "example": "exemple examples exemples",
    "gloss": "glose definition",
    "label": "etiquette",
    "lemma": "lemme",
    "number": "numero",
    "pos": "upos partofspeech categorie categoriegrammaticale partiedudiscours",
    "sense": "sens",
    "start": "debut",
    "tags": "marques",
    "target": "cible",
    "text": "texte sentence phrase",
}

csv.field_size_limit(limits.LINE_BYTES)


def read_table(
    path: Path, required: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row's line and its cells by column; an absent optional column reads as "".

    Cells are stripped, except under `text`, which offsets may point into.
    """
    if plain_suffix(path) == ".jsonl":
        yield from read_json_table(path, required, optional)
        return
    content = _content(path)
    if is_workbook(content):
        tables = list(_tables(path.name, read_sheets(path.name, content), required))
        if len(tables) > 1:
            raise FileError(
                path.name, _("several sheets have these columns; keep one, or join them")
            )
        header, rows = tables[0]
    else:
        readings = _readings(decode_text(path.name, content))
        header, rows = next(_tables(path.name, readings, required))
    yield from _records(path.name, header, rows, [*required, *optional])


def _tables(
    file: str, readings: Iterable[Iterator[_Row]], required: Sequence[str]
) -> Iterator[tuple[_Row, Iterator[_Row]]]:
    """Yield the header and later rows of each reading that has the columns; refuse if none has."""
    fewest_missing = list(required)
    for reading in readings:
        rows = (row for row in reading if any(map(str.strip, row[1])))
        for row in islice(rows, limits.TABLE_TITLE_ROWS + 1):
            missing = [name for name in required if not _positions(name, row[1])]
            fewest_missing = min(fewest_missing, missing, key=len)
            if not missing:
                yield row, rows
                break
    if fewest_missing:
        cause = _("no header row names the columns %(required)s (missing: %(missing)s)")
        names = {"required": ", ".join(required), "missing": ", ".join(fewest_missing)}
        raise FileError(file, cause % names)


def _readings(text: str) -> Iterator[Iterator[_Row]]:
    """Split the text at each usual separator in turn: the header tells which is meant."""
    declared = _SEPARATOR_LINE.match(text)
    return (_split(text, separator) for separator in (declared[1] if declared else _SEPARATORS))


def _content(path: Path) -> bytearray:
    content = bytearray()
    with open_binary(path) as stream:
        while chunk := stream.read(limits.MEGABYTE):
            content += chunk
            if len(content) > limits.TABLE_BYTES:
                cause = _("a table may hold %(limit)d MB at most; split it")
                raise FileError(path.name, cause % {"limit": limits.TABLE_BYTES // limits.MEGABYTE})
    if not content:
        raise FileError(path.name, _("the file is empty"))
    return content


def _split(text: str, separator: str) -> Iterator[_Row]:
    # Spreadsheets quote the cells of a TSV file; scripts leave a sentence's own quotes bare.
    bare = separator == "\t" and not _is_well_quoted(text)
    reader = csv.reader(
        io.StringIO(text),
        delimiter=separator,
        quoting=csv.QUOTE_NONE if bare else csv.QUOTE_MINIMAL,
        skipinitialspace=separator != "\t" and _pads_cells(text, separator),
        strict=True,
    )
    while True:
        line = reader.line_num + 1
        try:
            yield line, [unguard_cell(cell) for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error:
            yield line, _MISQUOTED


def _is_well_quoted(text: str) -> bool:
    try:
        for _cells in csv.reader(io.StringIO(text), delimiter="\t", strict=True):
            pass
    except csv.Error:
        return False
    return True


def _pads_cells(text: str, separator: str) -> bool:
    """Tell whether the table is typed as `a, b, c`, header included."""
    lines = text[:10_000].split("\n")[:-1]
    return all(separator + " " in line for line in lines if separator in line.strip(separator))


def _positions(name: str, header: list[str]) -> list[int]:
    """Find the columns that bear a name, or else one of its other names."""
    keys = [re.sub(r"[\W_]", "", fold(cell[:100])) for cell in header[: limits.TABLE_COLUMNS]]
    for names in ([name.replace("_", "")], _OTHER_NAMES.get(name, "").split()):
        if positions := [position for position, key in enumerate(keys) if key in names]:
            return positions
    return []


def _columns(file: str, header: _Row, names: list[str]) -> dict[str, int]:
    line, cells = header
    columns = {}
    for name in names:
        positions = _positions(name, cells)
        if len(positions) > 1:
            raise FileError(file, _("the column “%(name)s” appears twice") % {"name": name}, line)
        if positions:
            columns[name] = positions[0]
    return columns


def _records(
    file: str, header: _Row, rows: Iterator[_Row], names: list[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    columns = _columns(file, header, names)
    width = len(header[1])
    named = max(position for position, cell in enumerate(header[1], start=1) if cell.strip())
    for line, cells in rows:
        if cells is _MISQUOTED:
            cause = _('a quoted cell is not closed properly; write a quote in a cell as ""')
            raise FileError(file, cause, line)
        if len(cells) < named or any(map(str.strip, cells[width:])):
            cause = _(
                "this row has %(found)d cells and the header has %(expected)d; "
                "add what is missing, or put quotes around a cell that holds the separator"
            )
            raise FileError(file, cause % {"found": len(cells), "expected": width}, line)
        if cells == header[1]:
            continue
        record = dict.fromkeys(names, "")
        for name, position in columns.items():
            record[name] = cells[position] if name == "text" else cells[position].strip()
        yield line, record
