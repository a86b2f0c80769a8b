"""A side table: a row a document, and a column for each thing that is known of it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from core.errors import FileError, PolysemeError
from core.faults import each_checked
from core.headers import Layout
from core.tables import Row, read_rows, read_table
from core.text import composed, fold
from core.translation import gettext as _
from corpora.formats.metadata import DOCUMENT, kept_metadata, without_suffix
from corpora.formats.texts import tables_in


class SideRow(NamedTuple):
    document: str
    metadata: dict[str, str]


class Matching(NamedTuple):
    """The values of each document that has a row, and the names left over on either side."""

    by_document: dict[str, dict[str, str]]
    without_row: list[str]
    without_document: list[str]

    def require_some(self) -> None:
        if not self.by_document:
            message = _("No row names a document of the corpus. Its documents are: %s.")
            names = ", ".join(self.without_row[:5]) + ", …" * (len(self.without_row) > 5)
            raise PolysemeError(message % (names or _("none")))

    def notes(self) -> Counter[str]:
        counts = {
            _("Documents that have no row in the side table"): len(self.without_row),
            _("Rows of the side table that name no document"): len(self.without_document),
        }
        return +Counter(counts)

    def report(self) -> dict[str, Any]:
        fields = dict.fromkeys(name for values in self.by_document.values() for name in values)
        return {"documents": len(self.by_document), "fields": [*fields], "notes": {**self.notes()}}


def is_side_table(path: Path) -> bool:
    """Tell a table that names documents, and no lemmas."""
    with suppress(FileError):
        return any(
            not row["lemma"] for _line, row in islice(read_table(path, [DOCUMENT], ["lemma"]), 1)
        )
    return False


def read_side_table(path: Path) -> list[SideRow]:
    found: dict[str, tuple[int, SideRow]] = {}

    def new_row(cells: Row) -> SideRow | None:
        row = SideRow(cells[DOCUMENT], kept_metadata(cells.others))
        first, earlier = found.setdefault(_key(row.document), (cells.line, row))
        if not row.document:
            cause = _("the cell “%(column)s” is empty")
        elif earlier.metadata != row.metadata:
            cause = _("“%(name)s” has other values on line %(first)d; keep one row a document")
        else:
            return row if row is earlier else None
        values = {"column": DOCUMENT, "name": row.document[:80], "first": first}
        raise FileError(path.name, cause % values, cells.line)

    rows = list(each_checked(new_row, read_rows(path, [Layout([DOCUMENT])])))
    if not any(row.metadata for row in rows):
        raise FileError(path.name, _("it says nothing of the texts; add a column, such as genre"))
    return rows


def side_tables_in(archive: Path) -> Iterator[tuple[str, list[SideRow] | None]]:
    """Yield the name of each table in a zip of texts, with its rows if it is a side table."""
    for name, content in tables_in(archive):
        with TemporaryDirectory() as folder:
            # A name that any file system takes; its end tells the format.
            path = Path(folder, re.sub(r"[^a-z0-9.-]", "_", fold(name))[-100:])
            path.write_bytes(content)
            yield name, read_side_table(path) if is_side_table(path) else None


def match_rows(rows: Sequence[SideRow], documents: Sequence[str]) -> Matching:
    """A row may add a file's suffix, and may give more or fewer of the folders above it."""
    keys = {_key(document) for document in documents}
    exact, whole, ending = defaultdict(list), defaultdict(list), defaultdict(list)
    for row in rows:
        if _key(row.document) in keys:
            exact[_key(row.document)].append(row)
            continue
        whole[_endings(row.document)[0]].append(row)
        for path in _endings(row.document):
            ending[path].append(row)
    matched, used = {}, set()
    for document in documents:
        path, *shorter = _endings(document)
        best_first = exact[_key(document)], whole[path], ending[path], *map(whole.get, shorter)
        chosen = next(filter(None, best_first), [])
        if len(chosen) == 1:
            matched[document] = chosen[0].metadata
            used.add(chosen[0].document)
    without_row = [document for document in documents if document not in matched]
    return Matching(
        matched, without_row, [row.document for row in rows if row.document not in used]
    )


def _key(name: str) -> str:
    return composed(name).replace("\\", "/").casefold()


def _endings(name: str) -> list[str]:
    """Return `a/b`, then `b`, for `A/b.txt`."""
    parts = without_suffix(_key(name)).split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]
