"""Which tables a backup holds, and their rows in a form that is the same on every database."""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from io import BytesIO
from typing import IO, Any

import orjson
from django.apps.registry import Apps
from django.db import connection
from django.db.models import Field, Model

from core import limits

# What a restore leaves empty. Every other table is saved.
TRANSIENT = {
    # The manifest lists them, and a restore applies them.
    "django_migrations",
    # A login that has ended must not come back.
    "django_session",
    "annotation_loginattempt",
    "annotation_sentform",
    "annotation_worker",
}

_ROWS_A_FETCH = 1000
_TEXT = "CAST({} AS text)"
# How to select each type that has no JSON counterpart. Both databases take the result back as is.
_SELECTED = {
    "sqlite": {"BooleanField": "{} + 0", "DateField": _TEXT, "DateTimeField": _TEXT},
    "postgresql": {
        "BooleanField": "{}::int",
        "DateField": "to_char({}, 'YYYY-MM-DD')",
        # As Django spells it in SQLite, which compares times as text.
        "DateTimeField": (
            "replace(to_char({} AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS.US'), '.000000', '')"
        ),
        "JSONField": _TEXT,
        "UUIDField": "replace({}::text, '-', '')",
    },
}

_as_line = partial(orjson.dumps, option=orjson.OPT_APPEND_NEWLINE)

_Conversions = dict[str, Callable[[Any], Any]]
_WHEN_SAVING: _Conversions = {"BinaryField": lambda data: b64encode(data).decode()}
_WHEN_LOADING: _Conversions = {
    "BinaryField": b64decode,
    # SQLite compares JSON as text too, and Django escapes what is not ASCII.
    "JSONField": lambda text: text if text.isascii() else json.dumps(json.loads(text)),
}


def saved_models(models: Apps) -> dict[str, type[Model]]:
    every = models.get_models(include_auto_created=True)
    stored = {m._meta.db_table: m for m in every if m._meta.managed and not m._meta.proxy}
    return {table: stored[table] for table in sorted(stored.keys() - TRANSIENT)}


def member_name(table: str) -> str:
    return f"tables/{table}.jsonl"


def columns_of(model: type[Model]) -> dict[str, str]:
    """Each column's name, with the type of field that it holds."""
    return {str(field.column): _type(field) for field in model._meta.local_concrete_fields}


def dump_rows(model: type[Model]) -> Iterator[tuple[int, bytes]]:
    """Yield batches of lines, each with the number of its rows."""
    columns, quote = columns_of(model), connection.ops.quote_name
    how = _SELECTED[connection.vendor]
    selected = ", ".join(how.get(kind, "{}").format(quote(name)) for name, kind in columns.items())
    table, key = quote(model._meta.db_table), quote(str(model._meta.pk.column))
    with connection.chunked_cursor() as cursor:
        cursor.execute(f"SELECT {selected} FROM {table} ORDER BY {table}.{key}")
        while rows := cursor.fetchmany(_ROWS_A_FETCH):
            rows = _converted(rows, list(columns.values()), _WHEN_SAVING)
            # Twice as fast as a join, which would keep a buffer of orjson's for each row.
            lines = BytesIO()
            lines.writelines(map(_as_line, rows))
            yield len(rows), lines.getvalue()


def parse_rows(file: IO[bytes], types: Sequence[str]) -> Iterator[list[Any]]:
    """Yield batches of rows, ready to insert. Raises ValueError for what is not a row."""
    while lines := file.read(limits.MEGABYTE // 4):
        lines += file.readline(limits.BACKUP_ROW_BYTES)
        if not lines.endswith(b"\n"):
            raise ValueError("a row is too long, or cut short")
        rows = orjson.loads(b"[%b]" % lines[:-1].replace(b"\n", b","))
        if set(map(type, rows)) != {list} or set(map(len, rows)) != {len(types)}:
            raise ValueError("a row does not have the table's columns")
        yield _converted(rows, types, _WHEN_LOADING)


def _converted(rows: list[Any], types: Sequence[str], conversions: _Conversions) -> list[Any]:
    due = [(index, conversions[kind]) for index, kind in enumerate(types) if kind in conversions]
    if due:
        rows = list(map(list, rows))
    for index, convert in due:
        for row in rows:
            if row[index] is not None:
                row[index] = convert(row[index])
    return rows


def _type(field: Field) -> str:
    target = getattr(field, "target_field", None)
    return _type(target) if target else field.get_internal_type()
