"""The database's settings: SQLite in the home folder, or what DATABASE_URL names."""

from pathlib import Path
from typing import Any

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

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
_PLANNING = "-c plan_cache_mode=force_generic_plan -c random_page_cost=1.1 -c jit=off"


def database_settings(home: Path, url: str | None) -> dict[str, Any]:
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
        given = database.get("OPTIONS", {})
        options = {**_POSTGRESQL, **given, "options": f"{_PLANNING} {given.get('options', '')}"}
    return {**database, "OPTIONS": options, "CONN_MAX_AGE": 3600, "CONN_HEALTH_CHECKS": True}
