"""Whether the database and the broker answer. No description holds a password."""

import os
from typing import NamedTuple

from django.conf import settings
from django.db import connection
from kombu.connection import Connection
from kombu.utils.url import maybe_sanitize_url

_BROKER_SECONDS = 2


class Database(NamedTuple):
    product: str
    place: str
    bytes: int


class Broker(NamedTuple):
    """`trouble` is empty if it answers."""

    place: str
    trouble: str


def database_place() -> str:
    given = connection.settings_dict
    server = ":".join(str(part) for part in (given["HOST"], given["PORT"]) if part)
    return f"{server}/{given['NAME']}" if server else str(given["NAME"])


def ask_database() -> Database:
    if connection.vendor == "sqlite":
        query = """SELECT sqlite_version(), page_count * page_size
            FROM pragma_page_count, pragma_page_size"""
    else:
        query = "SELECT current_setting('server_version'), pg_database_size(current_database())"
    with connection.cursor() as cursor:
        cursor.execute(query)
        version, size = cursor.fetchone()
    return Database(f"{connection.display_name} {version.split()[0]}", database_place(), size)


def ask_broker() -> Broker:
    url, options = settings.CELERY_BROKER_URL, settings.CELERY_BROKER_TRANSPORT_OPTIONS
    if url == "filesystem://":
        folder = options["folder"]
        return Broker(folder, "" if os.access(folder, os.W_OK) else "it cannot be written")
    place = str(maybe_sanitize_url(url)).partition("?")[0]
    patience = {**options, "socket_timeout": _BROKER_SECONDS, "max_retries": 0}
    try:
        with Connection(url, connect_timeout=_BROKER_SECONDS, transport_options=patience) as link:
            link.connect()
    except Exception as error:  # Each transport has errors of its own.
        return Broker(place, str(error).rstrip(".") or type(error).__name__)
    return Broker(place, "")
