"""The files of a folder, a zip or a tar, one after another, as streams."""

import io
import tarfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from core import limits
from core.archives import open_archive
from core.errors import FileError
from core.files import open_binary, peek, plain_suffix
from core.progress import Progress, part_of
from core.translation import gettext as _

Files = Iterator[tuple[str, IO[bytes]]]


def is_bundle(path: Path) -> bool:
    # Workbooks are zips too, so a zip goes by its name.
    return path.is_dir() or plain_suffix(path) == ".zip" or _is_tar(path)


def files_in(path: Path, wanted: Callable[[str], bool], progress: Progress) -> Files:
    """Yield the `wanted` files by name, without their folders. Any other file yields itself.

    A stream can be read until the next is asked for.
    """
    if path.is_dir():
        paths = sorted(each for each in path.rglob("*") if wanted(each.name) and each.is_file())
        for done, each in enumerate(paths):
            with open_binary(each, part_of(progress, done, len(paths))) as stream:
                yield each.name, stream
    elif plain_suffix(path) == ".zip":
        yield from _zipped(path, wanted, progress)
    else:
        with open_binary(path, progress) as stream:
            yield from (
                _tarred(path.name, stream, wanted) if _is_tar(path) else [(path.name, stream)]
            )


def _is_tar(path: Path) -> bool:
    return peek(path, 262)[257:] == b"ustar"


def _zipped(path: Path, wanted: Callable[[str], bool], progress: Progress) -> Files:
    file = path.name
    with open_archive(path, PurePosixPath(file)) as members:
        for done, member in enumerate(members):
            if wanted(member.path.name):
                if member.size > limits.DOCUMENT_BYTES:
                    cause = _("a file in a zip may hold %d MB at most; use a tar, or gzip")
                    most = limits.DOCUMENT_BYTES // limits.MEGABYTE
                    raise FileError(str(member.path), cause % most)
                content = io.BytesIO(member.read())
                share = partial(part_of(progress, done, len(members)), 0, 0)
                yield member.path.name, io.BufferedReader(_Member(file, content, share))


def _tarred(file: str, stream: IO[bytes], wanted: Callable[[str], bool]) -> Files:
    try:
        with tarfile.open(fileobj=stream, mode="r|") as archive:
            for count, member in enumerate(archive):
                if count >= limits.ARCHIVE_FILES:
                    cause = _("it holds more than %(limit)d files")
                    raise FileError(file, cause % {"limit": limits.ARCHIVE_FILES})
                name = PurePosixPath(member.name).name
                if member.isfile() and wanted(name) and (content := archive.extractfile(member)):
                    yield name, io.BufferedReader(_Member(file, content, lambda: None))
    except tarfile.TarError:
        raise _damaged(file) from None


def _damaged(file: str) -> FileError:
    return FileError(file, _("the file is damaged or cut short; download or copy it again"))


class _Member(io.RawIOBase):
    """It is read in other hands, so it tells its own progress and its archive's damage."""

    def __init__(self, file: str, content: IO[bytes], tell: Callable[[], None]) -> None:
        self._file, self._content, self._tell = file, content, tell

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._tell()
        try:
            data = self._content.read(len(buffer))
        except tarfile.TarError:
            raise _damaged(self._file) from None
        buffer[: len(data)] = data
        return len(data)
