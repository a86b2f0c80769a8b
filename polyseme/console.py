"""The `polyseme` command."""

import gc
import io
import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import (
    call_command,
    execute_from_command_line,
    get_commands,
    load_command_class,
)
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from core.disk import is_disk_full

_NEED_NO_TABLES = {
    *("help", "version", "check", "spectacular", "makemessages", "compilemessages"),
    *("makemigrations", "migrate", "showmigrations", "sqlmigrate"),
    # These take the database as they find it.
    *("backup", "restore", "doctor"),
}
_OBJECTS_A_COLLECTION = 20_000
# Any number that other users of the database's advisory locks are unlikely to choose.
_MIGRATION_LOCK = int.from_bytes(b"polyseme")


def main() -> None:
    """Run a command, first creating or upgrading the database if it needs one."""
    _read_and_write_accents()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "polyseme.settings")
    arguments = sys.argv[1:]
    # What start-up makes lives to the end, so no collection need scan it, then or later.
    gc.disable()
    try:
        django.setup()
        if arguments in ([], ["-h"], ["--help"]):
            sys.stdout.write(_usage())
            return
        if arguments[0] not in _NEED_NO_TABLES and not {"-h", "--help", "--version"} & {*arguments}:
            _migrate()
        gc.freeze()
        # Imports and exports make millions of tuples, and hardly a cycle.
        gc.set_threshold(_OBJECTS_A_COLLECTION)
        gc.enable()
        execute_from_command_line(["polyseme", *arguments])
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        if is_disk_full(error):
            sys.exit(f"The disk is full ({error}). Make room, and run the command again.")
        if isinstance(error, OperationalError):
            sys.exit(f"The database cannot be used: {error}")
        if isinstance(error, ImproperlyConfigured | OSError):
            sys.exit(str(error))
        raise


def _read_and_write_accents() -> None:
    """In an ASCII locale, Python can spell no accent in an argument, a file's name or a report."""
    if sys.getfilesystemencoding() == "ascii" and os.environ.get("PYTHONUTF8") != "1":
        os.execve(sys.executable, sys.orig_argv, {**os.environ, "PYTHONUTF8": "1"})
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _usage() -> str:
    own = {name: app for name, app in get_commands().items() if app in ("polyseme", "annotation")}
    width = max(map(len, own)) + 2
    lines = [f"  {name:{width}}{load_command_class(own[name], name).help}" for name in sorted(own)]
    return "\n".join(
        ["usage: polyseme COMMAND [--help]\n", *lines, "\n`polyseme help` lists Django's too.\n"]
    )


def _migrate() -> None:
    with _one_at_a_time():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0)


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """Several commands may start at once on an empty database: on PostgreSQL, from any host."""
    if connection.vendor != "postgresql":
        with FileLock(settings.HOME / "migrate.lock"):
            yield
        return
    # In a transaction of its own: behind a pooler, a session's lock would outlive this process.
    with closing(connection.copy()) as guard:
        guard.set_autocommit(False)
        guard.cursor().execute("SELECT pg_advisory_xact_lock(%s)", [_MIGRATION_LOCK])
        yield
    connection.close()
