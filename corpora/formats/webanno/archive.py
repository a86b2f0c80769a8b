"""Find each person's version of each document in a project export, packed or not."""

import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from core import limits
from core.archives import Member, open_archive
from core.errors import FileError
from core.files import peek
from core.progress import Progress
from core.translation import gettext as _
from corpora.formats.webanno.documents import CURATOR, INITIAL, Content, Version
from corpora.formats.webanno.tsv import read_tsv
from corpora.formats.webanno.xmi import read_xmi

_TYPE_SYSTEM = "TypeSystem.xml"
_PLACE = re.compile(r"(?:^|/)(annotation|curation)(_ser)?/([^/]+)/(?:[^/]+\.zip/)?[^/]+$")
_NOT_ANNOTATIONS = re.compile(r"(?:^|/)(?:__MACOSX/|\._|source/[^/]+$)")
# Some versions of INCEpTION name a file as a temporary one: the user, then random digits.
_RANDOM_DIGITS = re.compile(r"(?<=.)_?[0-9]{15,}$")


def read_versions(path: Path, notes: Counter[str], progress: Progress) -> Iterator[Version]:
    """Yield the versions in a TSV file, a project's archive or its unpacked folder."""
    if not path.is_dir() and not peek(path, 4).startswith(b"PK"):
        data = peek(path, limits.ANNOTATED_FILE_BYTES + 1)
        _check_size(path.name, len(data))
        author, content = _author(PurePosixPath(path.name)), read_tsv(path.name, data)
        yield Version(path.name, "", author, content, path.resolve().parent.name, is_named=True)
        return
    walk = _Walk(path.name, progress)
    if path.is_dir():
        yield from walk.versions(_folder_members(path), depth=0)
    else:
        with open_archive(path, PurePosixPath(path.name)) as members:
            yield from walk.versions(members, depth=1)
    walk.finish(notes)


def _author(path: PurePosixPath) -> str:
    return _RANDOM_DIGITS.sub("", path.stem)


def _folder(path: PurePosixPath) -> str:
    return next((name for name in path.parts[-2::-1] if not name.lower().endswith(".zip")), "")


def _check_size(file: str, size: int) -> None:
    if size > limits.ANNOTATED_FILE_BYTES:
        cause = _("one annotated document may hold %(limit)d MB at most")
        raise FileError(file, cause % {"limit": limits.ANNOTATED_FILE_BYTES // limits.MEGABYTE})


def _folder_members(folder: Path) -> list[Member]:
    root = PurePosixPath(folder.resolve().name)
    return [
        Member(root / file.relative_to(folder).as_posix(), file.stat().st_size, file.read_bytes)
        for file in folder.rglob("*")
        if file.is_file()
    ]


class _Walk:
    def __init__(self, file: str, progress: Progress) -> None:
        self._file, self._progress = file, progress
        self._members = self._bytes = 0
        self._read: set[tuple[str, str]] = set()
        self._serialised: set[tuple[str, str]] = set()

    def versions(self, members: Sequence[Member], depth: int) -> Iterator[Version]:
        self._count(members, depth)
        type_systems = {m.path.parent: m for m in members if m.path.name == _TYPE_SYSTEM}
        for done, member in enumerate(sorted(members, key=lambda member: member.path)):
            if depth <= 1 and len(members) > 2:
                self._progress(done, len(members))
            if _NOT_ANNOTATIONS.search(str(member.path)):
                continue
            suffix = member.path.suffix.lower()
            if suffix == ".zip":
                with open_archive(io.BytesIO(self._data(member)), member.path) as inner:
                    yield from self.versions(inner, depth + 1)
            elif suffix == ".ser":
                self._serialised.add(_place(member.path))
            elif suffix in (".tsv", ".xmi"):
                content = self._content(member, type_systems.get(member.path.parent))
                self._read.add(_place(member.path))
                yield Version(str(member.path), *_place(member.path), content, _folder(member.path))

    def _count(self, members: Sequence[Member], depth: int) -> None:
        self._members += len(members)
        self._bytes += sum(member.size for member in members)
        if depth > limits.ARCHIVE_DEPTH:
            cause = _("archives may be nested %(limit)d deep at most; unpack the outer ones")
            raise FileError(self._file, cause % {"limit": limits.ARCHIVE_DEPTH})
        if self._members > limits.ARCHIVE_FILES:
            cause = _("a project may hold %(limit)d files at most")
            raise FileError(self._file, cause % {"limit": limits.ARCHIVE_FILES})
        if self._bytes > limits.UNPACKED_BYTES:
            cause = _("it unpacks to more than %(limit)d GB")
            raise FileError(self._file, cause % {"limit": limits.UNPACKED_BYTES // limits.GIGABYTE})

    def _data(self, member: Member) -> bytes:
        _check_size(str(member.path), member.size)
        return member.read()

    def _content(self, member: Member, type_system: Member | None) -> Content:
        file = str(member.path)
        if member.path.suffix.lower() == ".tsv":
            return read_tsv(file, self._data(member))
        if type_system is None:
            raise FileError(file, _("XMI cannot be read without the TypeSystem.xml beside it"))
        return read_xmi(file, self._data(member), self._data(type_system))

    def finish(self, notes: Counter[str]) -> None:
        unread = [
            author for _document, author in self._serialised - self._read if author != INITIAL
        ]
        if self._read and unread:
            notes[_("Annotated documents left out because they are only Java-serialised")] += len(
                unread
            )
        if self._read:
            return
        if self._serialised:
            cause = _(
                "its annotations are only Java-serialised (.ser), which nothing but INCEpTION "
                "can read; export the project again with the secondary format "
                "“WebAnno TSV v3.3” or “UIMA CAS XMI”"
            )
        else:
            cause = _("it holds no WebAnno TSV 3 or UIMA CAS XMI file")
        raise FileError(self._file, cause)


def _place(path: PurePosixPath) -> tuple[str, str]:
    """Return the document and the author that a file's place in the project tells."""
    match = _PLACE.search(str(path))
    if not match:
        return "", _author(path)
    # A curator's file may be named after the person who exported it.
    return match[3], CURATOR if match[1] == "curation" else _author(path)
