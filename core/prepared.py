"""Statements that are compiled once, for the routes that every annotator calls every few seconds.

Building a queryset and its SQL costs ten times what running it does. PostgreSQL also keeps the
plans of these statements, which saves as much again on a join.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache, update_wrapper
from typing import Any, Generic, TypeVar, cast

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.utils import CursorDebugWrapper, CursorWrapper
from django.db.models.expressions import RawSQL
from django.db.models.query import (
    FlatValuesListIterable,
    ModelIterable,
    get_related_populators,
)

T = TypeVar("T")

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
    connection, meta = connections[DEFAULT_DB_ALIAS], row._meta
    fields = [field for field in meta.concrete_fields if not field.primary_key]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    sql = f'INSERT INTO "{meta.db_table}" ({columns}) VALUES ({_marks(len(fields))})'
    values = [field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields]
    conflict = " ON CONFLICT DO NOTHING" if ignore_conflict else ""
    if made := _execute(connection, f"{sql}{conflict} RETURNING id", values):
        row.pk = made[0][0]
        row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def update(model: type[models.Model], ids: Collection[int], **values: Any) -> None:
    """What `filter(pk__in=ids).update(**values)` does, for plain values."""
    if not ids:
        return
    connection, padded = connections[DEFAULT_DB_ALIAS], _padded(ids)
    fields: list[Any] = [model._meta.get_field(name) for name in values]
    columns = ", ".join(f'"{field.column}" = %s' for field in fields)
    new = [f.get_db_prep_save(v, connection) for f, v in zip(fields, values.values(), strict=True)]
    sql = f'UPDATE "{model._meta.db_table}" SET {columns} WHERE id IN ({_marks(len(padded))})'
    _execute(connection, sql, new + padded)


def _execute(connection: BaseDatabaseWrapper, sql: str, parameters: list[Any]) -> list[Any]:
    with connection.wrap_database_errors:
        cursor = _cursor(connection)
        cursor.execute(sql, parameters)
        return list(cursor.cursor.fetchall()) if sql.startswith(("SELECT", "INSERT")) else []


def _cursor(connection: Any) -> CursorWrapper:
    if connection.vendor != "postgresql":
        return cast(CursorWrapper, connection.cursor())
    # Django's own cursors write the values into the text, so that no plan can be kept.
    connection.close_if_health_check_failed()
    if connection.connection is None:
        connection.ensure_connection()
    wrap = CursorDebugWrapper if connection.queries_logged else CursorWrapper
    return wrap(connection.Database.Cursor(connection.connection), connection)


def _reader(queryset: models.QuerySet, compiler: Any) -> Callable[[list[Any]], list[Any]]:
    """Return what turns rows into the queryset's instances, tuples or single values."""
    columns = [selected[0] for selected in compiler.select[: compiler.col_count]]
    converters = compiler.get_converters(columns)

    def tuples(rows: list[Any]) -> list[Any]:
        return list(map(tuple, compiler.apply_converters(rows, converters))) if converters else rows

    if queryset._iterable_class is FlatValuesListIterable:
        return lambda rows: [row[0] for row in tuples(rows)]
    if queryset._iterable_class is not ModelIterable:
        return tuples
    own = compiler.klass_info["select_fields"]
    names = [columns[index].target.attname for index in own]
    # The stubs describe a later Django's signature.
    relations = get_related_populators(  # type: ignore[call-arg]
        compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS
    )

    def instance(row: Any) -> models.Model:
        made: models.Model = queryset.model.from_db(DEFAULT_DB_ALIAS, names, [row[i] for i in own])
        for relation in relations:
            relation.populate(row, made)
        return made

    return lambda rows: list(map(instance, tuples(rows)))


def _padded(values: Collection[T]) -> list[T]:
    """Repeat the last value up to a power of two, so that a few statements serve every length."""
    listed = list(values)
    return listed + listed[-1:] * ((1 << (len(listed) - 1).bit_length()) - len(listed))


def _marks(count: int) -> str:
    return ", ".join(["%s"] * count)


def _adapted(connection: BaseDatabaseWrapper, value: Any) -> Any:
    return connection.ops.adapt_datetimefield_value(value) if type(value) is datetime else value
