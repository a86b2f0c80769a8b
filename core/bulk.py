"""Writing and deleting many rows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, TypeVar

from django.db import connections, models

from core.transactions import short_transaction

T = TypeVar("T")
Row = TypeVar("Row", bound=models.Model)

# Short enough that a label never waits long for SQLite's one write lock.
BATCH_ROWS = 4000
_MOST_GROWTH = 8
_ROWS_A_STATEMENT = 250
_ROWS_WORTH_A_PLAN = 200


def batched(values: Iterable[T], size: int = BATCH_ROWS) -> Iterator[list[T]]:
    iterator = iter(values)
    while batch := list(islice(iterator, size)):
        yield batch


def growing_batches(values: Iterable[T], first: int = BATCH_ROWS) -> Iterator[list[T]]:
    """Batches for a long insert, which grow with what is already in, to eight times the first.

    A commit rewrites each index page that its rows touched, and shuffled rows touch them all.
    With batches of one size, the bytes written would grow as the square of the rows.
    """
    iterator, done = iter(values), 0
    while batch := list(islice(iterator, min(max(first, done), _MOST_GROWTH * first))):
        done += len(batch)
        yield batch


def insert_rows(
    model: type[models.Model], columns: Sequence[str], rows: Iterable[tuple[Any, ...]]
) -> None:
    """Insert tuples of numbers, text and None; the other columns get their defaults.

    Several times faster than `bulk_create`, which builds an object and SQL for each row.
    """
    connection = connections["default"]
    others = [
        field
        for field in model._meta.concrete_fields
        if field.column not in columns and not field.primary_key
    ]
    defaults = tuple(field.get_db_prep_save(field.get_default(), connection) for field in others)
    table = connection.ops.quote_name(model._meta.db_table)
    names = (*columns, *(str(field.column) for field in others))
    refresh_statistics(model, copy_rows(table, names, rows, defaults))


def copy_rows(
    table: str, columns: Sequence[str], rows: Iterable[tuple[Any, ...]], tail: tuple[Any, ...] = ()
) -> int:
    """Put rows in a table, whose name is quoted, and count them. Each is ended by `tail`."""
    connection, count = connections["default"], 0
    target = f"{table} ({', '.join(map(connection.ops.quote_name, columns))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row + tail)
            return int(cursor.rowcount)
        # Many rows a statement, with the tail bound once, halves SQLite's time.
        values = f"({', '.join(['%s'] * (len(columns) - len(tail)))})"
        for batch in batched(rows, _ROWS_A_STATEMENT):
            count += len(batch)
            cursor.execute(
                f"INSERT INTO {target} SELECT *{', %s' * len(tail)} "
                f"FROM (VALUES {', '.join([values] * len(batch))})",
                [*tail, *chain.from_iterable(batch)],
            )
    return count


def create_rows(model: type[Row], rows: Iterable[Row]) -> list[Row]:
    """`bulk_create`, for rows whose ids are needed, and that may be many."""
    made = model._base_manager.bulk_create(rows)
    refresh_statistics(model, len(made))
    return made


def refresh_statistics(model: type[models.Model], rows_added: int) -> None:
    """Tell PostgreSQL's planner at once about a table that it takes for smaller than this batch.

    Until autovacuum comes by, it would join such tables by scanning one for each row of another.
    """
    connection = connections["default"]
    if connection.vendor != "postgresql" or rows_added < _ROWS_WORTH_A_PLAN:
        return
    table = connection.ops.quote_name(model._meta.db_table)
    with connection.cursor() as cursor:
        cursor.execute("SELECT reltuples FROM pg_class WHERE oid = %s::regclass", [table])
        if cursor.fetchone()[0] < rows_added:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {table}")


def delete_in_batches(rows: models.QuerySet) -> None:
    """Delete without holding every row in memory or the write lock for long."""
    while batch := list(rows.order_by().values_list("pk", flat=True)[:BATCH_ROWS]):
        with short_transaction():
            rows.model._base_manager.filter(pk__in=batch).delete()
