"""wiktextract's JSON Lines, as kaikki.org publishes them: one entry a line."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from core import limits
from core.errors import FileError
from core.files import read_lines
from core.lemmas import base_lemma
from core.pos import universal_pos
from core.progress import Progress
from core.text import normalise_lemma
from core.translation import gettext as _
from senses.formats.drafts import Draft, marks_pronominal, number_senses, tidy
from senses.formats.headwords import entry_name, page_url
from senses.formats.records import EntryRecord
from senses.formats.selection import Selection
from senses.formats.targets import TargetFinder

_Json = dict[str, Any]

# A record does not name its edition, but its headings are in the edition's language.
_EDITIONS = {"Français": "fr", "Anglais": "fr", "French": "en", "English": "en"}
_FRENCH_HEADINGS = ("Verbe", "Nom commun", "Nom propre", "Adjectif", "Adverbe", "Locution")


def read_wiktextract(
    path: Path, selection: Selection, notes: Counter[str], progress: Progress
) -> Iterator[EntryRecord]:
    """Stream the entries of a dump."""
    ranks: Counter[str] = Counter()
    for number, line in read_lines(path, progress):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            cause = _("this line is not valid JSON; a dump has one whole entry on each line")
            raise FileError(path.name, cause, number) from None
        try:
            if _is_wanted(record, selection, notes):
                yield from _entry(record, ranks, notes, path.name, number)
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
            cause = _(
                "this is not a wiktextract entry, which has a word, a pos, "
                "and a list of senses with their glosses"
            )
            raise FileError(path.name, cause, number) from error


def _is_wanted(record: _Json, selection: Selection, notes: Counter[str]) -> bool:
    if "redirect" in record or record.get("pos") in ("hard-redirect", "soft-redirect"):
        notes[_("redirections")] += 1
        return False
    pos = universal_pos(record["pos"])
    if not selection.admits(record["word"], pos, record.get("lang_code") or "", notes):
        return False
    senses = _list(record, "senses")
    if "form-of" in _list(record, "tags") or (senses and all(map(_is_inflection, senses))):
        notes[_("inflected forms")] += 1
        return False
    return True


def _entry(
    record: _Json, ranks: Counter[str], notes: Counter[str], file: str, line: int
) -> Iterator[EntryRecord]:
    headword, pos = tidy(record["word"]), universal_pos(record["pos"]) or ""
    language, edition = tidy(record.get("lang_code") or ""), _edition(record)
    lemma = base_lemma(headword, pos, language)
    finder = TargetFinder(
        lemma, language, (form.get("form", "") for form in _list(record, "forms"))
    )
    drafts = _outline(_list(record, "senses"), finder, notes)
    _share_out_relations(record, drafts)
    name = entry_name(edition, headword, pos)
    ranks[name] += 1
    pronominal = lemma != normalise_lemma(headword) or _is_only_pronominal(record)
    senses = number_senses(drafts, f"{name}__{ranks[name]}", pronominal=pronominal)
    if not senses:
        notes[_("entries without a definition")] += 1
        return
    url = page_url(edition, headword)
    yield EntryRecord(lemma, pos, senses, headword, language, url, file=file, line=line)


def _outline(senses: list[_Json], finder: TargetFinder, notes: Counter[str]) -> list[Draft]:
    """Rebuild the tree: a sub-sense repeats the glosses above it, which may have no record."""
    top: list[Draft] = []
    for sense in senses:
        glosses = _list(sense, "glosses")[: limits.SENSE_DEPTH]
        if not glosses or _is_inflection(sense):
            notes[_("inflected forms") if glosses else _("senses without a definition")] += 1
            top.append(Draft(""))
            continue
        level = top
        for heading in glosses[:-1]:
            if not level or level[-1].gloss != heading:
                level.append(Draft(heading))
            level = level[-1].children
        if not (level and level[-1].children and level[-1].gloss == glosses[-1]):
            level.append(Draft(glosses[-1]))
        _fill(level[-1], sense, finder, notes)
    return top


def _fill(draft: Draft, sense: _Json, finder: TargetFinder, notes: Counter[str]) -> None:
    draft.tags += [tag for key in ("tags", "topics", "raw_tags") for tag in _list(sense, key)]
    draft.synonyms += [link.get("word", "") for link in _list(sense, "synonyms")]
    draft.hypernyms += [link.get("word", "") for link in _list(sense, "hypernyms")]
    for example in _list(sense, "examples"):
        bold = [(int(start), int(end)) for start, end in _list(example, "bold_text_offsets")]
        draft.add_example(finder, example.get("text") or "", bold, example.get("ref") or "", notes)


def _share_out_relations(record: _Json, drafts: list[Draft]) -> None:
    """Give the entry's synonyms and hypernyms to the sense they name, or to the only one."""
    for relation in ("synonyms", "hypernyms"):
        for link in _list(record, relation):
            index = str(link.get("sense_index", "1" if len(drafts) == 1 else ""))
            if index.isdecimal() and 0 < int(index) <= len(drafts):
                getattr(drafts[int(index) - 1], relation).append(link.get("word", ""))


def _edition(record: _Json) -> str:
    if "head_templates" in record:
        return "en"
    if record.get("pos_title", "").startswith(_FRENCH_HEADINGS):
        return "fr"
    return _EDITIONS.get(record.get("lang", ""), "")


def _is_inflection(sense: _Json) -> bool:
    return bool(sense.get("form_of")) or "form-of" in _list(sense, "tags")


def _is_only_pronominal(record: _Json) -> bool:
    tags = _list(record, "tags")
    return marks_pronominal(tags) and not {"transitive", "intransitive"}.intersection(tags)


def _list(record: _Json, key: str) -> list[Any]:
    value = record.get(key) or []
    if not isinstance(value, list):
        raise TypeError(key)
    return value
