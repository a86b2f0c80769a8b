"""Between a notebook's tables and files, and what the API takes and gives."""

import csv
import io
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from polyseme.client.errors import ClientError

Row = dict[str, Any]
# A DataFrame, or dictionaries.
Table = Any
# A path, several paths, or a table.
Files = Any


def records(table: Table) -> list[Row]:
    """Return plain rows, with None in every empty cell."""
    if hasattr(table, "to_dict"):
        table = table.astype(object).where(table.notna(), None).to_dict("records")
    rows = list(table)
    if not all(isinstance(row, Mapping) for row in rows):
        raise ClientError("Give a DataFrame, or a list of dictionaries.")
    # Only NaN differs from itself.
    return [
        {name: None if isinstance(v, float) and v != v else v for name, v in row.items()}
        for row in rows
    ]


def plain(value: Any) -> Any:
    """Return what JSON can hold for a set, a path or one of numpy's values."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return sorted(value) if isinstance(value, set | frozenset) else str(value)


def file_contents(files: Files) -> list[tuple[str, bytes]]:
    """Return the name and content of each file. A table becomes one."""
    if hasattr(files, "to_dict"):
        return [_as_csv(records(files))]
    given = [files] if isinstance(files, str | os.PathLike) else list(files)
    if given and isinstance(given[0], Mapping):
        return [_as_csv(records(given))]
    if not given:
        raise ClientError("There is no file and no row to send.")
    try:
        return [(Path(file).name, Path(file).expanduser().read_bytes()) for file in given]
    except OSError as error:
        raise ClientError(f"{error.filename} cannot be read: {error.strerror}.") from error


def form_fields(options: Row) -> Row:
    """Spell a mapping as a form does: `columns.lemma`."""
    fields = {name: value for name, value in options.items() if not isinstance(value, Mapping)}
    for name in options.keys() - fields:
        fields |= {f"{name}.{key}": value for key, value in options[name].items()}
    return fields


def listed(values: str | Iterable[str]) -> list[str]:
    return [values] if isinstance(values, str) else list(values)


def occurrence_row(payload: Row) -> Row:
    """Flatten a claim or a dispute: its occurrence goes in the columns that exports have."""
    rest = {name: value for name, value in payload.items() if name not in ("lemma", "occurrence")}
    occurrence = dict(payload["occurrence"])
    senses = payload["senses"]
    return {
        "id": payload["id"],
        "occurrence": occurrence.pop("id"),
        **occurrence,
        **rest,
        "senses": [sense["key"] for sense in senses],
        "glosses": [sense["gloss"] for sense in senses],
        "senses_version": senses[0]["version"] if senses else None,
    }


def figures_row(figures: Row) -> Row:
    """Give each statistic three columns, as `f1`, `f1_low` and `f1_high`."""
    row = {}
    for name, value in figures.items():
        if isinstance(value, dict) and "value" in value:
            row[name] = value["value"]
            row |= {f"{name}_{bound}": value[bound] for bound in ("low", "high")}
        elif not isinstance(value, dict | list):
            row[name] = value
    return row


def _as_csv(rows: list[Row]) -> tuple[str, bytes]:
    text = io.StringIO()
    writer = csv.DictWriter(text, list({name: None for row in rows for name in row}))
    writer.writeheader()
    writer.writerows(rows)
    return "table.csv", text.getvalue().encode("utf-8-sig")
