"""Sentences as the small encoders read them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from core.text import plain_words

ROOT = -1
FEATURES_A_WORD = 4
_STEM, _ENDING = 5, 3
_DIGIT = re.compile(r"\d")


class Word(NamedTuple):
    """`head` is the place of the word that governs it, or `ROOT`."""

    form: str
    start: int = 0
    end: int = 0
    head: int = ROOT
    relation: str = ""
    lemma: str = ""


Sentence = Sequence[Word]
Parser = Callable[[Sequence[str]], Iterable[Sentence]]


def split(text: str) -> list[Word]:
    return [Word(found[0], *found.span()) for found in plain_words(text)]


def spelling(form: str) -> str:
    return _DIGIT.sub("0", unicodedata.normalize("NFC", form).replace("’", "'").casefold())


def features(form: str) -> tuple[str, ...]:
    """A small corpus lacks most words, so each is also known by its two ends and its case."""
    word = spelling(form)
    case = "upper" if form[:1].isupper() else "lower" if form[:1].isalpha() else "sign"
    return f"={word}", f"<{word[:_STEM]}", f">{word[-_ENDING:]}", case


def depths(heads: Sequence[int]) -> list[int]:
    """How far each word is from its root. A cycle is cut where it is first met again."""
    found: dict[int, int] = {ROOT: -1}
    for first in range(len(heads)):
        word, path = first, dict[int, None]()
        while word not in found and word not in path:
            path[word], word = None, heads[word]
        for depth, step in enumerate(reversed(path), start=found.get(word, -1) + 1):
            found[step] = depth
    return [found[word] for word in range(len(heads))]


def only(sentence: Sentence, places: Iterable[int], heir: int = ROOT) -> list[Word]:
    """Keep these words. Those whose head goes pass to the word `heir`."""
    moved = {old: new for new, old in enumerate(places)} | {ROOT: ROOT}
    return [
        sentence[old]._replace(head=moved.get(sentence[old].head, moved[heir]))
        for old in moved
        if old != ROOT
    ]


def round_target(sentence: Sentence, start: int, end: int, reach: int) -> tuple[list[Word], int]:
    """Return the words within reach of a span, with one blank word in its stead, and its place."""
    inside = [n for n, word in enumerate(sentence) if word.start < end and word.end > start]
    if not inside:
        at = sum(word.end <= start for word in sentence)
        near = only(sentence, range(max(0, at - reach), min(len(sentence), at + reach)))
        at = min(at, reach)
        shifted = [word._replace(head=word.head + (word.head >= at)) for word in near]
        return [*shifted[:at], Word(""), *shifted[at:]], at
    first = max(0, inside[0] - reach)
    near = only(sentence, range(first, min(len(sentence), inside[-1] + reach + 1)))
    left, right = inside[0] - first, inside[-1] - first + 1
    top = min(range(left, right), key=depths([word.head for word in near]).__getitem__)
    near[top] = near[top]._replace(form="")
    return only(near, [*range(left), top, *range(right, len(near))], top), left
