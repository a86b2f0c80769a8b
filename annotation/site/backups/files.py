"""The stored files that a backup holds."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.apps.registry import Apps
from django.core.files import File
from django.core.files.storage import default_storage

from annotation.site.backups.archive import Reader, Writer, chunks_of
from core.errors import PolysemeError

_FOLDER = "files/"
_STEP = r"(?!\.\.?(/|$))[^/\\\0]+"
_NAME = re.compile(rf"releases/{_STEP}|uploads/[0-9a-f-]{{36}}/{_STEP}")


def needed_files(models: Apps) -> dict[str, str | None]:
    """Each file that the rows cannot do without, with its checksum where they know it."""
    if "annotation" not in models.app_configs:
        return {}
    jobs, uploads, releases = (
        models.get_model("annotation", name).objects for name in ("Job", "Upload", "Release")
    )
    waiting = jobs.filter(finished_at=None).values_list("parameters", flat=True)
    unread = uploads.filter(pk__in=[given["upload"] for given in waiting if "upload" in given])
    names = [name for upload in unread for name in upload.files]
    return {**dict.fromkeys(names), **dict(releases.values_list("file", "sha256"))}


def save_files(writer: Writer, needed: dict[str, str | None]) -> list[str]:
    """Return those that are missing or altered: the rest is worth saving all the same."""
    damaged = []
    for name, sha256 in needed.items():
        with _blaming_the_storage(name):
            found = default_storage.exists(name)
        if found:
            writer.add(_FOLDER + name, _stored_chunks(name), compress=False)
        if not found or sha256 not in (None, writer.members[_FOLDER + name].sha256):
            damaged.append(name)
    return damaged


def files_in(reader: Reader) -> list[str]:
    members = reader.manifest.members
    names = [member.removeprefix(_FOLDER) for member in members if member.startswith(_FOLDER)]
    for name in names:
        if not _NAME.fullmatch(name):
            raise PolysemeError(f"it would write {name!r}, which is no release and no upload.")
    return names


@contextmanager
def files_restored(reader: Reader) -> Iterator[None]:
    """Store the files, and take the new ones away again if the block fails."""
    added = []
    try:
        for name in files_in(reader):
            with _blaming_the_storage(name):
                if not default_storage.exists(name):
                    added.append(name)
                    _store(reader, name)
                elif _needs_mending(reader, name):
                    default_storage.delete(name)
                    _store(reader, name)
        yield
    except BaseException:
        for name in added:
            with suppress(Exception):
                default_storage.delete(name)
        raise


def _needs_mending(reader: Reader, name: str) -> bool:
    saved = reader.manifest.members[_FOLDER + name].sha256
    # A release is named by its checksum: a copy that was saved damaged replaces nothing.
    if name.startswith("releases/") and saved not in name:
        return False
    with default_storage.open(name) as file:
        return hashlib.file_digest(file, "sha256").hexdigest() != saved


def _store(reader: Reader, name: str) -> None:
    with reader.open(_FOLDER + name) as member:
        file = File(member, name)
        file.size = reader.manifest.members[_FOLDER + name].bytes
        if (stored := default_storage.save(name, file)) != name:
            default_storage.delete(stored)
            raise ValueError("it changes that name")


def _stored_chunks(name: str) -> Iterator[bytes]:
    with _blaming_the_storage(name), default_storage.open(name) as file:
        yield from chunks_of(file)


@contextmanager
def _blaming_the_storage(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each storage has errors of its own.
        raise PolysemeError(f"the file storage failed on {name!r}: {error}") from error
