"""Open the files that users bring: plain or compressed, within limits, with clear errors."""

import bz2
import codecs
import gzip
import io
import lzma
import math
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import charset_normalizer

from core import limits
from core.errors import FileError
from core.progress import Progress, ignore_progress
from core.translation import gettext as _

_CHUNK_BYTES = 256 * 1024
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Excel's “CSV (Macintosh)”: é, è, ç, ä, ü or à where Windows-1252 has Ž, Š, Ÿ, ˆ or no letter.
_MAC_LETTERS = re.compile(
    rb"[\x88-\x9f](?:(?<=[a-z][\x8a\x8d-\x90\x9f])|(?<=[ '][\x8d-\x90])[a-z]{2}"
    rb"|(?<=\x9f)[a-z\xa7]|(?<=\s\x88)\s)"
)
_MISREAD_UTF8 = re.compile("Ã[\xa0-\xbc]|â€™")
_NOT_PLAIN = (b"\0", b"\r", codecs.BOM_UTF8)
_COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz")
_UNPACKERS: dict[bytes, Callable[[BinaryIO], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P\x90)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}


@contextmanager
def open_binary(path: Path, progress: Progress = ignore_progress) -> Iterator[BinaryIO]:
    """Give the content as a stream that cannot seek. Progress counts bytes of the file on disk."""
    with _open_on_disk(path) as disk, io.BufferedReader(_Content(path.name, disk, progress)) as out:
        yield out


def read_lines(path: Path, progress: Progress = ignore_progress) -> Iterator[tuple[int, str]]:
    """Yield the lines of a UTF-8 file, numbered from 1, without their line ends."""
    with open_binary(path, progress) as stream:
        first = 1
        while chunk := stream.read(_CHUNK_BYTES) + stream.readline(limits.LINE_BYTES + 1):
            yield from enumerate(_decode_lines(chunk, path.name, first), first)
            first += chunk.count(b"\n")


def peek(path: Path, size: int) -> bytes:
    """Return at most the first `size` bytes of the content."""
    with open_binary(path) as stream:
        return stream.read(size)


def decode_text(name: str, content: bytes | bytearray) -> str:
    """Read what spreadsheets and editors save, with any line end as `\\n`."""
    encodings = [*_ENCODINGS[:2], "mac_roman"] if _MAC_LETTERS.search(content) else _ENCODINGS
    # The library's scores mean nothing on a few short rows, so the strictest encoding wins.
    matches = charset_normalizer.from_bytes(
        content, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False
    )
    match = min(matches, key=lambda match: encodings.index(match.encoding), default=None)
    if match is None or "\0" in str(match):
        cause = _("this is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
        raise FileError(name, cause)
    text = str(match).replace("\r\n", "\n").replace("\r", "\n")
    if match.encoding == "cp1252" and (garbled := _MISREAD_UTF8.search(text)):
        cause = _("this line is in UTF-8 and others are not; save the whole file in one encoding")
        raise FileError(name, cause, text.count("\n", 0, garbled.start()) + 1)
    return text


def plain_suffix(path: Path) -> str:
    """Return the lower-case suffix under any compression suffix: `.ttl` for `fr.ttl.bz2`."""
    suffix = path.suffix.lower()
    return Path(path.stem).suffix.lower() if suffix in _COMPRESSION_SUFFIXES else suffix


def _open_on_disk(path: Path) -> io.BufferedReader:
    if path.is_dir():
        raise FileError(str(path), _("this is a folder; name the files in it"))
    try:
        return path.open("rb")
    except FileNotFoundError:
        raise FileError(str(path), _("there is no such file")) from None
    except OSError as error:
        cause = _("the file cannot be opened (%(reason)s)") % {"reason": error.strerror}
        raise FileError(str(path), cause) from None


class _Content(io.RawIOBase):
    """The unpacked bytes of an open file, counted as they pass."""

    def __init__(self, name: str, disk: io.BufferedReader, progress: Progress) -> None:
        self._name = name
        self._disk = disk
        self._progress = progress
        self._size = os.fstat(disk.fileno()).st_size
        self._unpacked = 0
        self._reported = 0
        head = disk.peek(16)
        unpack = next((_UNPACKERS[magic] for magic in _UNPACKERS if re.match(magic, head)), None)
        self._source = unpack(disk) if unpack else disk

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count: int = self._source.readinto(buffer)
        except (EOFError, OSError, lzma.LZMAError, zlib.error):
            cause = _("the file is damaged or cut short; download or copy it again")
            raise FileError(self._name, cause) from None
        self._unpacked += count
        if self._unpacked > limits.UNPACKED_BYTES:
            cause = _("it unpacks to more than %(limit)d GB")
            raise FileError(self._name, cause % {"limit": limits.UNPACKED_BYTES // limits.GIGABYTE})
        if self._size and (count == 0 or self._unpacked - self._reported >= _CHUNK_BYTES):
            self._reported = self._unpacked
            self._progress(self._disk.tell(), self._size)
        return count


def _decode_lines(chunk: bytes, name: str, first: int) -> Iterable[str]:
    """Decode a plain chunk at once, which is faster; any other is looked at line by line."""
    if len(chunk) <= limits.LINE_BYTES and not any(mark in chunk for mark in _NOT_PLAIN):
        with suppress(UnicodeDecodeError):
            return chunk.removesuffix(b"\n").decode("utf-8").split("\n")
    return (_decode(line, name, number) for number, line in enumerate(io.BytesIO(chunk), first))


def line_too_long(name: str, number: int) -> FileError:
    cause = _("the line is longer than %(limit)d MB")
    return FileError(name, cause % {"limit": limits.LINE_BYTES // limits.MEGABYTE}, number)


def _decode(line: bytes, name: str, number: int) -> str:
    if len(line) > limits.LINE_BYTES:
        raise line_too_long(name, number)
    if b"\0" in line:
        cause = _("it holds a null byte, so it is binary or UTF-16; save it as UTF-8 text")
        raise FileError(name, cause, number)
    try:
        # Files joined with `cat` carry their byte-order marks into later lines.
        return line.removeprefix(codecs.BOM_UTF8).rstrip(b"\r\n").decode("utf-8")
    except UnicodeDecodeError as error:
        cause = _("the byte 0x%(byte)02X is not valid UTF-8; save the file as UTF-8")
        raise FileError(name, cause % {"byte": error.object[error.start]}, number) from None
