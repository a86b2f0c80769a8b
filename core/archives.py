"""The files in a zip, each read only when it is asked for."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from core.errors import FileError
from core.translation import gettext as _

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_UTF8_NAME = 0x800


@dataclass(frozen=True, slots=True)
class Member:
    """`path` goes on through any archive that holds it. `read` gives no more than `size` bytes."""

    path: PurePosixPath
    size: int
    read: Callable[[], bytes]


@contextmanager
def open_archive(source: Path | io.BytesIO, path: PurePosixPath) -> Iterator[list[Member]]:
    with _refusing_damage(path):
        archive = zipfile.ZipFile(source)
    with archive:
        named = ((PurePosixPath(f"{path}/{_name(info)}"), info) for info in archive.infolist())
        yield [
            Member(name, info.file_size, partial(_unpack, archive, info, name))
            for name, info in named
            if not info.filename.endswith(("/", "\\"))
        ]


def _name(info: zipfile.ZipInfo) -> str:
    name = info.filename.replace("\\", "/")
    # macOS writes UTF-8 without saying so, and zipfile then reads it as the DOS code page.
    with suppress(UnicodeError):
        return name if info.flag_bits & _UTF8_NAME else name.encode("cp437").decode()
    return name


def _unpack(archive: zipfile.ZipFile, info: zipfile.ZipInfo, path: PurePosixPath) -> bytes:
    # zipfile puts no bound on what a block in any other method unpacks to.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise FileError(str(path), _("its compression is unusual; zip it again with Deflate"))
    # Asking for the declared size keeps a member that lies about it from filling the memory.
    with _refusing_damage(path), archive.open(info) as stream:
        return stream.read(info.file_size + 1)


@contextmanager
def _refusing_damage(path: PurePosixPath) -> Iterator[None]:
    try:
        yield
    except _ZIP_ERRORS as error:
        cause = _("the archive is damaged, cut short or locked by a password")
        raise FileError(str(path), cause) from error
