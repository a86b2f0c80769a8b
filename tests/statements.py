"""The SQL that a block runs. Django's own capture misses the text of prepared statements."""

from contextlib import contextmanager

from django.db import connection


@contextmanager
def statements():
    seen = []

    def note(execute, sql, *rest):
        seen.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(note):
        yield seen
