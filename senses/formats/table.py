"""A table of one's own senses: one row a sense, and one more for each further example."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from core import limits
from core.errors import FileError
from core.faults import RowsError, check_each
from core.headers import Layout
from core.languages import language_code
from core.lemmas import EVERY_LEMMA, Word, base_lemma
from core.pos import written_pos
from core.progress import Progress
from core.table_words import having_pos, only_pos, row_word
from core.tables import Row, read_rows, read_table
from core.translation import gettext as _
from senses.formats.drafts import Draft, tidy
from senses.formats.keys import counter_stem
from senses.formats.records import EntryRecord
from senses.formats.selection import Selection
from senses.formats.targets import TargetFinder

LAYOUTS = (
    Layout(
        ("sense", "lemma", "gloss"),
        (
            *("pos", "example", "source", "tags", "number", "pronominal"),
            *("synset", "synonyms", "hypernyms"),
        ),
        names={
            "sense": "senseid sensekey identifiersense key cle id identifiant number numero",
            "lemma": "headword vedette",
            "gloss": "descriptionsense",
            "synset": "synsetid",
            "synonyms": "synonymes members",
            "hypernyms": "hyperonymes",
        },
    ),
)

_EXTRA_ANSWERS = ("OTHER_POS", "MISSING_SENSE")
_BARE_NUMBER = re.compile(r"\d{1,3}(?:[a-z]|\.\d+)?")
_NUMBER_IN_KEY = re.compile(rf"__ws_([0-9a-z.]+)_.*|({_BARE_NUMBER.pattern})")
_YES = ("yes", "oui", "true", "vrai", "1", "x")
_MARKED = re.compile(r"\*\*([^*]+)\*\*")
_PRONOMINAL_POS = re.compile(r"\bv(erbe?)?\.? ?(pr|r[eé]fl)", re.IGNORECASE)


@dataclass
class _Entry:
    line: int
    drafts: dict[str, Draft] = field(default_factory=dict)
    numbers: dict[str, str] = field(default_factory=dict)


def read_sense_table(
    path: Path, selection: Selection, notes: Counter[str], progress: Progress
) -> Iterator[EntryRecord]:
    """Gather rows into entries; the rows of a lemma need not follow each other."""
    entries: dict[Word, _Entry] = {}
    language = language_code(selection.language)
    default_pos = only_pos(selection.pos) or _pos_of_uses(path)

    def keep(row: Row) -> None:
        progress(0, 0)
        if row["sense"].upper() in _EXTRA_ANSWERS:
            notes[_("rows for OTHER_POS or MISSING_SENSE, which every lemma offers")] += 1
            return
        row.require("sense")
        word = row_word(row, default_pos)
        entry = entries.setdefault(word, _Entry(row.line))
        if word.lemma == EVERY_LEMMA and tidy(row["sense"]) not in entry.drafts:
            _name_label(row)
        draft = _draft(row, entry)
        _describe(draft, row)
        finder = TargetFinder(base_lemma(*word, language), language)
        mark = _MARKED.search(row["example"])
        bold = [(mark.start(), mark.start() + len(mark[1]))] if mark else []
        draft.add_example(finder, _MARKED.sub(r"\1", row["example"]), bold, row["source"], notes)

    rows = _filled_down(read_rows(path, LAYOUTS, selection.choices))
    check_each(keep, having_pos(rows, default_pos))
    restarting = _restarting_stems(entries)
    for done, (word, entry) in enumerate(entries.items(), start=1):
        if selection.admits(*word, language, notes):
            yield _record(path.name, word, language, entry, restarting)
        progress(done, len(entries))


def _filled_down(rows: Iterable[Row]) -> Iterator[Row]:
    """Read a table that names each lemma once, as merged cells do once they are saved as CSV.

    Where a lemma is written out for two senses in a row, an empty cell is a mistake.
    """
    above: Mapping[str, str] = {}
    repeats = False
    gaps: list[FileError] = []
    for row in rows:
        if above and row["lemma"] == above["lemma"]:
            repeats = repeats or row["sense"] not in ("", above["sense"])
        elif above and not row["lemma"] and not row.as_written("lemma"):
            gaps += [row.empty("lemma")] if len(gaps) <= limits.FAULTS_TOLD else []
            row.update({name: row[name] or above[name] for name in ("lemma", "pos")})
        if above and row["lemma"] == above["lemma"] and row["example"] and not row["gloss"]:
            row["sense"] = row["sense"] or above["sense"]
        yield (above := row)
    if repeats and gaps:
        raise RowsError(gaps)


def _pos_of_uses(path: Path) -> str:
    """DWUG tells a word's part of speech only in the table of uses beside that of its senses."""
    beside = [path.with_name(name) for name in ("uses.csv", "uses.tsv") if path.stem == "senses"]
    for uses in filter(Path.is_file, beside):
        with suppress(FileError):
            return only_pos(
                {written_pos(row["pos"]) or "" for _n, row in read_table(uses, ["pos"])}
            )
    return ""


