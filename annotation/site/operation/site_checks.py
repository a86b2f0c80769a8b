"""`doctor`'s checks of what every site needs. None leaves anything changed."""

import os
import shutil
import stat
import tempfile
import uuid
from pathlib import Path
from urllib.parse import urlsplit

from django.conf import settings
from django.core import checks
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import Error, connection

from annotation.models import Release
from annotation.site.backups.schema import (
    applied_migrations,
    pending_migrations,
    unknown_migrations,
)
from annotation.site.operation.findings import Finding, Level
from annotation.site.operation.leftovers import leftovers
from annotation.site.operation.services import ask_broker, ask_database, database_place
from annotation.site.operation.status import queue_states, worker_states
from core.limits import GIGABYTE, MEGABYTE

_LEAST_SPACE = 100 * MEGABYTE
# Room for an encoder's download, or for a large import.
_AMPLE_SPACE = 2 * GIGABYTE


def check_home() -> Finding:
    home = settings.HOME
    if os.name == "posix" and home.stat().st_mode & (stat.S_IROTH | stat.S_IXOTH):
        return Finding(Level.WARNING, f"{home} is open to other users", f"Run: chmod o-rwx {home}")
    return Finding(Level.OK, str(home))


def database_is_unborn() -> bool:
    """Connecting to SQLite would create its file."""
    return connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists()


def check_database() -> Finding:
    if database_is_unborn():
        path = Path(connection.settings_dict["NAME"])
        if os.access(path.parent, os.W_OK):
            return Finding(Level.OK, f"SQLite; the first command will create {path}")
        return Finding(Level.MISSING, f"{path} cannot be created", "Correct DATABASE_URL.")
    if connection.vendor == "sqlite":
        remedy = "Check the file's permissions. If it is damaged, restore a backup in a new home."
    else:
        remedy = "Start PostgreSQL, create the database with `createdb`, or correct DATABASE_URL."
    try:
        product, place, size = ask_database()
    except Error as error:
        cause = str(error).partition("\n")[0]
        return Finding(Level.MISSING, f"{database_place()} does not answer: {cause}", remedy)
    return Finding(Level.OK, f"{product}, {place}, {size / MEGABYTE:,.0f} MB")


def check_migrations() -> Finding:
    if unknown := unknown_migrations(applied_migrations()):
        found = f"a later Polyseme has upgraded the database ({unknown[0]})"
        return Finding(Level.MISSING, found, "Install that version here too.")
    if pending := pending_migrations():
        remedy = "Run `polyseme migrate`, after `polyseme backup FILE` if there is data."
        return Finding(Level.WARNING, f"{len(pending)} still to apply", remedy)
    return Finding(Level.OK, "all applied")


def check_broker() -> Finding:
    place, trouble = ask_broker()
    if trouble:
        remedy = "Start Redis, or correct CELERY_BROKER_URL. Without it, the queue is a folder."
        return Finding(Level.MISSING, f"{place}: {trouble}", remedy)
    return Finding(Level.OK, place)


def check_storage() -> Finding:
    remedy = "Correct POLYSEME_STORAGE and POLYSEME_STORAGE_OPTIONS, or the storage's permissions."
    try:
        return Finding(Level.OK, _try_storage())
    except Exception as error:  # Each storage has errors of its own.
        return Finding(Level.MISSING, f"it cannot be used: {error}", remedy)


def _try_storage() -> str:
    if isinstance(default_storage, FileSystemStorage):
        folder = Path(default_storage.location)
        nearest = _nearest(folder)
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise PermissionError(f"{nearest} is not a folder that can be written")
        return str(folder)
    default_storage.delete(default_storage.save(f"doctor-{uuid.uuid4()}", ContentFile(b"probe")))
    return f"{default_storage.__class__.__name__}, which took a file and deleted it"


def check_releases() -> Finding:
    files = list(Release.objects.values_list("file", flat=True))
    if lost := [file for file in files if not default_storage.exists(file)]:
        remedy = "Give every host the same storage, or copy the files there from a backup."
        return Finding(Level.MISSING, f"{len(lost)} not in the storage, such as {lost[0]}", remedy)
    return Finding(Level.OK, f"{len(files)} in the storage")


def check_workers() -> Finding:
    alive = [worker for worker in worker_states() if worker.alive]
    if strangers := sorted({worker.host for worker in alive if not worker.has_our_key}):
        found = f"the secret key on {', '.join(strangers)} is another, so pseudonyms differ"
        remedy = "Give every host the same POLYSEME_SECRET_KEY, and restart its workers."
        return Finding(Level.MISSING, found, remedy)
    if idle := [queue for queue in queue_states() if not queue.workers]:
        found = "; ".join(f"none for “{each.name}” (jobs waiting: {each.waiting})" for each in idle)
        return Finding(Level.WARNING, found, "Run `polyseme serve` or `polyseme worker`.")
    return Finding(Level.OK, ", ".join(f"{w.host} ({w.gpu or 'CPU'})" for w in alive))


def check_leftovers() -> Finding:
    if found := [f"{each._meta.model_name} “{each.name}”" for each in leftovers()]:
        remedy = "A worker clears them away; so does `polyseme delete KIND NAME --yes`, in order."
        return Finding(Level.WARNING, f"hidden and unfinished: {', '.join(found)}", remedy)
    return Finding(Level.OK, "none")


def check_tls() -> Finding:
    address = urlsplit(settings.SITE_URL)
    if address.scheme == "https":
        said = checks.run_checks(tags=[checks.Tags.security], include_deployment_checks=True)
        if warnings := [message for message in said if not message.is_silenced()]:
            found = " ".join(str(warning.msg) for warning in warnings)
            return Finding(Level.WARNING, found, "Run `polyseme check --deploy` for the details.")
        return Finding(Level.OK, f"{settings.SITE_URL}, with secure cookies")
    if address.hostname in ("127.0.0.1", "localhost", "::1"):
        return Finding(Level.OK, f"not needed for {settings.SITE_URL}, on this machine alone")
    remedy = "Put a proxy with TLS in front, and give its https address in POLYSEME_URL."
    return Finding(Level.WARNING, f"passwords reach {settings.SITE_URL} unencrypted", remedy)


def check_disk() -> Finding:
    folders = (settings.HOME, Path(tempfile.gettempdir()))
    free, folder = min((shutil.disk_usage(folder).free, folder) for folder in folders)
    found = f"{free / GIGABYTE:,.1f} GB free in {folder}"
    if free >= _AMPLE_SPACE:
        return Finding(Level.OK, found)
    remedy = "Free some space, or move POLYSEME_HOME or TMPDIR to a larger disk."
    return Finding(Level.MISSING if free < _LEAST_SPACE else Level.WARNING, found, remedy)


def _nearest(path: Path) -> Path:
    return next(each for each in (path, *path.parents) if each.exists())
