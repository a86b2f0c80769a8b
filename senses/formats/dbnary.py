"""DBnary's OntoLex dumps, in Turtle."""

import codecs
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pyoxigraph

from core.errors import FileError
from core.files import open_binary, peek
from core.languages import language_code
from core.lemmas import base_lemma
from core.progress import Progress
from core.text import normalise_lemma
from core.translation import gettext as _
from senses.formats.drafts import Draft, tidy
from senses.formats.headwords import page_url, read_heading
from senses.formats.records import EntryRecord, SenseRecord
from senses.formats.selection import Selection
from senses.formats.targets import TargetFinder

_PROPERTIES = {
    namespace + name: name
    for namespace, names in {
        "http://kaiko.getalp.org/dbnary#": "senseNumber partOfSpeech synonym hypernym",
        "http://purl.org/dc/terms/": "bibliographicCitation",
        "http://www.lexinfo.net/ontology/2.0/lexinfo#": "partOfSpeech",
        "http://www.w3.org/1999/02/22-rdf-syntax-ns#": "value",
        "http://www.w3.org/2000/01/rdf-schema#": "label",
        "http://www.w3.org/2004/02/skos/core#": "definition example",
        "http://www.w3.org/ns/lemon/ontolex#": "sense canonicalForm writtenRep",
    }.items()
    for name in names.split()
}
_LEADING_TAG = re.compile(r"\s*\(([^()]{1,60})\)")
_ROMAN = re.compile(r"(x{0,3})(ix|iv|v?i{0,3})")
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")

# A subject's values, each with its language tag, by property.
_Node = defaultdict[str, list[tuple[str, str]]]


class _Graph:
    """The useful triples, kept on disk: a dump is large, and may list its subjects in any order."""

    def __init__(self, database: sqlite3.Connection, triples: Iterator[tuple[str, ...]]) -> None:
        self._database = database
        database.execute("CREATE TABLE triple (subject, property, value, language)")
        database.executemany("INSERT INTO triple VALUES (?, ?, ?, ?)", triples)
        database.execute("CREATE INDEX by_subject ON triple (subject)")
        database.execute(
            "CREATE TABLE entry AS SELECT DISTINCT subject FROM triple WHERE property = 'sense'"
        )

    def entry_count(self) -> int:
        return int(self._database.execute("SELECT count(*) FROM entry").fetchone()[0])

    def entries(self) -> Iterator[str]:
        query = "SELECT subject FROM entry ORDER BY subject"
        return (subject for (subject,) in self._database.execute(query))

    def node(self, subject: str) -> _Node:
        node: _Node = defaultdict(list)
        query = "SELECT property, value, language FROM triple WHERE subject = ? ORDER BY rowid"
        for name, value, language in self._database.execute(query, (subject,)):
            node[name].append((value, language))
        return node

    def follow(self, node: _Node, name: str) -> list[_Node]:
        return [self.node(subject) for subject, _language in node[name]]


def read_dbnary(
    path: Path, selection: Selection, notes: Counter[str], progress: Progress
) -> Iterator[EntryRecord]:
    """Yield the entries of a dump, with DBnary's own keys and numbers."""
    # SQLite takes an empty name for a temporary file, which it deletes itself.
    with closing(sqlite3.connect("")) as database:
        # Parsing is the first half of the progress, and gathering entries the second.
        graph = _Graph(database, _triples(path, lambda done, total: progress(done, 2 * total)))
        total = graph.entry_count()
        for done, subject in enumerate(graph.entries(), start=1):
            yield from _entry(graph, graph.node(subject), selection, notes, path.name)
            progress(total + done, 2 * total)


def _triples(path: Path, progress: Progress) -> Iterator[tuple[str, ...]]:
    with open_binary(path, progress) as stream:
        if peek(path, len(codecs.BOM_UTF8)) == codecs.BOM_UTF8:
            stream.read(len(codecs.BOM_UTF8))
        # Lenient about IRIs and language tags, which come from page titles.
        quads: Any = pyoxigraph.parse(stream, pyoxigraph.RdfFormat.TURTLE, lenient=True)
        try:
            for quad in quads:
                if name := _PROPERTIES.get(quad.predicate.value):
                    term = quad.object
                    language = getattr(term, "language", None) or ""
                    yield quad.subject.value, name, getattr(term, "value", ""), language
        except (SyntaxError, MemoryError) as error:
            cause = _("this is not valid Turtle (%(detail)s)") % {"detail": error.args[0][:200]}
            raise FileError(path.name, cause, getattr(error, "lineno", None)) from None


