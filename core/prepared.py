"""Statements that are compiled once, for the routes that every annotator calls every few seconds.

Building a queryset and its SQL costs ten times what running it does. PostgreSQL also keeps the
plans of these statements, which saves as much again on a join.

Compiling reaches into Django, so each function here has a twin in the plain ORM. The twins run
on a Django that is not listed below, or when the setting PLAIN_QUERIES is on.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import nullcontext
from copy import copy
from dataclasses import dataclass
from datetime import datetime
from functools import cache, lru_cache, update_wrapper
from itertools import chain
from time import monotonic
from typing import Any, Generic, TypeVar

import django
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections, models, transaction
from django.db.models import base, query
from django.db.models.expressions import RawSQL

T = TypeVar("T")

# Add a version once the test that compares the twins passes with it, on both databases.
_CHECKED_DJANGOS = {(5, 2), (6, 1)}
_LARGEST_INTEGER = 2**63 - 1
_MOST_CURSORS = 200
_TRUSTED_SECONDS = 0.25
_COLLECTIONS = list, tuple, set, frozenset, dict


@dataclass(frozen=True)
class _Place:
    """Stands in a compiled statement's parameters for the value at this index."""

    index: int


class Prepared(Generic[T]):
    """Decorates a function that returns a queryset; a call then returns that queryset's rows.

    The function runs once, on placeholders. Its positional arguments are therefore values for
    lookups only: numbers, text, times, or collections of them for `in`. An empty collection
    finds nothing. What shapes the query, such as a limit, is a keyword argument.
    """

    def __init__(self, build: Callable[..., "models.QuerySet[Any, T]"]) -> None:
        self._build = build
        self._compiled = lru_cache(maxsize=256)(self._compile)
        update_wrapper(self, build)

    def __call__(self, *arguments: Any, **shape: Any) -> list[T]:
        connection = connections[DEFAULT_DB_ALIAS]
        groups = [_padded(a) if isinstance(a, _COLLECTIONS) else [a] for a in arguments]
        values = [
            connection.ops.adapt_datetimefield_value(v) if type(v) is datetime else v
            for v in chain(*groups)
        ]
        if not all(groups) or any(type(v) is int and abs(v) > _LARGEST_INTEGER for v in values):
            return []
        if _plain():
            return list(self._build(*arguments, **shape))
        sql, parameters, read = self._compiled(tuple(map(len, groups)), **shape)
        bound = [values[p.index] if type(p) is _Place else p for p in parameters]
        return read(_execute(connection, sql, bound))

    def get(self, *arguments: Any, **shape: Any) -> T:
        """The one row, or the error that `QuerySet.get` raises where there is none."""
        if rows := self(*arguments, **shape):
            return rows[0]
        raise models.ObjectDoesNotExist

    def _compile(
        self, sizes: Sequence[int], **shape: Any
    ) -> tuple[str, Sequence[Any], Callable[[list[Any]], list[T]]]:
        places = map(_Place, range(sum(sizes)))
        arguments = [RawSQL(_marks(size), [next(places) for _ in range(size)]) for size in sizes]
        queryset = self._build(*arguments, **shape)
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        return sql, parameters, _reader(queryset, compiler)


def insert(row: models.Model) -> None:
    """What `row.save()` does for a new row, without signals."""
    if _plain():
        type(row)._base_manager.bulk_create([row])
        return
    connection = connections[DEFAULT_DB_ALIAS]
    sql, fields = _insertion(row._meta)
    row.pk = _execute(connection, f"{sql} RETURNING id", _cells(connection, row, fields))[0][0]
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def insert_missing(like: models.Model, column: str, ids: list[int]) -> None:
    """A row like this one for each of the ids in `column`, except those that would conflict."""
    if _plain():
        rows = [copy(like) for _id in ids]
        for row, pk in zip(rows, ids, strict=True):
            setattr(row, column, pk)
        type(like)._base_manager.bulk_create(rows, ignore_conflicts=True)
    elif ids:
        connection, ids = connections[DEFAULT_DB_ALIAS], _padded(ids)
        sql, fields = _insertion(like._meta)
        cells, place = _cells(connection, like, fields), [f.attname for f in fields].index(column)
        more = f", ({_marks(len(cells))})" * (len(ids) - 1)
        values = [cell for pk in ids for cell in (*cells[:place], pk, *cells[place + 1 :])]
        _execute(connection, f"{sql}{more} ON CONFLICT DO NOTHING RETURNING id", values)


def _cells(connection: Any, row: models.Model, fields: list[Any]) -> list[Any]:
    return _stored(connection, fields, (getattr(row, field.attname) for field in fields))


def update(model: type[models.Model], ids: list[int], **values: Any) -> None:
    """What `QuerySet.update` does, for plain values."""
    if _plain():
        model._base_manager.filter(pk__in=ids).update(**values)
    elif ids:
        connection, ids = connections[DEFAULT_DB_ALIAS], _padded(ids)
        sql, fields = _change(model._meta, (*values,), (("id", len(ids)),))
        _execute(connection, sql, [*_stored(connection, fields, values.values()), *ids])


def update_each(
    model: type[models.Model], keys: tuple[str, ...], names: tuple[str, ...], rows: Sequence[tuple]
) -> None:
    """In one commit. Each row has the numbers to match `keys` with, then values for `names`."""
    connection, count = connections[DEFAULT_DB_ALIAS], len(keys)
    # For one, a transaction would only add two round trips.
    with transaction.atomic() if len(rows) > 1 else nullcontext():
        if _plain():
            for row in rows:
                matched = model._base_manager.filter(**dict(zip(keys, row, strict=False)))
                matched.update(**dict(zip(names, row[count:], strict=True)))
        elif rows:
            sql, fields = _change(model._meta, names, tuple((key, 1) for key in keys))
            each = [[*_stored(connection, fields, row[count:]), *row[:count]] for row in rows]
            _execute(connection, sql, *each)


