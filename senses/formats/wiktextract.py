"""wiktextract's JSON Lines, as kaikki.org publishes them: one entry a line."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from core import limits
from core.errors import FileError
from core.files import read_lines
from core.lemmas import base_lemma
from core.pos import VERB, universal_pos
from core.progress import Progress
from core.text import normalise_lemma
from core.translation import gettext as _
from senses.formats.drafts import Draft, number_senses, only_pronominal, tidy
from senses.formats.editions import edition_naming
from senses.formats.headwords import entry_name, page_url
from senses.formats.records import EntryRecord
from senses.formats.related import share_out
from senses.formats.selection import Selection
from senses.formats.targets import TargetFinder

_Json = dict[str, Any]

_FRENCH_HEADINGS = ("Verbe", "Nom commun", "Nom propre", "Adjectif", "Adverbe", "Locution")
# The English edition writes a derived word as a "form of" another, just as it does an inflection.
_DERIVED = re.compile(
    "agent|augmentative|causative|diminutive|endearing|frequentative|(im)?perfective|iterative"
    "|noun-from-verb|reflexive"
)
_DERIVED_GLOSS = re.compile(r"(?i)((fe)?male equivalent|verbal noun|nominalization) of ")
_INFLECTED = re.compile(
    r"plural|singular|dual|\w+-person|accusative|dative|genitive|instrumental|locative|vocative"
    r"|definite|imperative|participle|past|present"
)
_CONSTRUCTION = re.compile(r"\b(with|followed by) |\+ ?\w")
_LABELS = re.compile(r"^\(([^()]*)\)|\[([^\[\]]*)\]")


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
    inflections = [_is_inflection(sense, pos) for sense in _list(record, "senses")]
    if "form-of" in _list(record, "tags") or (inflections and all(inflections)):
        notes[_("inflected forms")] += 1
        return False
    return True


def _entry(
    record: _Json, ranks: Counter[str], notes: Counter[str], file: str, line: int
) -> Iterator[EntryRecord]:
    headword, pos = tidy(record["word"]), universal_pos(record["pos"]) or ""
    language = tidy(record.get("lang_code") or "").lower()
    edition = _edition(record, language)
    lemma = base_lemma(headword, pos, language)
    finder = TargetFinder(
        lemma, language, (form.get("form", "") for form in _list(record, "forms"))
    )
    drafts, numbered = _outline(_list(record, "senses"), pos, finder, notes)
    for relation in ("synonyms", "hypernyms"):
        share_out(relation, _list(record, relation), drafts, numbered, notes)
    name = entry_name(edition, headword, pos)
    ranks[name] += 1
    tags = [*_list(record, "tags"), *_list(record, "raw_tags"), record.get("pos_title") or ""]
    pronominal = lemma != normalise_lemma(headword) or (pos == VERB and only_pronominal(tags))
    senses = number_senses(drafts, f"{name}__{ranks[name]}", pronominal=pronominal)
    if not senses:
        notes[_("entries without a definition")] += 1
        return
    if not (url := page_url(edition, headword)):
        notes[_("links to Wiktionary's pages, since the file does not tell its edition")] += 1
    yield EntryRecord(lemma, pos, senses, headword, language, url, file=file, line=line)


def _outline(
    senses: list[_Json], pos: str, finder: TargetFinder, notes: Counter[str]
) -> tuple[list[Draft], dict[str, Draft]]:
    """Rebuild the tree: a sub-sense repeats the glosses above it, which may have no record.

    Also returns the senses by their number on the page, in the editions that give it.
    """
    top: list[Draft] = []
    numbered: dict[str, Draft] = {}
    for sense in senses:
        glosses = _list(sense, "glosses")[: limits.SENSE_DEPTH]
        if not glosses or _is_inflection(sense, pos):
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
        if number := sense.get("sense_index"):
            numbered[str(number)] = level[-1]
    return top, numbered


def _fill(draft: Draft, sense: _Json, finder: TargetFinder, notes: Counter[str]) -> None:
    draft.tags += [tag for key in ("tags", "topics", "raw_tags") for tag in _list(sense, key)]
    draft.tags += _constructions(sense)
    draft.note = sense.get("note") or ""
    draft.synonyms += [link.get("word", "") for link in _list(sense, "synonyms")]
    draft.hypernyms += [link.get("word", "") for link in _list(sense, "hypernyms")]
    for example in _list(sense, "examples"):
        bold = [(int(start), int(end)) for start, end in _list(example, "bold_text_offsets")]
        draft.add_example(finder, example.get("text") or "", bold, example.get("ref") or "", notes)


def _constructions(sense: _Json) -> list[str]:
    """`with à ‘something’`, which the English edition keeps out of both glosses and tags."""
    labels = [
        part
        for raw in _list(sense, "raw_glosses")[-1:]
        for opening, bracketed in _LABELS.findall(raw)
        for part in (*opening.split(","), bracketed)
    ]
    labels += [info.get("expansion", "").strip("[]") for info in _list(sense, "info_templates")]
    return [label for label in labels if _CONSTRUCTION.search(label)]


def _edition(record: _Json, language: str) -> str:
    """A record does not name its edition, but its headings are in the edition's language."""
    if "head_templates" in record:
        return "en"
    if named := edition_naming(language, tidy(record.get("lang") or "")):
        return named
    return "fr" if record.get("pos_title", "").startswith(_FRENCH_HEADINGS) else ""


def _is_inflection(sense: _Json, pos: str | None) -> bool:
    tags = _list(sense, "tags")
    if not sense.get("form_of") and "form-of" not in tags:
        return False
    is_derived = (
        any(map(_DERIVED.fullmatch, tags))
        or (pos == "NOUN" and "gerund" in tags)
        or any(map(_DERIVED_GLOSS.match, _list(sense, "glosses")))
    )
    return not is_derived or any(map(_INFLECTED.fullmatch, tags))


def _list(record: _Json, key: str) -> list[Any]:
    value = record.get(key) or []
    if not isinstance(value, list):
        raise TypeError(key)
    return value
