"""Knowing a full disk, whichever layer met it, and leaving nothing half-written on it."""

import errno
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import connection
from django.utils.translation import gettext as _

from core.limits import MEGABYTE

_POSTGRESQL_DISK_FULL = "53100"


def has_room(folder: Path) -> bool:
    return shutil.disk_usage(folder).free >= MEGABYTE


def is_disk_full(error: BaseException | None) -> bool:
    """Whether a full disk caused the error, or the one during which it was raised."""
    while error is not None:
        if _says_full(error):
            return True
        error = error.__cause__ or error.__context__
    return False


def disk_full_message() -> str:
    return _(
        "The disk is full, so this could not be saved. Earlier work is safe. "
        "Try again once the site's administrator has made room."
    )


def store_file(name: str, file: File) -> str:
    """Put the whole file in the storage, or none of it. Returns the name that it was given."""
    name = default_storage.get_available_name(name)
    # An object store gives back a name that is taken, and overwrites its file in one step.
    is_new = not default_storage.exists(name)
    try:
        return default_storage.save(name, file)
    except BaseException:
        if is_new:
            with suppress(OSError):
                default_storage.delete(name)
        raise


def _says_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN):
        # All that SQLite says when it is the files beside the database that cannot be made.
        folder = Path(connection.settings_dict["NAME"]).parent
        return folder.is_dir() and not has_room(folder)
    return code == sqlite3.SQLITE_FULL or getattr(error, "sqlstate", "") == _POSTGRESQL_DISK_FULL
