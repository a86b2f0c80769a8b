"""Django's PostgreSQL backend, with what `core.prepared` needs of a connection."""

from functools import lru_cache
from typing import Any

import psycopg
from django.db.backends.postgresql import base
from django.db.backends.utils import CursorDebugWrapper, CursorWrapper

_KEPT_CURSORS = 48


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: Any) -> Any:
        connection = super().get_new_connection(conn_params)
        # Django's own cursors write the values into the text, so that no plan can be kept.
        # One that runs the same statement again also keeps its adapters.
        self._cursor_for = lru_cache(_KEPT_CURSORS)(lambda _sql: psycopg.Cursor(connection))
        return connection

    def prepared_cursor(self, sql: str) -> CursorWrapper:
        self.close_if_health_check_failed()
        if self.connection is None:
            self.ensure_connection()
        wrap = CursorDebugWrapper if self.queries_logged else CursorWrapper
        return wrap(self._cursor_for(sql), self)
