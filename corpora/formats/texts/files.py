"""Find the documents in a file or a zip, and read each in its own format."""

import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count
from os.path import commonprefix
from pathlib import Path, PurePosixPath

from core import limits
from core.archives import Member, open_archive
from core.errors import FileError
from core.files import decode_text, peek, plain_suffix
from core.progress import Progress, ignore_progress, part_of
from core.text import composed, printable
from core.translation import gettext as _
from corpora.formats.metadata import without_suffix
from corpora.formats.records import SentenceRecord
from corpora.formats.texts.lines import join_lines
from corpora.formats.texts.paragraphs import Paragraph
from corpora.formats.texts.tei import is_tei, read_tei
from corpora.formats.texts.word import not_word, read_word

_PLAIN_SUFFIXES = (".txt", ".text", "")
_TEXT_SUFFIXES = (*_PLAIN_SUFFIXES, ".docx", ".tei", ".xml")
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
# What macOS, Windows and Word leave in a folder.
_LITTER = re.compile(r"/(__MACOSX/|\.[^./]|~\$|(Thumbs\.db|desktop\.ini)$)")
_ABOUT_THE_TEXTS = re.compile(r"readme|lisez.?moi|licen[cs]e", re.IGNORECASE)
_ANNOTATED = re.compile(r"/exportedproject[^/]*\.json$|\.(conllu?|cupt|data\.xml|ser|xmi)$")
_HEAD_BYTES = 64 * 1024


def holds_texts(path: Path) -> bool:
    """Tell a Word file, a TEI file, or a zip of texts that is no treebank and no project."""
    if plain_suffix(path) != ".zip":
        return plain_suffix(path) == ".docx" or is_tei(peek(path, _HEAD_BYTES))
    with _members(path) as members:
        names = [member.path for member in members]
    is_annotated = any(_ANNOTATED.search(str(name)) for name in names)
    return not is_annotated and any(name.suffix.lower() in _TEXT_SUFFIXES for name in names)


def tables_in(path: Path) -> Iterator[tuple[str, bytes]]:
    """Yield the name and the content of each table in a zip of texts."""
    if plain_suffix(path) == ".zip":
        with _members(path) as members:
            tables = [m for m in members if m.path.suffix.lower() in _TABLE_SUFFIXES]
            if len(tables) > limits.SIDE_TABLES:
                cause = _("a zip of texts may hold %d tables at most")
                raise FileError(path.name, cause % limits.SIDE_TABLES)
            _Budget(path).spend(tables)
            yield from ((table.path.name, table.read()) for table in tables)


def read_paragraphs(
    path: Path,
    *,
    line_breaks: str = "guess",
    documents: set[str] | None = None,
    notes: Counter[str] | None = None,
    progress: Progress = ignore_progress,
) -> Iterator[SentenceRecord]:
    """Yield each paragraph as a record of its own, for a pipeline to cut into sentences.

    `documents` has the names that earlier files have taken, and gains those of this one.
    """
    documents = set() if documents is None else documents
    notes = Counter() if notes is None else notes
    budget, found = _Budget(path), False
    for place, file, data, part in _files(path, budget, notes, progress):
        name = printable(composed(place))
        document = _unused_name(name, documents)
        folder = {"folder": name.rpartition("/")[0]} if "/" in name else {}
        text = ""
        for text, line, metadata in _paragraphs(data, file, line_breaks, budget, part):
            known = {**folder, **metadata}
            yield SentenceRecord(text, document=document, file=file, line=line, metadata=known)
        found = found or bool(text)
        if not text:
            notes[_("Files left out because they hold no text")] += 1
    if not found:
        raise FileError(path.name, _("there is no text in it"))


def _files(
    path: Path, budget: "_Budget", notes: Counter[str], progress: Progress
) -> Iterator[tuple[str, str, bytes, Progress]]:
    """Yield each text's place among the others, its name for messages, and its content."""
    if plain_suffix(path) != ".zip":
        data = peek(path, limits.DOCUMENT_BYTES + 1)
        _check_size(path.name, len(data))
        yield path.name, path.name, data, progress
        return
    with _members(path) as members:
        texts = _texts_among(members, notes)
        budget.spend(texts)
        # The folder that was zipped is no part of a document's name.
        shared = len(commonprefix([member.path.parent.parts for member in texts]))  # noqa: RUF071
        for index, member in enumerate(texts):
            data, part = member.read(), part_of(progress, index, len(texts))
            part(0, 0)
            if member.path.suffix.lower() in (".xml", ".tei") and not is_tei(data):
                notes[_("XML files left out because they are not TEI")] += 1
            else:
                yield "/".join(member.path.parts[shared:]), str(member.path), data, part


def _unused_name(file: str, taken: set[str]) -> str:
    numbered = (f"{file} ({number})" for number in count(2))
    name = next(name for name in chain([without_suffix(file), file], numbered) if name not in taken)
    taken.add(name)
    return name


def _texts_among(members: Sequence[Member], notes: Counter[str]) -> list[Member]:
    texts = []
    for member in members:
        suffix = member.path.suffix.lower()
        if suffix == ".zip":
            raise FileError(str(member.path), _("a zip of texts may not hold another; unpack it"))
        if _ABOUT_THE_TEXTS.fullmatch(member.path.stem):
            notes[_("Read-me and licence files left out")] += 1
        elif suffix in _TEXT_SUFFIXES:
            texts.append(member)
        elif suffix not in _TABLE_SUFFIXES:
            notes[_("Files left out because they are %s, not .txt, .docx or TEI") % suffix[:9]] += 1
    return texts


def _paragraphs(
    data: bytes, file: str, line_breaks: str, budget: "_Budget", progress: Progress
) -> Iterator[Paragraph]:
    if data.startswith(b"PK\x03\x04"):
        with open_archive(io.BytesIO(data), PurePosixPath(file)) as members:
            parts = [member for member in members if member.path.suffix == ".xml"]
            budget.spend(parts)
            yield from read_word(parts, file, line_breaks, progress)
    elif data and file.lower().endswith(".docx"):
        raise not_word(file)
    elif is_tei(data):
        yield from read_tei(data, file, progress)
    elif data:
        yield from join_lines(decode_text(file, data), file, line_breaks, progress)


@contextmanager
def _members(path: Path) -> Iterator[list[Member]]:
    peek(path, 0)  # Refuses a file that is missing, in the usual words.
    with open_archive(path, PurePosixPath(path.name)) as members:
        if len(members) > limits.ARCHIVE_FILES:
            raise FileError(path.name, _("a zip may hold %d files at most") % limits.ARCHIVE_FILES)
        kept = (member for member in members if not _LITTER.search(str(member.path)))
        yield sorted(kept, key=lambda member: member.path)


class _Budget:
    """How much a file may still unpack to, with the Word files inside it, which are zips too."""

    def __init__(self, path: Path) -> None:
        self._file = path.name
        self._left = limits.TEXTS_ALLOWANCE_BYTES + limits.TEXTS_EXPANSION * path.stat().st_size

    def spend(self, members: Sequence[Member]) -> None:
        for member in members:
            _check_size(str(member.path), member.size)
            self._left -= member.size
        if self._left < 0:
            cause = _("it unpacks to more than %d times its size, which texts do not")
            raise FileError(self._file, cause % limits.TEXTS_EXPANSION)


def _check_size(file: str, size: int) -> None:
    if size > limits.DOCUMENT_BYTES:
        cause = _("one text may hold %d MB at most; split it")
        raise FileError(file, cause % (limits.DOCUMENT_BYTES // limits.MEGABYTE))