def _entry(
    graph: _Graph, node: _Node, selection: Selection, notes: Counter[str], file: str
) -> Iterator[EntryRecord]:
    written = [rep for form in graph.follow(node, "canonicalForm") for rep in form["writtenRep"]]
    headword, language = next(iter(written + node["label"]), ("", ""))
    pos, says_pronominal = _part_of_speech(node)
    if not selection.admits(headword, pos, language, notes) or pos is None:
        return
    lemma = base_lemma(headword, pos, language)
    pronominal = says_pronominal or lemma != normalise_lemma(headword)
    drafts, edition = _drafts(graph, node, TargetFinder(lemma, language), language, notes)
    senses = tuple(_senses(drafts, pronominal, notes))
    if senses:
        url = page_url(edition, headword)
        yield EntryRecord(lemma, pos, senses, tidy(headword), language, url, file=file)
    else:
        notes[_("entries without a definition")] += 1


def _drafts(
    graph: _Graph, entry: _Node, finder: TargetFinder, language: str, notes: Counter[str]
) -> tuple[list[tuple[str, str, Draft]], str]:
    """Return each sense's number, key and content in order, and the language of the definitions."""
    drafts, edition = [], ""
    numbered = [_numbered(graph, subject) for subject, _language in dict.fromkeys(entry["sense"])]
    for number, key, node in sorted(numbered, key=lambda row: _levels(row[0])):
        definitions = [text for part in graph.follow(node, "definition") for text in part["value"]]
        gloss, edition = next(iter(definitions), ("", edition))
        draft = _draft(gloss)
        for example in graph.follow(node, "example"):
            source = " ".join(text for text, _language in example["bibliographicCitation"])
            draft.add_example(finder, _in_language(example["value"], language), (), source, notes)
        _add_relations(draft, [node, entry] if len(numbered) == 1 else [node])
        drafts.append((number, key, draft))
    return drafts, edition


def _senses(
    drafts: list[tuple[str, str, Draft]], pronominal: bool, notes: Counter[str]
) -> Iterator[SenseRecord]:
    headings = {_levels(number)[:-1] for number, _key, _content in drafts}
    # For each number: its draft, the key of the nearest sense, and whether that is pronominal.
    above: dict[tuple[str, ...], tuple[Draft, str, bool]] = {}
    for number, key, draft in drafts:
        levels = _levels(number)
        heading, parent, inherited = above.get(levels[:-1], (Draft(""), "", pronominal))
        if not heading.gloss:
            heading.hand_down(draft)
        sense = draft.record(key, number, parent=parent, pronominal=inherited)
        above[levels] = draft, key if sense.gloss else parent, sense.pronominal
        if sense.gloss:
            yield sense
        elif levels not in headings:
            notes[_("senses without a definition")] += 1


def _part_of_speech(node: _Node) -> tuple[str | None, bool]:
    """An entry may have LexInfo's name for it, and has the heading of its page."""
    names = [value.rpartition("#")[2] for value, _language in node["partOfSpeech"]]
    headings = [read_heading(name) for name in names]
    pos = "PROPN" if "properNoun" in names else next((pos for pos, _says in headings if pos), None)
    return pos, any(says_pronominal for _pos, says_pronominal in headings)


def _in_language(values: list[tuple[str, str]], language: str) -> str:
    """An example and its translations are values of one node, in no particular order."""
    own = (text for text, tag in values if language_code(tag) == language_code(language))
    return next(own, None) or next((text for text, tag in values if not tag or not language), "")


def _numbered(graph: _Graph, subject: str) -> tuple[str, str, _Node]:
    key, sense = tidy(_local_name(subject)), graph.node(subject)
    in_key = key.removeprefix("__ws_").partition("_")[0]
    return tidy(sense["senseNumber"][0][0]) if sense["senseNumber"] else in_key, key, sense


def _levels(number: str) -> tuple[str, ...]:
    """Split `1a`, `1.1` or `1.a.iv` into parts that sort in the dictionary's order."""
    parts = re.findall(r"\d+|[a-z]+", number)
    for place, part in enumerate(parts):
        if place > 1 and (roman := _ROMAN.fullmatch(part)):
            parts[place] = str(10 * len(roman[1]) + _ROMAN_UNITS.index(roman[2]))
    return tuple(part.zfill(6) for part in parts)


def _draft(definition: str) -> Draft:
    """DBnary leaves usage tags at the head of the definition, in brackets."""
    tags, start = [], 0
    while match := _LEADING_TAG.match(definition, start):
        tags.append(match[1])
        start = match.end()
    gloss = definition[start:]
    return Draft(gloss if gloss.strip(":.\xa0 \n") else "", tags)


def _add_relations(draft: Draft, nodes: list[_Node]) -> None:
    for node in nodes:
        draft.synonyms += [_page_title(page) for page, _language in node["synonym"]]
        draft.hypernyms += [_page_title(page) for page, _language in node["hypernym"]]


def _page_title(iri: str) -> str:
    return unquote(_local_name(iri)).replace("_", " ")


def _local_name(iri: str) -> str:
    return iri.rpartition("/")[2]
