"""A cursor whose statements PostgreSQL parses and plans once.

Django's cursors write the values into the text, so no plan can be kept. psycopg's can keep one,
but drop them all at a rollback, and spend more time in Python on each.
"""

from collections.abc import Sequence
from typing import Any

import psycopg
from psycopg import pq
from psycopg.adapt import PyFormat, Transformer

# Each holds some of the server's memory.
MOST_STATEMENTS = 128
_BIGINT, _INFERRED = psycopg.postgres.types["int8"].oid, 0


class PreparingCursor:
    # Django's log of queries looks here for their text.
    _query = None

    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self._connection, self._libpq = connection, connection.pgconn
        self._adapters = Transformer(connection)
        self._names: dict[str, bytes] = {}
        self._rows: list[Any] = []

    def execute(self, sql: str, parameters: Sequence[Any]) -> None:
        values: Any = self._adapters.dump_sequence(parameters, [PyFormat.TEXT] * len(parameters))
        idle = self._libpq.transaction_status == pq.TransactionStatus.IDLE
        if idle and not self._connection.autocommit:
            self._checked(self._libpq.exec_(b"BEGIN"))
        name = self._names.get(sql) or self._prepare(sql, parameters)
        result = self._checked(self._libpq.exec_prepared(name, values))
        self._adapters.set_pgresult(result)
        self._rows = self._adapters.load_rows(0, result.ntuples, tuple)

    def fetchall(self) -> list[Any]:
        rows, self._rows = self._rows, []
        return rows

    def _prepare(self, sql: str, parameters: Sequence[Any]) -> bytes:
        if len(self._names) >= MOST_STATEMENTS:
            self._checked(self._libpq.exec_(b"DEALLOCATE ALL"))
            self._names.clear()
        name = b"statement_%d" % len(self._names)
        text = sql % tuple(f"${number + 1}" for number in range(len(parameters)))
        # So that a number too large for its column finds nothing, and is no error.
        types = [_BIGINT if type(value) is int else _INFERRED for value in parameters]
        self._checked(self._libpq.prepare(name, text.encode(), types))
        self._names[sql] = name
        return name

    def _checked(self, result: pq.abc.PGresult) -> pq.abc.PGresult:
        if result.status != pq.ExecStatus.FATAL_ERROR:
            return result
        if self._libpq.status == pq.ConnStatus.BAD:
            raise psycopg.OperationalError(result.get_error_message())
        raise psycopg.errors.error_from_result(result)
