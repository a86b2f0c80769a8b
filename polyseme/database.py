"""The database's settings: SQLite in the home folder, or what DATABASE_URL names."""

from collections.abc import Callable
from pathlib import Path
from time import monotonic
from typing import Any

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError
from django.db.backends.signals import connection_created
from django.dispatch import receiver

_SQLITE = {
    # A deferred transaction that reads and then writes fails at once under contention.
    "transaction_mode": "IMMEDIATE",
    "timeout": 60,
    "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-32000",
}
_POSTGRESQL = {
    # A host that is switched off refuses nothing, and a request would wait for minutes.
    "connect_timeout": 10,
    # For `core.prepared` alone: Django's own cursors never prepare.
    "prepare_threshold": 0,
}
# One plan for each prepared statement, through the indexes. None is compiled to machine code,
# which can take 300 ms for a query of one.
_PLANNING = {"plan_cache_mode": "force_generic_plan", "random_page_cost": "1.1", "jit": "off"}
# What DATABASE_URL has set under `options` stands.
_SET_PLANNING = (
    "SELECT set_config(name, value, false) FROM pg_settings"
    " JOIN unnest(%s::text[], %s::text[]) AS wanted(name, value) USING (name)"
    " WHERE source <> 'client'"
)


def database_settings(home: Path, url: str | None, *, stateless: bool = False) -> dict[str, Any]:
    """`stateless` keeps nothing between transactions, which a pooler may give to other sessions."""
    database: dict[str, Any] = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": home / "polyseme.sqlite3",
    }
    if url:
        try:
            database = dict(dj_database_url.parse(url))
        except ValueError as error:
            raise ImproperlyConfigured(f"DATABASE_URL is not a database's URL: {error}") from error
    if database["ENGINE"].endswith("sqlite3"):
        options = dict(_SQLITE)
    elif not database["ENGINE"].endswith("postgresql"):
        raise ImproperlyConfigured("DATABASE_URL must begin with postgres:// or sqlite://.")
    else:
        options = {**_POSTGRESQL, **database.get("OPTIONS", {})}
        database["DISABLE_SERVER_SIDE_CURSORS"] = stateless
    return {**database, "OPTIONS": options, "CONN_MAX_AGE": 3600, "CONN_HEALTH_CHECKS": True}


@receiver(connection_created)
def _set_planning(connection: Any, **details: Any) -> None:
    """Once connected, since PgBouncer refuses a connection that opens with these settings."""
    is_stateless = connection.settings_dict.get("DISABLE_SERVER_SIDE_CURSORS")
    if connection.vendor == "postgresql" and not is_stateless:
        values = list(_PLANNING), list(_PLANNING.values())
        connection.connection.execute(_SET_PLANNING, values)


@receiver(connection_created)
def _ask_often(connection: Any, **details: Any) -> None:
    """Left to itself, SQLite soon tries a lock only ten times a second, and misses its turn."""
    if connection.vendor == "sqlite":
        connection.connection.execute("PRAGMA busy_timeout=8")
        if _until_unlocked not in connection.execute_wrappers:
            connection.execute_wrappers.insert(0, _until_unlocked)


def _until_unlocked(execute: Callable[..., Any], *statement: Any) -> Any:
    deadline = monotonic() + statement[-1]["connection"].settings_dict["OPTIONS"]["timeout"]
    while True:
        try:
            return execute(*statement)
        except OperationalError as error:
            cause = getattr(error.__cause__, "sqlite_errorname", "")
            if cause not in ("SQLITE_BUSY", "SQLITE_BUSY_RECOVERY") or monotonic() > deadline:
                raise
