"""A table of one's own senses: one row a sense, and one more for each further example."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from core.errors import FileError
from core.lemmas import base_lemma
from core.pos import UD_TAGS, universal_pos
from core.progress import Progress
from core.tables import read_table
from core.text import normalise_lemma
from core.translation import gettext as _
from senses.formats.drafts import Draft, tidy
from senses.formats.records import EntryRecord
from senses.formats.selection import Selection
from senses.formats.targets import TargetFinder

_REQUIRED = ("sense", "lemma", "pos", "gloss")
_OPTIONAL = ("example", "source", "tags", "number")
_EXTRA_ANSWERS = ("OTHER_POS", "MISSING_SENSE")
_BARE_NUMBER = re.compile(r"\d{1,3}(?:[a-z]|\.\d+)?")
_NUMBER_IN_KEY = re.compile(rf"__ws_([0-9a-z.]+)_.*|({_BARE_NUMBER.pattern})")
_MARKED = re.compile(r"\*\*([^*]+)\*\*")


@dataclass
class _Entry:
    line: int
    drafts: dict[str, Draft] = field(default_factory=dict)
    numbers: dict[str, str] = field(default_factory=dict)


def read_sense_table(
    path: Path, selection: Selection, notes: Counter[str], progress: Progress
) -> Iterator[EntryRecord]:
    """Gather rows into entries; the rows of a lemma need not follow each other."""
    entries: dict[tuple[str, str], _Entry] = {}
    for line, row in read_table(path, _REQUIRED, _OPTIONAL):
        progress(0, 0)
        if row["sense"] in _EXTRA_ANSWERS:
            notes[_("rows for OTHER_POS or MISSING_SENSE, which every lemma offers")] += 1
            continue
        pos = _check(path.name, line, row)
        headword = normalise_lemma(row["lemma"])
        entry = entries.setdefault((headword, pos), _Entry(line))
        draft = _draft(path.name, line, row, entry)
        draft.tags += re.split("[,;]", row["tags"])
        finder = TargetFinder(base_lemma(headword, pos, selection.language), selection.language)
        mark = _MARKED.search(row["example"])
        bold = [(mark.start(), mark.start() + len(mark[1]))] if mark else []
        draft.add_example(finder, _MARKED.sub(r"\1", row["example"]), bold, row["source"], notes)
    uses = Counter(key for entry in entries.values() for key in entry.drafts)
    restarts = any(count > 1 and _BARE_NUMBER.fullmatch(key) for key, count in uses.items())
    for done, ((headword, pos), entry) in enumerate(entries.items(), start=1):
        if selection.admits(headword, pos, selection.language, notes):
            yield _record(path.name, headword, pos, selection.language, entry, restarts)
        progress(done, len(entries))


def _check(file: str, line: int, row: dict[str, str]) -> str:
    for column in ("sense", "lemma", "pos"):
        if not row[column]:
            raise FileError(file, _("the cell under “%(name)s” is empty") % {"name": column}, line)
    pos = universal_pos(row["pos"].rstrip("."))
    if pos is None:
        cause = _("“%(pos)s” is not a part of speech; use one of %(tags)s")
        raise FileError(file, cause % {"pos": row["pos"][:40], "tags": ", ".join(UD_TAGS)}, line)
    return pos


def _draft(file: str, line: int, row: dict[str, str], entry: _Entry) -> Draft:
    key, gloss = tidy(row["sense"]), tidy(row["gloss"])
    if key not in entry.drafts:
        if not gloss:
            raise FileError(file, _("the cell under “%(name)s” is empty") % {"name": "gloss"}, line)
        entry.drafts[key] = Draft(gloss)
        match = _NUMBER_IN_KEY.fullmatch(key)
        entry.numbers[key] = row["number"] or (match[1] or match[2] if match else "")
    elif gloss not in ("", entry.drafts[key].gloss):
        cause = _("the sense %(key)s already has another gloss; give each sense its own key")
        raise FileError(file, cause % {"key": key}, line)
    return entry.drafts[key]


def _record(
    file: str, headword: str, pos: str, language: str, entry: _Entry, restarts: bool
) -> EntryRecord:
    """Where the table restarts at 1 for each lemma, its numbers need the lemma to become keys."""
    lemma = base_lemma(headword, pos, language)
    senses = []
    for rank, (name, draft) in enumerate(entry.drafts.items(), start=1):
        qualified = f"{headword.replace(' ', '_')}.{pos}.{name}"
        key = qualified if restarts and _BARE_NUMBER.fullmatch(name) else name
        number = entry.numbers[name] or str(rank)
        senses.append(draft.record(key, number, parent="", pronominal=lemma != headword))
    return EntryRecord(lemma, pos, tuple(senses), headword, language, file=file, line=entry.line)
