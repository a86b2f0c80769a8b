"""What R, pandas and spreadsheets make of the values that people type."""

import re
from decimal import Decimal

from core.translation import gettext as _

_MISSING = frozenset({"NA", "<NA>", "NaN", "N/A", "#N/A", "#NV", "NULL", "\\N"})
_MISSING_OR_WORDS = _MISSING | {"nan", "null", "None", "n/a"}
# `nan` and `null` are lemmas, and `NA` is someone's initials.
_MISSING_IN = {
    **dict.fromkeys(("lemma", "target", "text", "left", "right"), _MISSING),
    "annotator": _MISSING - {"NA"},
}
_FORMULA_ERRORS = frozenset(
    "#NAME? #NOM? #VALUE! #VALEUR! #WERT! #REF! #BEZUG! #DIV/0! #NUM! #NOMBRE! #NULL!".split()  # noqa: SIM905
)
_SENSE_COLUMNS = frozenset({"sense", "number", "label", "predicted_sense", "tag"})
KEY_COLUMNS = _SENSE_COLUMNS | {"occurrence", "annotator", "document"}

_MONTH = (
    "jan|janv|feb|févr?|mar|mars|mrz|mär|apr|avr|may|mai|jun|juin|jul|juil|aug|août|sept?|"
    "o[ck]t|nov|d[eé][cz]"
)
_DATE = re.compile(
    rf"(\d{{4}}-\d\d-\d\d|\d\d?/\d\d?/\d\d(\d\d)?|\d\d?[.-]\d\d?[.-]\d{{4}}"
    rf"|\d\d?(-|\. ?| )({_MONTH})\.?([- ]\d{{2,4}})?)([ T][\d:]{{4,8}})?|\d\d:\d\d:00",
    re.IGNORECASE,
)
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d\d")
_WHOLE_FLOAT = re.compile(r"(\d{1,18})[.,]0+")
# R writes 100000 so.
_POWER = re.compile(r"[1-9]e\+[01]\d")
_GROUPED = re.compile(r"[1-9]\d{0,2}([ ,'’\xa0\u202f]\d{3})+")


class DateCell(str):
    """A workbook's cell that holds a date or a time, which nobody typed as an id."""

    __slots__ = ()


def missing_values(column: str) -> frozenset[str]:
    return _MISSING_IN.get(column, _MISSING_OR_WORDS)


def spoilt(column: str, cell: str) -> str:
    """Say how a spreadsheet has destroyed what was typed in the cell, if it has."""
    values = {"column": column, "cell": cell[:40]}
    if cell in _FORMULA_ERRORS:
        return (
            _("the cell “%(column)s” holds a formula's error, %(cell)s; type it as text") % values
        )
    if column not in KEY_COLUMNS or column == "document" or not cell[:1].isdigit():
        return ""
    if isinstance(cell, DateCell) or (column in _SENSE_COLUMNS and _DATE.fullmatch(cell)):
        cause = _(
            "a spreadsheet has turned the cell “%(column)s” into the date or time %(cell)s; "
            "format the column as text, and type it again"
        )
        return cause % values
    if _ROUNDED.fullmatch(cell):
        cause = _(
            "a spreadsheet has rounded the cell “%(column)s” to %(cell)s; "
            "format the column as text, and type it again"
        )
        return cause % values
    return ""


def is_float(cell: str) -> bool:
    """Tell a whole number as pandas writes it once its column has a gap: `12.0`."""
    return bool(_WHOLE_FLOAT.fullmatch(cell))


def without_power(cell: str) -> str:
    return str(int(Decimal(cell))) if _POWER.fullmatch(cell) else cell


def without_decimals(cell: str) -> str:
    """Return `12` for `12.0` or `12,00`, and anything else as it is."""
    return match[1] if (match := _WHOLE_FLOAT.fullmatch(cell)) else cell


def as_number(key: str) -> str:
    """Return what is equal for a key and for what a program that took it for a number wrote."""
    key = without_decimals(key)
    return key.lstrip("0") or "0" if key.isdecimal() else key


def whole_number(cell: str) -> int | None:
    """Read `1234`, `1234.0`, `1 234` or `1e+03`."""
    digits = re.sub(r"\D", "", cell) if _GROUPED.fullmatch(cell) else without_decimals(cell)
    digits = without_power(digits)
    return int(digits) if digits.isdecimal() and len(digits) < 19 else None
