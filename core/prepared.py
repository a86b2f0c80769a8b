"""Statements that are compiled once, for the routes that every annotator calls every few seconds.

Building a queryset and its SQL costs ten times what running it does. PostgreSQL also keeps the
plans of these statements, which saves as much again on a join.

Compiling reaches into Django, so each function here has a twin in the plain ORM. The twins run
on a Django that is not listed below, or when the setting PLAIN_QUERIES is on.
"""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache, lru_cache, update_wrapper
from itertools import chain
from typing import Any, Generic, TypeVar

import django
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, IntegrityError, connections, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import base, query
from django.db.models.expressions import RawSQL

T = TypeVar("T")

# Add a version once the test that compares the twins passes with it, on both databases.
_CHECKED_DJANGOS = {(5, 2), (6, 1)}
_LARGEST_INTEGER = 2**63 - 1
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
        values = [value for group in groups for value in group]
        if not all(groups) or any(type(v) is int and abs(v) > _LARGEST_INTEGER for v in values):
            return []
        if _plain():
            return list(self._build(*arguments, **shape))
        sql, parameters, read = self._compiled(tuple(map(len, groups)), **shape)
        bound = [
            _adapted(connection, values[p.index]) if type(p) is _Place else p for p in parameters
        ]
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


def insert(row: models.Model, *, ignore_conflict: bool = False) -> None:
    """What `row.save()` does for a new row, without signals."""
    if _plain():
        with suppress(*[IntegrityError] * ignore_conflict), transaction.atomic():
            type(row)._base_manager.bulk_create([row])
        return
    connection = connections[DEFAULT_DB_ALIAS]
    sql, fields = _insertion(row._meta, ignore_conflict)
    values = [field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields]
    if made := _execute(connection, sql, values):
        row.pk = made[0][0]
        row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def update(model: type[models.Model], rows: list[int] | dict[str, int], **values: Any) -> None:
    """What `QuerySet.update` does, for plain values. `rows` are ids, or values to match."""
    if not rows:
        return
    wanted = {k: [v] for k, v in rows.items()} if isinstance(rows, dict) else {"id": _padded(rows)}
    if _plain():
        model._base_manager.filter(**{f"{k}__in": v for k, v in wanted.items()}).update(**values)
        return
    connection = connections[DEFAULT_DB_ALIAS]
    sql, fields = _change(model._meta, (*values,), (*((k, len(v)) for k, v in wanted.items()),))
    new = [f.get_db_prep_save(v, connection) for f, v in zip(fields, values.values(), strict=True)]
    _execute(connection, sql, [*new, *chain(*wanted.values())])


def _plain() -> bool:
    return settings.PLAIN_QUERIES or django.VERSION[:2] not in _CHECKED_DJANGOS


@cache
def _insertion(meta: Any, ignore_conflict: bool) -> tuple[str, list[Any]]:
    fields = [field for field in meta.concrete_fields if not field.primary_key]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    sql = f'INSERT INTO "{meta.db_table}" ({columns}) VALUES ({_marks(len(fields))})'
    return f"{sql}{' ON CONFLICT DO NOTHING' if ignore_conflict else ''} RETURNING id", fields


@cache
def _change(
    meta: Any, names: tuple[str, ...], sizes: tuple[tuple[str, int], ...]
) -> tuple[str, list[Any]]:
    fields = [meta.get_field(name) for name in names]
    columns = ", ".join(f'"{field.column}" = %s' for field in fields)
    tests = (f'"{meta.get_field(name).column}" IN ({_marks(size)})' for name, size in sizes)
    return f'UPDATE "{meta.db_table}" SET {columns} WHERE {" AND ".join(tests)}', fields


def _execute(connection: Any, sql: str, parameters: list[Any]) -> list[Any]:
    with connection.wrap_database_errors:
        cursor = connection.cursor()
        if connection.vendor == "postgresql":
            # Loaded here, so that a site on SQLite never pays for it.
            from psycopg import Cursor
            from psycopg.types.numeric import Int8

            # Django's cursor writes the values into the text, so no plan could be kept.
            cursor.cursor = Cursor(connection.connection)
            # psycopg would type each number by its size, and keep a plan for each mix of sizes.
            parameters = [Int8(value) if type(value) is int else value for value in parameters]
        cursor.execute(sql, parameters)
        rows: list[Any] = [] if sql.startswith("UPDATE") else cursor.cursor.fetchall()
    return rows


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


def _adapted(connection: BaseDatabaseWrapper, value: Any) -> Any:
    return connection.ops.adapt_datetimefield_value(value) if type(value) is datetime else value
