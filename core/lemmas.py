"""The one rule that says when two spellings are one lemma.

Lemmas are stored as their files spell them, and meet through a `LemmaIndex`.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from core.languages import FRENCH, language_code, takes_french_rules
from core.pos import VERB
from core.text import fold, normalise_lemma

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
_AS_TYPED = str.maketrans({"_": " ", "œ": "oe", "‑": "-", "\xad": "", "\u200b": "", "\ufeff": ""})


class Word(NamedTuple):
    lemma: str
    pos: str


def base_lemma(headword: str, pos: str, language: str) -> str:
    """Return the lemma that a dictionary's entry is offered under: `agir` for `s’agir`."""
    lemma = normalise_lemma(headword)
    is_french_verb = pos == VERB and takes_french_rules(language_code(language))
    return _without_pronoun(lemma, FRENCH) if is_french_verb else lemma


def lemma_key(lemma: str, pos: str = VERB, language: str = "") -> str:
    """Return what is equal for all spellings of a lemma. `language` is a code."""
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
        self._words = {Word(*word) for word in words}
        self._language = language_code(language)

    def find(self, lemma: str, pos: str, particle: str = "") -> Word | None:
        """Return the word of this very spelling, or else the only one that the rule allows."""
        spellings = self._spellings(lemma, particle)
        return next(filter(None, (self._find(spelling, pos) for spelling in spellings)), None)

    def spelt(self, lemma: str, particle: str) -> str:
        """Return the lemma that a verb and its particle have when no word here is theirs."""
        return self._spellings(lemma, particle)[-1]

    def named(self, name: str) -> list[Word]:
        """Return the words that a person may mean by a lemma, of any part of speech."""
        return sorted(filter(None, (self.find(name, pos) for pos in self._tags)))

    def alike(self, lemma: str) -> list[Word]:
        """Return the words that differ by no more than accents, hyphens or part of speech."""
        return sorted(self._by_outline.get(self._outline(lemma), ()))

    def _spellings(self, lemma: str, particle: str) -> list[str]:
        if not particle:
            return [lemma]
        prefixed, spaced = with_prefix(lemma, particle), f"{lemma} {particle}"
        if prefixes_particles(self._language):
            return [prefixed]
        return [spaced, lemma] if self._language else [spaced, prefixed, lemma]

    def _find(self, lemma: str, pos: str) -> Word | None:
        if (word := Word(normalise_lemma(lemma), pos)) in self._words:
            return word
        found = self._by_key.get((lemma_key(lemma, pos, self._language), pos), [])
        return found[0] if len(found) == 1 else None

    def _outline(self, lemma: str) -> str:
        return re.sub(r"[\W_]", "", fold(lemma_key(lemma, VERB, self._language))) or lemma

    @cached_property
    def _tags(self) -> set[str]:
        return {word.pos for word in self._words}

    @cached_property
    def _by_key(self) -> dict[tuple[str, str], list[Word]]:
        by_key = defaultdict(list)
        for word in self._words:
            by_key[lemma_key(*word, self._language), word.pos].append(word)
        return by_key

    @cached_property
    def _by_outline(self) -> dict[str, list[Word]]:
        by_outline = defaultdict(list)
        for word in self._words:
            by_outline[self._outline(word.lemma)].append(word)
        return by_outline
