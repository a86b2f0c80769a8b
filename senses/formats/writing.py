"""A lemma's entries in French Wiktionary's markup, as `wikitext` reads it."""

import re
from collections.abc import Iterator, Sequence

from core.languages import language_code
from senses.formats.drafts import marks_pronominal, tidy
from senses.formats.records import EntryRecord, ExampleRecord, SenseRecord
from senses.formats.wikitext import EDITION

_HEADINGS = {
    "VERB": "verbe",
    "AUX": "verbe",
    "NOUN": "nom",
    "PROPN": "nom propre",
    "ADJ": "adjectif",
    "ADV": "adverbe",
    "ADP": "préposition",
    "PRON": "pronom",
    "DET": "déterminant",
    "CCONJ": "conjonction de coordination",
    "SCONJ": "conjonction",
    "NUM": "numéral",
    "INTJ": "interjection",
    "PART": "particule",
}
# What a wiki acts on, such as ~~~~, __TOC__ or an address. A lone apostrophe is safe within a text.
_MARKUP = re.compile(r"[][{}<>|=&~_]|:(?=\S)|(?<![^'])'|'(?![^'])")


def as_wikitext(entries: Sequence[EntryRecord], credit: str = "") -> str:
    """Keys are not kept: a reader makes them anew from the senses' ranks."""
    language = _text(language_code(entries[0].language) or EDITION)
    lines = [f"== {{{{langue|{language}}}}} =="]
    lines += [f"<!-- {_text(credit)} -->"] if credit else []
    for entry in entries:
        lines += _entry(entry, language)
    return "\n".join(lines) + "\n"


def _entry(entry: EntryRecord, language: str) -> Iterator[str]:
    yield f"=== {{{{S|{_HEADINGS.get(entry.pos, 'symbole')}|{language}}}}} ==="
    yield f"'''{_text(entry.headword or entry.lemma)}'''"
    depths: dict[str, int] = {}
    for sense in entry.senses:
        depths[sense.key] = depths.get(sense.parent, 0) + 1
        marks = "#" * depths[sense.key]
        yield " ".join([marks, *_tags(sense, language), _text(sense.gloss)])
        yield from (f"{marks}* {_example(example, language)}" for example in sense.examples)
    # The lists can name a main sense only.
    main = [sense for sense in entry.senses if depths[sense.key] == 1]
    for relation, title in ("synonyms", "synonymes"), ("hypernyms", "hyperonymes"):
        words = [(word, n) for n, sense in enumerate(main, 1) for word in getattr(sense, relation)]
        yield from ["", f"==== {{{{S|{title}}}}} ===="] if words else ()
        yield from (f"* {{{{lien|{_text(word)}|{language}}}}} ({n})" for word, n in words)
    yield ""


def _tags(sense: SenseRecord, language: str) -> Iterator[str]:
    if sense.pronominal and not marks_pronominal(sense.tags):
        yield f"{{{{pronominal|{language}}}}}"
    yield from (f"{{{{term|{_text(tag)}}}}}" for tag in sense.tags)


def _example(example: ExampleRecord, language: str) -> str:
    text, start, end = example.text, example.start, example.end
    parts = [text] if start is None else [text[:start], text[start:end], text[end:]]
    marked = "'''".join(_escaped(re.sub(r"[ \t\r\n]+", " ", part)) for part in parts)
    source = f"|source={_text(example.source)}" if example.source else ""
    return f"{{{{exemple|lang={language}|{marked}{source}}}}}"


def _text(text: str) -> str:
    return _escaped(tidy(text))


def _escaped(text: str) -> str:
    return _MARKUP.sub(lambda found: f"&#{ord(found[0])};", text)
