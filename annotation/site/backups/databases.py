"""What a backup and a restore must ask in each database's own words."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection
from django.db.models import AutoField, Model

# For each index of some tables, the statements that drop it and that make it again.
_INDEXES = {
    "sqlite": """
        SELECT 'DROP INDEX "' || name || '"', sql FROM sqlite_master
        WHERE type = 'index' AND sql IS NOT NULL AND tbl_name IN ({tables})""",
    # Constraints too: PostgreSQL would keep a check in memory for each key of each row.
    "postgresql": """
        SELECT undo, redo FROM (
            SELECT contype = 'f' AS refers, conrelid AS relation,
                'ALTER TABLE ' || conrelid::regclass || ' DROP CONSTRAINT ' || quote_ident(conname),
                'ALTER TABLE ' || conrelid::regclass || ' ADD CONSTRAINT ' || quote_ident(conname)
                    || ' ' || pg_get_constraintdef(oid)
            FROM pg_constraint WHERE contype IN ('f', 'u')
            UNION ALL
            SELECT false, indrelid, 'DROP INDEX ' || indexrelid::regclass,
                pg_get_indexdef(indexrelid)
            FROM pg_index WHERE indexrelid NOT IN (SELECT conindid FROM pg_constraint)
        ) AS found (refers, relation, undo, redo)
        WHERE relation::regclass::text IN ({tables}) ORDER BY refers DESC""",
}


@contextmanager
def snapshot() -> Iterator[None]:
    """Read the database as it stands at one instant, holding no lock that a writer needs."""
    # Not `atomic`, which takes SQLite's write lock.
    on_sqlite = connection.vendor == "sqlite"
    _run("BEGIN DEFERRED" if on_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
    try:
        yield
    finally:
        connection.rollback()


@contextmanager
def without_indexes(tables: Collection[str]) -> Iterator[None]:
    """Build the indexes and check the foreign keys once, when all the rows are in."""
    query = _INDEXES[connection.vendor].format(tables=", ".join(["NULL", *["%s"] * len(tables)]))
    statements = _run(query, *tables)
    for drop, _make in statements:
        _run(drop)
    yield
    for _drop, make in reversed(statements):
        _run(make)
    connection.check_constraints()


def last_id(model: type[Model]) -> int:
    if not isinstance(model._meta.pk, AutoField):
        return 0
    if connection.vendor == "sqlite":
        rows = _run("SELECT seq FROM sqlite_sequence WHERE name = %s", model._meta.db_table)
    else:
        query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
        rows = _run(query, model._meta.db_table, model._meta.pk.column)
    return (rows[0][0] or 0) if rows else 0


def continue_ids(model: type[Model], last: int) -> None:
    """Never give an id twice: pseudonyms derive from them, and revisions compare them."""
    table, key = model._meta.db_table, model._meta.pk
    if not isinstance(key, AutoField):
        return
    last = max(last, model._base_manager.order_by("pk").values_list("pk", flat=True).last() or 0)
    if connection.vendor == "sqlite":
        _run("DELETE FROM sqlite_sequence WHERE name = %s", table)
        _run("INSERT INTO sqlite_sequence VALUES (%s, %s)", table, last)
    elif last:
        _run("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", table, key.column, last)


def holds_rows(table: str) -> bool:
    return bool(_run(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1"))


def _run(statement: str, *values: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(statement, values or None)
        return list(cursor.fetchall()) if cursor.description else []
