"""Recognise an inventory file, read it, and check what holds for every format."""

import codecs
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from core import limits
from core.errors import FileError, PolysemeError
from core.files import peek, plain_suffix
from core.lemmas import EVERY_LEMMA
from core.progress import Progress, ignore_progress
from core.translation import gettext as _
from senses.formats.dbnary import read_dbnary
from senses.formats.records import EntryRecord
from senses.formats.selection import EVERYTHING, Selection
from senses.formats.table import read_sense_table
from senses.formats.wikitext import read_wikitext
from senses.formats.wiktextract import read_wiktextract
from senses.formats.wordnets import is_wordnet, read_wordnet

_WORDNET = "wordnet"
READERS: dict[str, Callable[[Path, Selection, Counter[str], Progress], Iterator[EntryRecord]]] = {
    "wiktextract": read_wiktextract,
    "dbnary": read_dbnary,
    "wikitext": read_wikitext,
    "table": read_sense_table,
    _WORDNET: lambda path, *rest: read_wordnet([path], *rest),
}
_LANGUAGE_CHARACTERS = 35
_SIGNS = {
    "wiktextract": rb'\A\s*(\[\s*)?\{\s*"',
    "dbnary": rb"(?m)^(@prefix|PREFIX)\s+[\w-]*:\s*<",
    "wikitext": rb"(?m)^==\s*\{\{langue\|",
}
_SUFFIXES = {".jsonl": "wiktextract", ".json": "wiktextract", ".ttl": "dbnary", ".wiki": "wikitext"}
_CORPUS_SUFFIXES = (".conllu", ".xml")


def recognise(path: Path) -> str:
    """Name the file's format, from its first lines or else its suffix."""
    if is_wordnet(path):
        return _WORDNET
    head = peek(path, 8192).removeprefix(codecs.BOM_UTF8)
    if not head.strip():
        raise FileError(path.name, _("the file is empty"))
    by_content = (name for name, sign in _SIGNS.items() if re.search(sign, head))
    name = next(by_content, None) or _SUFFIXES.get(plain_suffix(path))
    if name is None and plain_suffix(path) in _CORPUS_SUFFIXES:
        cause = _(
            "this is not an inventory; use wiktextract JSONL, DBnary Turtle, WN-LMF, "
            "a Wiktionary page or a table, or import it as a corpus"
        )
        raise FileError(path.name, cause)
    return name or "table"


def read_together(paths: Sequence[Path], format: str | None) -> list[tuple[str, list[Path]]]:  # noqa: A002
    """Each format, with the files to read at once: one, or all those of a wordnet."""
    named = [(format or recognise(path), path) for path in paths]
    parts = [path for name, path in named if name == _WORDNET]
    alone = [(name, [path]) for name, path in named if name != _WORDNET]
    return [(_WORDNET, parts), *alone] if parts else alone


def read_inventory(
    path: Path,
    *,
    format: str | None = None,  # noqa: A002
    selection: Selection = EVERYTHING,
    notes: Counter[str] | None = None,
    progress: Progress = ignore_progress,
    along_with: Sequence[Path] = (),
) -> Iterator[EntryRecord]:
    """Stream the selected entries, and count in `notes` what is left out, by reason.

    `along_with` are the other files of the same wordnet.
    """
    name = format or recognise(path)
    if name not in READERS:
        message = _("There is no inventory format named %(name)s. Use one of: %(names)s.")
        raise PolysemeError(message % {"name": name, "names": ", ".join(READERS)})
    notes = Counter() if notes is None else notes
    before = notes.copy()
    found = False
    if along_with:
        entries = read_wordnet([path, *along_with], selection, notes, progress)
    else:
        entries = READERS[name](path, selection, notes, progress)
    for entry in checked(entries):
        if entry.lemma == EVERY_LEMMA and name != "table":
            notes[_("entries for the sign *, which stands for every lemma in a tagset")] += 1
            continue
        found = True
        yield entry
    if not found:
        raise FileError(path.name, _why_empty(notes - before))


def checked(entries: Iterable[EntryRecord]) -> Iterator[EntryRecord]:
    """Pass on entries that fit the limits and are all in one language."""
    language = ""
    for entry in entries:
        language = language or entry.language
        if entry.language not in ("", language):
            cause = _("it mixes languages (%(first)s, %(second)s); choose the one to import")
            names = {"first": language, "second": entry.language}
            raise FileError(entry.file, cause % names, entry.line)
        _check_lengths(entry)
        yield entry


def _check_lengths(entry: EntryRecord) -> None:
    if not entry.lemma:
        raise FileError(entry.file, _("an entry has no headword"), entry.line)
    texts = [(entry.lemma, limits.LEMMA_CHARACTERS), (entry.language, _LANGUAGE_CHARACTERS)]
    for sense in entry.senses:
        texts += [(sense.key, limits.KEY_CHARACTERS), (sense.number, limits.NUMBER_CHARACTERS)]
        texts += [(sense.gloss, limits.SENTENCE_CHARACTERS), (sense.synset, limits.KEY_CHARACTERS)]
        texts += [(text, limits.SENTENCE_CHARACTERS) for _title, text in sense.notes]
    for text, limit in texts:
        if len(text) > limit:
            cause = _("“%(start)s…” is longer than %(limit)d characters")
            raise FileError(entry.file, cause % {"start": text[:20], "limit": limit}, entry.line)


def _why_empty(notes: Counter[str]) -> str:
    if not notes:
        return _("it holds no entry with a sense")
    reasons = "; ".join(f"{reason} ({count})" for reason, count in notes.most_common())
    return _("nothing in it can be imported. Left out: %(reasons)s") % {"reasons": reasons}
