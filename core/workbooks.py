"""The sheets of an xlsx workbook, as rows of the text that was typed."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from core import limits
from core.cells import DateCell
from core.delimited import Line, is_filled, too_many_columns
from core.errors import FileError
from core.translation import gettext as _

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_EXCEL_ROWS = 2**20
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})([0-9]{1,7}):[A-Z]{1,3}([0-9]{1,7})"')


def is_workbook(content: bytearray) -> bool:
    """Tell a spreadsheet's own format from delimited text."""
    return content.startswith((_ZIP, _OLD_EXCEL))


def read_sheets(name: str, content: bytearray) -> list["Sheet"]:
    """Return the visible sheets."""
    import openpyxl  # Slow to import, and most commands never need it.

    stream = io.BytesIO(content)
    with _refusing_damage(name), warnings.catch_warnings(action="ignore"):
        _check_unpacked_size(name, stream)
        workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True)
    return [Sheet(name, sheet) for sheet in workbook.worksheets if sheet.sheet_state == "visible"]


@dataclass(frozen=True)
class Sheet:
    file: str
    sheet: Any

    def top(self) -> Iterator[Line]:
        # Some programs declare a wrong size for the sheet, which would cut it short.
        self.sheet.reset_dimensions()
        width = 0
        with _refusing_damage(self.file):
            rows = self.sheet.iter_rows(values_only=True, max_row=_EXCEL_ROWS)
            for line, values in enumerate(rows, start=1):
                if any(values[limits.TABLE_COLUMNS :]):
                    raise too_many_columns(self.file, line)
                cells = [_as_typed(value) for value in values[: limits.TABLE_COLUMNS]]
                width = max(width, len(cells))
                yield line, cells + [""] * (width - len(cells))

    def below(self, header: Line, *, never_quoted: bool = False) -> Iterator[Line]:
        """The rows under a header. Cells merged down a column give their value to each row."""
        merged = self._merged_cells()
        running: dict[int, tuple[int, str]] = {}
        for line, cells in self.top():
            if line <= header[0]:
                continue
            running |= {at: (end, cells[at]) for at, end in merged.get(line, ()) if at < len(cells)}
            if is_filled(cells):
                for at, (end, value) in running.items():
                    cells[at] = value if line <= end else cells[at]
                yield line, cells

    def _merged_cells(self) -> dict[int, list[tuple[int, int]]]:
        """The column and the last line of the ranges that start on each line."""
        from openpyxl.utils import column_index_from_string

        merged: dict[int, list[tuple[int, int]]] = {}
        # openpyxl tells merged cells only if it holds every cell in memory.
        with _refusing_damage(self.file), self.sheet._get_source() as source:
            for match in _MERGED.finditer(source.read()):
                at = column_index_from_string(match[1].decode()) - 1
                merged.setdefault(int(match[2]), []).append((at, int(match[3])))
        return merged


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except FileError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise.
        cause = _(
            "this is not a readable xlsx workbook; "
            "save it as xlsx or CSV with no password or, if it is a zip archive, unpack it"
        )
        raise FileError(name, cause) from error


def _check_unpacked_size(name: str, stream: io.BytesIO) -> None:
    # zipfile never unpacks more than a member declares.
    with zipfile.ZipFile(stream) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.TABLE_BYTES:
            cause = _("the workbook unpacks to more than %(limit)d MB; split it")
            raise FileError(name, cause % {"limit": limits.TABLE_BYTES // limits.MEGABYTE})


def _as_typed(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.date | datetime.time):
        return DateCell(value.isoformat().removesuffix("T00:00:00"))
    return str(value)
