"""Automatic tags: in a table, in a key file beside its XML, or as `Sense=` in CoNLL-U."""

import math
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from core.errors import FileError
from core.faults import check_each
from core.headers import Layout
from core.pos import UD_TAGS
from core.progress import Progress, ignore_progress
from core.tables import Row, read_rows
from core.text import composed
from core.translation import gettext as _
from corpora.formats import conllu, raganato, table
from corpora.formats.checks import check_sentence
from corpora.formats.reading import read_corpus, recognise
from corpora.formats.records import OccurrenceRecord, SentenceRecord
from corpora.formats.tokens import find_occurrences

# In order of preference, since a tagger's table may carry a gold column too.
_TAG_COLUMNS = ("predicted_sense", "tag", "sense", "label")
_TAGGED = Layout(["occurrence"], [*_TAG_COLUMNS, "confidence"], {"occurrence": "id"})


class TagRecord(NamedTuple):
    """The sense that a tagger gave, its confidence from 0 to 1, and where it is written."""

    sense: str
    confidence: float | None
    file: str
    line: int


class TaggedSentence(NamedTuple):
    sentence: SentenceRecord
    tags: list[tuple[OccurrenceRecord, TagRecord]]


def read_tags(
    path: Path,
    key_path: Path | None = None,
    *,
    notes: Counter[str],
    progress: Progress = ignore_progress,
) -> Iterator[TaggedSentence]:
    """Yield every sentence with its tagged targets. XML needs `key_path`."""
    name = recognise(path)
    if name == conllu.NAME:
        for sentence in read_corpus(path, pos=(), notes=notes, progress=progress):
            yield _with_misc_tags(sentence, notes)
        return
    if name == table.NAME:
        tags = _table_tags(path, progress)
    elif name == raganato.NAME and key_path:
        tags = dict(_key_tags(key_path, notes))
    elif name == raganato.NAME:
        raise FileError(path.name, _("its tags are in a key file; give the two files together"))
    else:
        cause = _("tags come in a table, in CoNLL-U, or in XML with a key file")
        raise FileError(path.name, cause)
    yield from _matched(read_corpus(path, notes=notes, progress=progress), tags, notes)


def _matched(
    sentences: Iterator[SentenceRecord], tags: dict[str, TagRecord], notes: Counter[str]
) -> Iterator[TaggedSentence]:
    for sentence in sentences:
        found = [(o, tags.pop(o.key)) for o in sentence.occurrences if o.key in tags]
        if untagged := len(sentence.occurrences) - len(found):
            notes[_("Occurrences left out because they have no tag")] += untagged
        yield TaggedSentence(sentence, found)
    for key, tag in tags.items():
        cause = _("no <instance> in the XML has the id “%(id)s”") % {"id": key[:80]}
        raise FileError(tag.file, cause, tag.line)


def _key_tags(path: Path, notes: Counter[str]) -> Iterator[tuple[str, TagRecord]]:
    for line, instance, senses in raganato.read_key_lines(path):
        yield instance, TagRecord(_first(senses, notes), None, path.name, line)


def _table_tags(path: Path, progress: Progress) -> dict[str, TagRecord]:
    by_column: dict[str, dict[str, TagRecord]] = {column: {} for column in _TAG_COLUMNS}

    def keep(row: Row) -> None:
        progress(row.line, 0)
        confidence = read_confidence(row["confidence"], path.name, row.line)
        for column in filter(row.get, _TAG_COLUMNS):
            sense = sys.intern(composed(row[column]))
            by_column[column][composed(row["occurrence"])] = TagRecord(
                sense, confidence, path.name, row.line
            )

    check_each(keep, read_rows(path, [_TAGGED]))
    if tags := next(filter(None, by_column.values()), None):
        return tags
    cause = _("no row has a tag; put the senses' keys in a column named one of %(names)s")
    raise FileError(path.name, cause % {"names": ", ".join(_TAG_COLUMNS)})


def _with_misc_tags(sentence: SentenceRecord, notes: Counter[str]) -> TaggedSentence:
    tags: dict[int | None, TagRecord] = {
        index: TagRecord(_first(senses, notes), confidence, sentence.file, line)
        for index, senses, confidence, line in misc_senses(sentence)
    }
    words = find_occurrences(sentence, UD_TAGS) if tags else ()
    found = [(word, tags[word.token]) for word in words if word.token in tags]
    if lost := len(tags) - len(found):
        notes[_("Tags left out because their word has no lemma or part of speech")] += lost
    targets = tuple(word for word, _tag in found)
    return TaggedSentence(check_sentence(replace(sentence, occurrences=targets)), found)


def misc_senses(
    sentence: SentenceRecord,
) -> Iterator[tuple[int, tuple[str, ...], float | None, int]]:
    """Yield each tagged word's index, senses, confidence and line."""
    if "sense=" not in sentence.source.lower():
        return
    for line, text in enumerate(sentence.source.split("\n"), sentence.line or 1):
        number, misc = text.partition("\t")[0], _attributes(text.rpartition("\t")[2])
        if number.isdecimal() and misc.get("sense", "_") not in ("", "_"):
            senses = tuple(map(unquote, misc["sense"].split(",")))
            # A decimal comma is no list here, so the value is read whole.
            confidence = read_confidence(misc.get("confidence", ""), sentence.file, line)
            yield int(number) - 1, senses, confidence, line


def _attributes(misc: str) -> Mapping[str, str]:
    pairs = (part.partition("=") for part in misc.split("|"))
    return {name.strip().lower(): value.strip() for name, _equals, value in pairs}


def _first(senses: tuple[str, ...], notes: Counter[str]) -> str:
    if len(senses) > 1:
        notes[_("Tags that name several senses, of which the first is kept")] += 1
    return sys.intern(senses[0])


def read_confidence(text: str, file: str, line: int) -> float | None:
    if not text:
        return None
    try:
        value = float(text.removesuffix("%").replace(",", ".")) / (100 if "%" in text else 1)
    except ValueError:
        value = math.nan
    if not 0 <= value <= 1:
        cause = _("a confidence is a number from 0 to 1, or has a percent sign; not “%(value)s”")
        raise FileError(file, cause % {"value": text[:40]}, line)
    return value
