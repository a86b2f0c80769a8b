"""A line of JSON Lines as a table's row: one object, with its keys for columns."""

import json
from collections.abc import Collection
from itertools import islice

from core import limits
from core.cells import without_decimals
from core.errors import FileError
from core.translation import gettext as _


def read_object(text: str, wanted: Collection[str], file: str, line: int) -> dict[str, str]:
    """Return the values as text. One that is no text or number is a fault only if it is wanted."""
    try:
        row = json.loads(text, parse_int=str, parse_float=without_decimals, parse_constant=str)
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict):
        raise FileError(file, _("this line is not one whole JSON object"), line)
    if "spans" in wanted and isinstance(row.get("spans"), list):
        # The one column that is a list, of pairs of numbers.
        row["spans"] = json.dumps(row["spans"]).replace('"', "")
    cells = {name: "" if row[name] is None else row[name] for name in wanted if name in row}
    for name, value in cells.items():
        if not _is_storable(value):
            raise FileError(file, _("“%(name)s” must be text or a number") % {"name": name}, line)
    others = (pair for pair in row.items() if pair[0] not in cells and all(map(_is_storable, pair)))
    return cells | dict(islice(others, limits.TABLE_COLUMNS - len(cells)))


def _is_storable(value: object) -> bool:
    # JSON's escapes can spell what no database stores: a null, or half of a surrogate pair.
    is_text = isinstance(value, str) and "\0" not in value
    return is_text and str(value).encode(errors="replace").decode() == value
