"""Django's PostgreSQL backend, with a cursor for `core.prepared`."""

from typing import Any

from django.db.backends.postgresql import base
from django.db.backends.utils import CursorDebugWrapper, CursorWrapper

from core.postgresql.cursor import PreparingCursor


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: Any) -> Any:
        connection = super().get_new_connection(conn_params)
        self._preparing = PreparingCursor(connection)
        return connection

    def preparing_cursor(self) -> CursorWrapper:
        self.close_if_health_check_failed()
        if self.connection is None:
            self.ensure_connection()
        wrap = CursorDebugWrapper if self.queries_logged else CursorWrapper
        return wrap(self._preparing, self)
