"""A workbook of one sheet, whose cells are inline text or numbers and so never formulas.

It is written directly because a release must keep its bytes: spreadsheet libraries stamp the time
and their own version into the file.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import count
from pathlib import Path
from string import ascii_uppercase
from zipfile import ZipFile

from annotation.exports.archive import member
from annotation.exports.markup import escape_xml
from core.errors import PolysemeError
from core.translation import gettext as _

_MOST_ROWS = 1_048_576
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"


def _link(kind: str, target: str) -> str:
    return (
        f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
        f'<Relationship Id="rId1" Type="{_RELATIONS}/{kind}" Target="{target}"/></Relationships>'
    )


_PARTS = {
    "[Content_Types].xml": (
        f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
        'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Default Extension="xml" ContentType="application/xml"/>'
        f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>'
        f'<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPE}.worksheet+xml"/>'
        "</Types>"
    ),
    "_rels/.rels": _link("officeDocument", "xl/workbook.xml"),
    "xl/workbook.xml": (
        f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONS}">'
        '<sheets><sheet name="gold" sheetId="1" r:id="rId1"/></sheets></workbook>'
    ),
    "xl/_rels/workbook.xml.rels": _link("worksheet", "worksheets/sheet1.xml"),
}
_SHEET_START = (
    f'{_DECLARATION}<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    '</sheetView></sheetViews><sheetFormatPr defaultColWidth="20" defaultRowHeight="15"/>'
    "<sheetData>"
)


@contextmanager
def open_sheet(
    path: Path, columns: Sequence[str]
) -> Iterator[Callable[[Sequence[str | int]], object]]:
    path.parent.mkdir(parents=True, exist_ok=True)
    numbers = count(2)
    with ZipFile(path, "w") as workbook:
        for name, content in _PARTS.items():
            workbook.writestr(member(name), _DECLARATION + content)
        with workbook.open(member("xl/worksheets/sheet1.xml"), "w") as sheet:
            sheet.write(_SHEET_START.encode() + _row(1, columns))
            yield lambda cells: sheet.write(_row(next(numbers), cells))
            sheet.write(b"</sheetData></worksheet>")


def _row(number: int, cells: Sequence[str | int]) -> bytes:
    if number > _MOST_ROWS:
        message = _("A spreadsheet holds %(most)d rows at most. Export as CSV or JSONL instead.")
        raise PolysemeError(message % {"most": _MOST_ROWS})
    written = [
        f'<c r="{letter}{number}"><v>{cell}</v></c>'
        if isinstance(cell, int)
        else f'<c r="{letter}{number}" t="inlineStr">'
        f'<is><t xml:space="preserve">{escape_xml(cell)}</t></is></c>'
        for letter, cell in zip(map(_column, count()), cells, strict=False)
    ]
    return f'<row r="{number}">{"".join(written)}</row>'.encode()


@cache
def _column(index: int) -> str:
    """A to Z, then AA."""
    rest, last = divmod(index, len(ascii_uppercase))
    return (_column(rest - 1) if rest else "") + ascii_uppercase[last]
