"""The one rule that says when two spellings are one lemma.

Lemmas are stored as their files spell them, and meet through a `LemmaIndex`.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from core.languages import FRENCH, language_code, takes_french_rules
from core.pos import VERB
from core.text import fold, normalise_lemma

T = TypeVar("T")

# The lemma of a tagset, whose senses are those of every lemma of its part of speech.
EVERY_LEMMA = "*"

# Each gives the bare verb. One word must stand with the pronoun: `se rendre compte` is a phrase.
_PRONOMINAL = {
    FRENCH: re.compile(r"(?:se |s' ?(?:en |y )?)(\S+)|(\S+) ?(?:\((?:se|s'|s'en)\)|, s[e'])", re.I),
    "de": re.compile(r"(?:sich|\(sich\)) (\S+)|(\S+?),? (?:sich|\(sich\))", re.I),
    "nl": re.compile(r"zich (\S+)", re.I),
    "es": re.compile(r"(\S*[aeií]r)(?:se|\(se\))", re.I),
    "pt": re.compile(r"(\S+r)-se", re.I),
}
# These write a verb's particle before it, in one word: `stattfinden`.
_PREFIXING = frozenset({"af", "de", "hu", "nl"})
# How dictionaries and treebanks mark the joint: `statt|finden`, `statt#finden`, `op_bellen`.
_JOINT = re.compile(r"(?<=\w)[|#+·](?=\w)")
# The last three are invisible, and come with text that is pasted.
_AS_TYPED = str.maketrans({"_": " ", "‑": "-", "\xad": "", "\u200b": "", "\ufeff": ""})
_NOT_LETTERS = re.compile(r"[\W_]")
_RESPELT = re.compile("ʼ|rse$")


class Word(NamedTuple):
    lemma: str
    pos: str


class ByWord(dict[tuple[str, str], list[T]]):
    """An inventory's rows by lemma and part of speech. A word with none has its tagset's."""

    @classmethod
    def of(cls, rows: Iterable[Sequence[Any]]) -> "ByWord[Any]":
        """Each row is a lemma, its part of speech, and the values to keep."""
        found: ByWord[Any] = ByWord()
        for lemma, pos, *values in rows:
            found.setdefault((lemma, pos), []).append(values)
        return found

    def __missing__(self, word: tuple[str, str]) -> list[T]:
        return self.get((EVERY_LEMMA, word[1]), [])


def base_lemma(headword: str, pos: str, language: str) -> str:
    """Return the lemma that a dictionary's entry is offered under: `agir` for `s’agir`."""
    lemma = normalise_lemma(headword)
    is_french_verb = pos == VERB and takes_french_rules(language_code(language))
    return _without_pronoun(lemma, FRENCH) if is_french_verb else lemma


def lemma_key(lemma: str, pos: str = VERB, language: str = "") -> str:
    """Return what is equal for all spellings of a lemma. `language` is a code."""
    # Most lemmas are their own key, and a dictionary has a million.
    if lemma.isalpha() and lemma.islower() and not _RESPELT.search(lemma):
        return lemma
    # Not `casefold`, which would make one word of `Maße` and `Masse`.
    key = normalise_lemma(lemma.lower().translate(_AS_TYPED)).replace("' ", "'")
    if pos != VERB:
        return key
    key = _JOINT.sub("", _without_pronoun(key, language or FRENCH))
    return key.replace(" ", "") if language in _PREFIXING else key


def prefixes_particles(language: str) -> bool:
    return language in _PREFIXING


def with_prefix(verb: str, particle: str) -> str:
    """Return `stattfinden` for `finden` and `statt`. Some treebanks have joined them already."""
    return verb if verb.lower().startswith(particle) else particle + verb


def _without_pronoun(lemma: str, language: str) -> str:
    match = language in _PRONOMINAL and _PRONOMINAL[language].fullmatch(lemma)
    return match[match.lastindex or 0] if match else lemma


class LemmaIndex:
    """The words of an inventory or a campaign, by any of their spellings."""

    def __init__(self, words: Iterable[tuple[str, str]], language: str = "") -> None:
        self._words = set(map(Word._make, words))
        self.language = language_code(language)
        self._in_others: dict[str, LemmaIndex] = {}

    def __iter__(self) -> Iterator[Word]:
        return iter(self._words)

    def in_language(self, language: str) -> "LemmaIndex":
        """Return the index under the rules of a corpus's language, if the corpus states one."""
        code = language_code(language)
        if code in ("", self.language):
            return self
        if code not in self._in_others:
            self._in_others[code] = LemmaIndex(self._words, code)
        return self._in_others[code]

    def key(self, lemma: str, pos: str) -> str:
        return lemma_key(lemma, pos, self.language)

    def find(self, lemma: str, pos: str, particle: str = "") -> Word | None:
        """Return the word of this very spelling, or else the only one that the rule allows."""
        spellings = self._spellings(lemma, particle)
        return next(filter(None, (self._find(spelling, pos) for spelling in spellings)), None)

    def filed(self, lemma: str, pos: str, particle: str = "") -> Word:
        """The same, but a lemma that is none of the words is a word of its own."""
        return self.find(lemma, pos, particle) or Word(self._spellings(lemma, particle)[-1], pos)

    def alike(self, lemma: str, pos: str) -> list[Word]:
        """Return the other words that the lemma might be.

        Accents, hyphens and the part of speech count only if it is none of the words.
        """
        if (lemma, pos) in self._words:
            found = self._by_key[self.key(lemma, pos), pos]
        else:
            found = self._by_outline.get(self._outline(lemma), [])
        return sorted(word for word in found if word != (lemma, pos))

    def _spellings(self, lemma: str, particle: str) -> list[str]:
        if not particle:
            return [lemma]
        prefixed, spaced = with_prefix(lemma, particle), f"{lemma} {particle}"
        if prefixes_particles(self.language):
            return [prefixed]
        return [spaced, lemma] if self.language else [spaced, prefixed, lemma]

    def _find(self, lemma: str, pos: str) -> Word | None:
        if (word := Word(normalise_lemma(lemma), pos)) in self._words:
            return word
        found = self._by_key.get((self.key(lemma, pos), pos), [])
        return found[0] if len(found) == 1 else None

    def _outline(self, lemma: str) -> str:
        return _NOT_LETTERS.sub("", fold(self.key(lemma, VERB))) or lemma

    @cached_property
    def _by_key(self) -> dict[tuple[str, str], list[Word]]:
        by_key = defaultdict(list)
        for word in self._words:
            by_key[self.key(*word), word.pos].append(word)
        return by_key

    @cached_property
    def _by_outline(self) -> dict[str, list[Word]]:
        by_outline = defaultdict(list)
        for word in self._words:
            by_outline[self._outline(word.lemma)].append(word)
        return by_outline