def _name_label(row: Row) -> None:
    """A tagset's labels are known by their keys, which pages show for no other sense."""
    key = tidy(row["sense"])
    if not row["gloss"] or row["gloss"] == key:
        row["gloss"] = key
    elif not row["number"] and len(key) <= limits.NUMBER_CHARACTERS:
        row["number"] = key
    elif row["number"] != key and key not in row["tags"]:
        row["tags"] = f"{key},{row['tags']}"


def _draft(row: Row, entry: _Entry) -> Draft:
    key, gloss = tidy(row["sense"]), tidy(row["gloss"])
    if key not in entry.drafts:
        row.require("gloss")
        entry.drafts[key] = Draft(gloss)
        match = _NUMBER_IN_KEY.fullmatch(key)
        entry.numbers[key] = row["number"] or (match[1] or match[2] if match else "")
    elif gloss not in ("", entry.drafts[key].gloss):
        cause = _("the sense %(key)s already has another gloss; give each sense its own key")
        raise row.fault(cause % {"key": key})
    return entry.drafts[key]


def _describe(draft: Draft, row: Row) -> None:
    draft.tags += re.split("[,;]", row["tags"])
    draft.tags += ["pronominal"] if _PRONOMINAL_POS.match(row["pos"]) else []
    draft.pronominal |= row["pronominal"].lower() in _YES
    draft.synonyms += re.split("[,;]", row["synonyms"])
    draft.hypernyms += re.split("[,;]", row["hypernyms"])
    draft.synset = draft.synset or row["synset"]
    for title, text in row.others.items():
        known = draft.notes.get(title, "")
        if len(known) <= limits.SENTENCE_CHARACTERS and f"; {text}; " not in f"; {known}; ":
            draft.notes[title] = f"{known}; {text}" if known else text


def _restarting_stems(entries: Mapping[Word, _Entry]) -> set[str | None]:
    """The stems of keys that start again at each lemma, unlike those of a synset that is shared."""
    glosses = defaultdict(list)
    for entry in entries.values():
        for key, draft in entry.drafts.items():
            glosses[key].append(draft.gloss)
    repeated = {key: set(found) for key, found in glosses.items() if len(found) > 1}
    restarting = (key for key in repeated if len(repeated[key]) > 1 or _BARE_NUMBER.fullmatch(key))
    return set(map(counter_stem, restarting)) - {None}


def _record(
    file: str, word: Word, language: str, entry: _Entry, restarting: set[str | None]
) -> EntryRecord:
    """A key that starts again at each lemma needs the lemma to name one sense."""
    headword, pos = word
    lemma = base_lemma(headword, pos, language)
    senses = []
    for rank, (name, draft) in enumerate(entry.drafts.items(), start=1):
        key = (
            f"{headword.replace(' ', '_')}.{pos}.{name}"
            if counter_stem(name) in restarting
            else name
        )
        number = entry.numbers[name] or str(rank)
        senses.append(draft.record(key, number, parent="", pronominal=lemma != headword))
    return EntryRecord(lemma, pos, tuple(senses), headword, language, file=file, line=entry.line)
