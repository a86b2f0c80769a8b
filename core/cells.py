"""What R, pandas and spreadsheets make of the values that people type."""

import re
import unicodedata
from decimal import Decimal

from core.translation import gettext as _

_MISSING = frozenset({"NA", "<NA>", "NaN", "N/A", "#N/A", "#NV", "NULL", "\\N"})
_MISSING_OR_WORDS = _MISSING | {"nan", "null", "None", "n/a"}
# `nan` and `null` are lemmas, and `NA` is someone's initials.
_MISSING_IN = {
    **dict.fromkeys(("lemma", "target", "text", "left", "right"), _MISSING),
    "annotator": _MISSING - {"NA"},
    # A confidence that is not a number is a tagger's failure, which the user should hear of.
    "confidence": _MISSING - {"NaN"},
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
_POWER = re.compile(r"[1-9](?:[.,](\d{1,18}))?([eE])\+([01]\d)")
# With three zeros, the mark may be that of thousands.
_WHOLE_FLOAT = re.compile(r"(\d{1,18})[.,](?!000$)0+")
_GROUPED = re.compile(r"[1-9]\d{0,2}([ .,'’\xa0\u202f]\d{3})+")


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
    if _POWER.fullmatch(plain_number(cell)):
        cause = _(
            "a spreadsheet has rounded the cell “%(column)s” to %(cell)s; "
            "format the column as text, and type it again"
        )
        return cause % values
    return ""


def is_float(cell: str) -> bool:
    """Tell a whole number as pandas writes it once its column has a gap: `12.0`."""
    return bool(_WHOLE_FLOAT.fullmatch(cell))


def plain_number(cell: str) -> str:
    """Write out `1e+05` and `１２`. R loses no digit to a power of ten, but a spreadsheet may."""
    if cell.isdecimal():
        return unicodedata.normalize("NFKC", cell)
    match = _POWER.fullmatch(cell)
    if not match or (match[2] == "E" and len(match[1] or "") < int(match[3])):
        return cell
    return without_decimals(f"{Decimal(cell.replace(',', '.')):f}")


def without_decimals(cell: str) -> str:
    """Return `12` for `12.0` or `12,00`, and anything else as it is."""
    return match[1] if (match := _WHOLE_FLOAT.fullmatch(cell)) else cell


def as_number(key: str) -> str:
    """Return what is equal for a key and for what a program that took it for a number wrote."""
    number = whole_number(key)
    return key if number is None else str(number)


def whole_number(cell: str) -> int | None:
    """Read `1234`, `1234.0`, `1 234` or `1.234e+03`."""
    is_grouped = _GROUPED.fullmatch(cell)
    digits = re.sub(r"\D", "", cell) if is_grouped else plain_number(without_decimals(cell))
    return int(digits) if digits.isdecimal() and len(digits) < 19 else None
