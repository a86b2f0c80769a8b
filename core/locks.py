"""Named locks, for all who share the database, that end with their process however it dies."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.db import connection
from filelock import FileLock, Timeout

from core.database import OUTAGES


@contextmanager
def lock_if_free(name: str) -> Iterator[bool]:
    """Hold the lock during the block, and say so; never wait. A thread may take its own again."""
    digest = hashlib.sha256(name.encode()).digest()[:8]
    take = _advisory_lock if connection.vendor == "postgresql" else _file_lock
    with take(int.from_bytes(digest, signed=True)) as taken:
        yield taken


@contextmanager
def _advisory_lock(key: int) -> Iterator[bool]:
    # A transaction that has failed could not give the lock back, so there it ends by itself.
    scope = "_xact" if connection.in_atomic_block else ""
    taken = _ask(f"pg_try_advisory{scope}_lock", key)
    try:
        yield taken
    finally:
        if taken and not scope:
            with suppress(*OUTAGES):
                _ask("pg_advisory_unlock", key)


def _ask(function: str, key: int) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(%s)", [key])
        return bool(cursor.fetchone()[0])


@contextmanager
def _file_lock(key: int) -> Iterator[bool]:
    path = Path(f"{connection.settings_dict['NAME']}-locks", str(abs(key)))
    lock = FileLock(path, is_singleton=True)
    with suppress(Timeout):
        lock.acquire(blocking=False)
    try:
        yield lock.is_locked
    finally:
        lock.release()
