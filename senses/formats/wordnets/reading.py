"""Finding a wordnet's files, which may be many, and handing each to its reader."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO

from core import limits
from core.bundles import files_in, is_bundle
from core.errors import FileError
from core.files import peek, plain_suffix
from core.progress import Progress, part_of
from core.translation import gettext as _
from senses.formats.records import EntryRecord
from senses.formats.selection import Selection
from senses.formats.wordnets import lexicons, princeton
from senses.formats.wordnets.lmf import LmfParser

_LMF = re.compile(rb"<(!DOCTYPE\s+)?LexicalResource\b")
_HEAD_BYTES = 8192
_PIECE_BYTES = 256 * 1024
# What comes with Princeton's files, and is of no use here.
_EXTRAS = re.compile(r"index\.sense|cntlist(\.rev)?|lexnames|\w+\.(vrb|exc)|verb\.Framestext")


def is_wordnet(path: Path) -> bool:
    if princeton.reads(path.name) or _EXTRAS.fullmatch(path.name):
        return True
    return is_bundle(path) or _is_lmf(peek(path, _HEAD_BYTES))


def read_wordnet(
    paths: Sequence[Path], selection: Selection, notes: Counter[str], progress: Progress
) -> Iterator[EntryRecord]:
    """Read files, folders and archives as one wordnet. No entry comes until all are read."""
    database: dict[str, bytes] = {}
    shelf = lexicons.Shelf(selection, notes)
    for name, pieces in _files(paths, part_of(progress, 0, 2)):
        if name in database:
            raise FileError(
                name, _("there are two files of this name; import one wordnet at a time")
            )
        if princeton.reads(name):
            database[name] = b"".join(pieces)
        elif _is_lmf(head := next(pieces, b"")):
            LmfParser(name, shelf.open).read(chain([head], pieces))
    if database and shelf.is_used:
        cause = _("it holds both WN-LMF and Princeton's files; import one or the other")
        raise FileError(paths[0].name, cause)
    if database:
        yield from princeton.entries(database, selection, notes, part_of(progress, 1, 2))
    elif shelf.is_used:
        yield from shelf.entries(part_of(progress, 1, 2))
    else:
        cause = _(
            "it holds no wordnet, in WN-LMF or as Princeton's data.noun, index.noun…; "
            "for another format, name the files in it"
        )
        raise FileError(paths[0].name or str(paths[0]), cause)


def _is_lmf(head: bytes) -> bool:
    # Without its null bytes, UTF-16 shows the same marks.
    return bool(_LMF.search(head[:_HEAD_BYTES].replace(b"\0", b"")))


def _is_wanted(name: str) -> bool:
    return princeton.reads(name) or plain_suffix(Path(name)) == ".xml"


def _files(paths: Sequence[Path], progress: Progress) -> Iterator[tuple[str, Iterator[bytes]]]:
    unpacked = 0

    def pieces(name: str, stream: IO[bytes]) -> Iterator[bytes]:
        nonlocal unpacked
        for piece in iter(partial(stream.read, _PIECE_BYTES), b""):
            if (unpacked := unpacked + len(piece)) > limits.WORDNET_BYTES:
                cause = _("it unpacks to more than %(limit)d GB")
                raise FileError(name, cause % {"limit": limits.WORDNET_BYTES // limits.GIGABYTE})
            yield piece

    for place, path in enumerate(paths):
        for name, stream in files_in(path, _is_wanted, part_of(progress, place, len(paths))):
            yield name, pieces(name, stream)
