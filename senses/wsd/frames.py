"""A verb's pronoun and preposition, as a sentence shows them and as an entry prescribes them.

They are read from the words round the target, so they need no parse and no stated language. The
lists are French, German and English; in another language, usages seem all to have the same frame.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from senses.wsd.targets import Target

_REACH = 80
_CLAUSE_END = re.compile(r"[,;:.!?()]")
_WORD = re.compile(r"[^\W\d_]+")

_FRENCH_ADVERBS = "pas plus point jamais guère bien déjà toujours alors ainsi aussi donc \\w+ment"
_FRENCH_BETWEEN = (
    "en y le la les l être étant été suis es est sommes êtes sont étai[st] étaient éti\\w+ ser\\w+"
    f" f[uû]t furent soi[st] soient il elle ils elles on t {_FRENCH_ADVERBS}"
)
# `me` and `nous` are reflexive only after their own subject.
_PRONOUN_BEFORE = re.compile(
    r"\b(?:se|s(?! ils?\b)|(?:je (?:ne )?me?|tu (?:ne )?te?)|(nous|vous) (?:ne )?\1)"
    rf"(?: (?:{'|'.join(_FRENCH_BETWEEN.split())}))*$"
)
_PRONOUN_AFTER = re.compile(r"(?:toi|\w+sel(?:f|ves))\b")
_PRONOUN_IN_CLAUSE = re.compile(r"\bsich\b")

_FORMS = (
    "à/au/aux de/d/du que/qu avec dans en sur sous par pour contre vers entre comme"
    " an/am in/im zu/zum/zur von/vom auf aus für gegen mit nach über um"
    " to of on for with from at into about as that up out off down"
)
_PREPOSITIONS = {form: word.split("/")[0] for word in _FORMS.split() for form in word.split("/")}
_NUMBERS = {word: number for number, word in enumerate(_PREPOSITIONS)}
_ADVERB = re.compile("|".join(_FRENCH_ADVERBS.split()))
# The word must be named, not used: "avec à", but not "avec de l'eau".
_CONSTRUCTION = re.compile(
    r"\b(?:avec|suivi de|préposition|with|followed by|mit)[\s«“„\"`'-]+"
    r"(\w+(?: (?:ou|or|oder) \w+)*)\s*(?:[»”“\"')\],:;]|$)"
)


class Frame(NamedTuple):
    """`preposition` is the one that follows the verb, or a particle or conjunction; else blank."""

    reflexive: bool
    preposition: str


@lru_cache(maxsize=4096)
def frame_of(target: Target) -> Frame:
    text, start, end = target.text, target.start, target.end
    before = _words(_CLAUSE_END.split(text[max(0, start - _REACH) : start])[-1])
    after = _words(_CLAUSE_END.split(text[end : end + _REACH])[0])
    reflexive = (
        _PRONOUN_BEFORE.search(before)
        or _PRONOUN_AFTER.match(after)
        or _PRONOUN_IN_CLAUSE.search(f"{before} {after}")
    )
    following = next((word for word in after.split() if not _ADVERB.fullmatch(word)), "")
    return Frame(bool(reflexive), _PREPOSITIONS.get(following, ""))


@lru_cache(maxsize=4096)
def frame_numbers(target: Target) -> tuple[int, int]:
    """Its frame, as numbers that are equal where the parts are."""
    reflexive, preposition = frame_of(target)
    return reflexive, _NUMBERS.get(preposition, -1)


def named_prepositions(texts: Iterable[str]) -> frozenset[str]:
    """Return those that a sense's gloss or tags say it is built with."""
    named = (
        word
        for text in texts
        for words in _CONSTRUCTION.findall(text.casefold())
        for word in words.split()
    )
    return frozenset(_PREPOSITIONS[word] for word in named if word in _PREPOSITIONS)


def _words(text: str) -> str:
    return " ".join(_WORD.findall(text.casefold()))