def _stored(connection: Any, fields: list[Any], values: Iterable[Any]) -> list[Any]:
    return [f.get_db_prep_save(v, connection) for f, v in zip(fields, values, strict=True)]


def _plain() -> bool:
    return settings.PLAIN_QUERIES or django.VERSION[:2] not in _CHECKED_DJANGOS


@cache
def _insertion(meta: Any) -> tuple[str, list[Any]]:
    fields = [field for field in meta.concrete_fields if not field.primary_key]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    return f'INSERT INTO "{meta.db_table}" ({columns}) VALUES ({_marks(len(fields))})', fields


@cache
def _change(
    meta: Any, names: tuple[str, ...], sizes: tuple[tuple[str, int], ...]
) -> tuple[str, list[Any]]:
    fields = [meta.get_field(name) for name in names]
    columns = ", ".join(f'"{field.column}" = %s' for field in fields)
    tests = (f'"{meta.get_field(name).column}" IN ({_marks(size)})' for name, size in sizes)
    return f'UPDATE "{meta.db_table}" SET {columns} WHERE {" AND ".join(tests)}', fields


def _execute(connection: Any, sql: str, parameters: list[Any], *more: list[Any]) -> list[Any]:
    with connection.wrap_database_errors:
        on_postgresql = connection.vendor == "postgresql"
        cursor, sql = _kept_cursor(connection, sql) if on_postgresql else (connection.cursor(), sql)
        if more:
            cursor.executemany(sql, [parameters, *more])
            return []
        cursor.execute(sql, parameters)
        rows: list[Any] = [] if sql.startswith("UPDATE") else cursor.cursor.fetchall()
        if on_postgresql:
            cursor.cursor.pgresult.clear()
            connection.trusted_until = monotonic() + _TRUSTED_SECONDS
    return rows


def _kept_cursor(connection: Any, sql: str) -> tuple[Any, str]:
    """psycopg keeps a cursor's adapters for as long as it is given the very same text."""
    # One that worked a moment ago is not tested again, which saves a busy site a statement.
    if monotonic() < getattr(connection, "trusted_until", 0):
        connection.health_check_done = True
    connection.close_if_health_check_failed()
    connection.ensure_connection()
    owner = connection.connection
    if getattr(connection, "kept_for", None) is not owner or len(connection.kept) > _MOST_CURSORS:
        connection.kept_for, connection.kept = owner, {}
    kept: dict[str, tuple[Any, str]] = connection.kept
    if sql not in kept:
        # Loaded here, so that a site on SQLite never pays for it.
        from psycopg import RawCursor
        from psycopg.types.numeric import Int8Dumper

        # Django's cursor writes the values into the text, so no plan could be kept.
        numbered = sql % tuple(f"${n + 1}" for n in range(sql.replace("%%", "").count("%s")))
        kept[sql] = RawCursor(owner), numbered
        # psycopg would type each number by its size, and keep a plan for each mix of sizes.
        kept[sql][0].adapters.register_dumper(int, Int8Dumper)
    cursor, text = kept[sql]
    return connection._prepare_cursor(cursor), text


def _reader(queryset: models.QuerySet, compiler: Any) -> Callable[[list[Any]], list[Any]]:
    """Return what turns rows into the queryset's instances, tuples or single values."""
    columns = [selected[0] for selected in compiler.select[: compiler.col_count]]
    converters = compiler.get_converters(columns)

    def tuples(rows: list[Any]) -> list[Any]:
        return list(map(tuple, compiler.apply_converters(rows, converters))) if converters else rows

    if queryset._iterable_class is query.FlatValuesListIterable:
        return lambda rows: [row[0] for row in tuples(rows)]
    if queryset._iterable_class is not query.ModelIterable:
        return tuples
    instance = _instance_reader(compiler.klass_info, columns)
    annotations = compiler.annotation_col_map.items()

    def annotated(row: Any) -> Any:
        made = instance(row)
        for name, index in annotations:
            setattr(made, name, row[index])
        return made

    return lambda rows: list(map(annotated, tuples(rows)))


def _instance_reader(table: dict[str, Any], columns: list[Any]) -> Callable[[Any], Any]:
    """Return what makes one table's instance from a row, with those selected beside it."""
    model, own = table["model"], table["select_fields"]
    names, span = [columns[index].target.attname for index in own], slice(own[0], own[-1] + 1)
    key = own[names.index(model._meta.pk.attname)]
    related = [
        (_instance_reader(other, columns), other["local_setter"], other["remote_setter"])
        for other in table.get("related_klass_infos", ())
    ]

    def instance(row: Any) -> Any:
        if row[key] is None:
            return None
        # Filled as unpickling does: `__init__` sends signals and sets each field in turn.
        made = model.__new__(model)
        made.__dict__.update(zip(names, row[span], strict=True), _state=base.ModelState())
        made._state.adding, made._state.db = False, DEFAULT_DB_ALIAS
        for read, point_at, point_back in related:
            point_at(made, other := read(row))
            if other is not None:
                point_back(other, made)
        return made

    return instance


def _padded(values: Collection[T]) -> list[T]:
    """Repeat the last value up to a power of two, so that a few statements serve every length."""
    listed = list(values)
    return listed + listed[-1:] * ((1 << (len(listed) - 1).bit_length()) - len(listed))


def _marks(count: int) -> str:
    return ", ".join(["%s"] * count)
