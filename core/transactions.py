"""Transactions for long work, which must leave other writers their turn."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic, sleep

from django.db import connection, transaction

_TURN_SECONDS = 0.25
_QUIET_SECONDS = 0.03
_MOST_PAUSES = 15


class _Turn:
    """For how long this process has held SQLite's lock since it last made way."""

    seconds = 0.0


@contextmanager
def short_transaction(*, fresh: bool = False) -> Iterator[None]:
    """One of many in a row. SQLite keeps no queue, so pauses let in whoever is waiting.

    A `fresh` one comes after a pause, so that nobody's wait for it adds to an earlier one.
    """
    has_one_lock = connection.vendor == "sqlite" and not connection.in_atomic_block
    if has_one_lock and (fresh or _Turn.seconds > _TURN_SECONDS):
        _make_way()
        _Turn.seconds = 0
    started = monotonic()
    with transaction.atomic():
        yield
    _Turn.seconds += monotonic() - started


def _make_way() -> None:
    """Pause for as long as others go on committing, and half a second at most."""
    seen = None
    for _pause in range(_MOST_PAUSES):
        with connection.cursor() as cursor:
            version = cursor.execute("PRAGMA data_version").fetchone()
        if version == seen:
            return
        seen = version
        sleep(_QUIET_SECONDS)


@contextmanager
def rolled_back() -> Iterator[None]:
    """Within a transaction, undo what the block writes. The ids that it drew stay reserved."""
    # PostgreSQL never gives an id back, but SQLite keeps its counters in a table.
    has_counters = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        with transaction.atomic():
            yield
            if has_counters:
                counters = cursor.execute("SELECT name, seq FROM sqlite_sequence").fetchall()
            transaction.set_rollback(True)
        if has_counters:
            cursor.execute("DELETE FROM sqlite_sequence")
            cursor.executemany("INSERT INTO sqlite_sequence VALUES (%s, %s)", counters)
