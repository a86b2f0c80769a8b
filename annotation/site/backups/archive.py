"""A backup's container: a ZIP file whose manifest gives each member's size and checksum."""

import hashlib
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from annotation.site.backups.manifest import Manifest, Member, read_manifest, write_manifest
from core import limits
from core.errors import PolysemeError
from core.progress import Progress

SECRET_KEY = "secret-key"

# The first member, whose name tells a backup that was cut short from any other file.
_MARK = "polyseme-backup"
_MARK_OFFSET = 30
_MANIFEST = "manifest.json"
_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError)


class Writer:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self.members: dict[str, Member] = {}
        archive.writestr(_MARK, "Restore this file with: polyseme restore FILE\n")

    def add(self, name: str, chunks: Iterable[bytes], *, compress: bool = True) -> None:
        digest, size = hashlib.sha256(), 0
        self._archive.compression = ZIP_DEFLATED if compress else ZIP_STORED
        with self._archive.open(name, "w", force_zip64=True) as member:
            for chunk in chunks:
                digest.update(chunk)
                size += member.write(chunk)
        self.members[name] = Member(size, digest.hexdigest())

    def finish(self, manifest: Manifest) -> None:
        self._archive.writestr(_MANIFEST, write_manifest(manifest), ZIP_STORED)


@contextmanager
def writing(file: IO[bytes]) -> Iterator[Writer]:
    with ZipFile(file, "w", compresslevel=1) as archive:
        yield Writer(archive)


class Reader:
    """Its errors say what is wrong with “it”, and the caller names the file."""

    def __init__(self, archive: ZipFile, size: int) -> None:
        self._archive = archive
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        self._entries = {entry.filename: entry for entry in entries}
        if not {_MARK, _MANIFEST} <= self._entries.keys():
            raise BadZipFile
        _check_packing(entries, size)
        self.manifest = read_manifest(self.read_whole(_MANIFEST))
        listed = {_MARK, _MANIFEST, SECRET_KEY, *self.manifest.members}
        if odd := sorted(listed ^ self._entries.keys()):
            raise PolysemeError(f"it is damaged: it and its manifest disagree about {odd[0]!r}.")

    def verify(self, progress: Progress) -> None:
        total, done = sum(entry.file_size for entry in self._entries.values()), 0
        for name in self._entries.keys() - {_MARK, _MANIFEST}:
            digest, size = hashlib.sha256(), 0
            with self.open(name) as member, _refusing_damage(name):
                for chunk in chunks_of(member):
                    digest.update(chunk)
                    size += len(chunk)
                    progress(done + size, total)
            if Member(size, digest.hexdigest()) != self.manifest.members.get(name):
                raise PolysemeError(f"it is damaged: the checksum of {name!r} does not match.")
            done += size

    def open(self, name: str) -> IO[bytes]:
        with _refusing_damage(name):
            return self._archive.open(name)

    def read_whole(self, name: str) -> bytes:
        if self._entries[name].file_size > limits.BACKUP_MANIFEST_BYTES:
            raise PolysemeError(f"its {name} is larger than any backup's.")
        with self.open(name) as member, _refusing_damage(name):
            return member.read(limits.BACKUP_MANIFEST_BYTES)


@contextmanager
def reading(path: Path) -> Iterator[Reader]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise PolysemeError(f"it cannot be read: {error.strerror}.") from error
    with file:
        try:
            reader = Reader(ZipFile(file), path.stat().st_size)
        except (*_ZIP_ERRORS, OSError) as error:
            if starts_like_a_backup(path):
                raise PolysemeError("it is cut short or damaged. Copy it again.") from error
            raise PolysemeError("it is not a file made by `polyseme backup`.") from error
        yield reader


def starts_like_a_backup(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(_MARK_OFFSET + len(_MARK))[_MARK_OFFSET:] == _MARK.encode()


def chunks_of(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, limits.MEGABYTE), b"")


def _check_packing(entries: list[ZipInfo], size: int) -> None:
    """Bound the work by the file's size. ZipFile reads no more than an entry says it holds."""
    if len({entry.filename for entry in entries}) < len(entries):
        raise PolysemeError("it is damaged: two of its members have the same name.")
    if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
        raise PolysemeError("it is compressed in a way that no backup is.")
    if sum(entry.file_size for entry in entries) > limits.BACKUP_EXPANSION * size:
        raise PolysemeError(
            f"it unpacks to over {limits.BACKUP_EXPANSION} times its size, which no backup does."
        )


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except (*_ZIP_ERRORS, OSError) as error:
        raise PolysemeError(f"it is damaged: {name!r} cannot be unpacked.") from error
