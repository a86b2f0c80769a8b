"""Finding an inventory's expressions in a sentence, inflected and with gaps.

Each word of an expression must be a token's lemma or its form. The tokens then stand side by side,
or hang together in the parse.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from core import limits
from core.languages import language_code
from core.lemmas import Word, lemma_key
from core.pos import VERB, universal_pos
from corpora.formats.expressions import head_of, tags_of
from corpora.formats.records import Token

_ELISION = re.compile(r"\b([cdjlmnst]'|\w*qu')(?=\w)")
# How dictionaries write what agrees with the subject: `make up one's mind`, `se rendre compte`.
_STANDS_FOR = {
    "Poss=Yes": ("one's", "son", "sa", "ses"),
    "Reflex=Yes": ("oneself", "se", "s'", "sich", "zich"),
}
_NOUN = "NOUN"
# These join words that make no phrase, or say that there is no parse.
_LOOSE = frozenset({"dep", "parataxis"})
_KEEP_THEIR_SIDE = frozenset({"nsubj", "case", "mark"})


class Match(NamedTuple):
    word: Word
    tokens: tuple[int, ...]


def words_of(word: Word, language: str) -> tuple[str, ...]:
    """An expression's words. There are none for one word, be it a verb with its pronoun."""
    if not has_several_words(word.lemma):
        return ()
    words = parts_of(word.lemma)
    is_one = lemma_key(word.lemma, word.pos, language) in words
    return () if is_one or not 1 < len(words) <= limits.EXPRESSION_WORDS else words


def has_several_words(lemma: str) -> bool:
    return " " in lemma or "_" in lemma


def parts_of(text: str) -> tuple[str, ...]:
    return tuple(_ELISION.sub(r"\1 ", lemma_key(text, "")).split())


def token_keys(text: str, tokens: Sequence[Token]) -> list[set[str]]:
    """The words that each token may stand for. A contraction's first also has it as written."""
    keys = []
    for index, token in enumerate(tokens):
        spellings = [token.form, token.lemma]
        if not index or tokens[index - 1].start != token.start:
            spellings.append(text[token.start : token.end])
        own = {lemma_key(spelling, "") for spelling in spellings}
        for feature, words in _STANDS_FOR.items():
            own.update(words if feature in token.features else ())
        keys.append(own)
    return keys


class Finder:
    """Holds each expression under its rarest word, so that a sentence tries only a few."""

    def __init__(self, words: Iterable[Word], language: str = "") -> None:
        code = language_code(language)
        self.expressions = {word: parts for word in words if (parts := words_of(word, code))}
        uses = Counter(part for parts in self.expressions.values() for part in parts)
        self._by_anchor: dict[str, list[Word]] = defaultdict(list)
        for word, parts in sorted(self.expressions.items()):
            self._by_anchor[min(parts, key=lambda part: (uses[part], -len(part)))].append(word)

    def find(self, text: str, tokens: Sequence[Token]) -> list[Match]:
        """Where several expressions fit the same tokens, the nearest to their forms is kept."""
        sentence = _Sentence(text, tokens)
        found: dict[tuple[tuple[int, ...], str], tuple[int, Word]] = {}
        for anchor in sentence.places.keys() & self._by_anchor.keys():
            for word in self._by_anchor[anchor]:
                parts = self.expressions[word]
                if all(part in sentence.places for part in parts):
                    for placed in sentence.placings(parts, anchor, word.pos):
                        name = sentence.whole(placed, parts), word.pos
                        rival = sentence.inflections(placed, parts), word
                        found[name] = min(rival, found.get(name, rival))
        return [Match(word, own) for (own, _pos), (_far, word) in sorted(found.items())]

    def around(self, text: str, tokens: Sequence[Token], target: Sequence[int]) -> list[Match]:
        """For a person to choose from: also those whose words are merely near the target's.

        Those that `find` gives come first. Then words in order go before others, and near ones
        before far ones.
        """
        sentence = _Sentence(text, tokens)
        found = [match for match in self.find(text, tokens) if set(match.tokens) & set(target)]
        sure = {match.word for match in found}
        ranks = dict.fromkeys(found, 0)
        for word, parts in self.expressions.items():
            if word not in sure and (placed := sentence.nearest(parts, target)):
                ranks[Match(word, sentence.whole(placed, parts))] = 1 + (placed != sorted(placed))

        def order(match: Match) -> tuple[int, int, int, Word]:
            size = len(match.tokens)
            return ranks[match], match.tokens[-1] - match.tokens[0] - size, -size, match.word

        return sorted(ranks, key=order)


class _Sentence:
    """A placing gives, for each word of an expression in turn, the index of its token."""

    def __init__(self, text: str, tokens: Sequence[Token]) -> None:
        self._text, self._keys = text, token_keys(text, tokens)
        self._tokens = [t._replace(pos=universal_pos(t.pos) or t.pos) for t in tokens]
        self.places: dict[str, list[int]] = defaultdict(list)
        for index, keys in enumerate(self._keys):
            for key in keys:
                self.places[key].append(index)
        self._links: dict[int, list[int]] = defaultdict(list)
        for index, token in enumerate(tokens):
            if token.head is not None and token.relation not in _LOOSE:
                for head in self._governors(token, token.head):
                    self._links[index].append(head)
                    self._links[head].append(index)

    def _governors(self, token: Token, head: int) -> list[int]:
        """A noun that is joined to another has the same governor: `faire une pause et un tour`."""
        if token.relation != "conj":
            return [head]
        above = self._tokens[head].head
        return [above] if above is not None and token.pos == _NOUN else []

    def placings(self, parts: Sequence[str], anchor: str, pos: str) -> Iterator[list[int]]:
        at = parts.index(anchor)
        for index in self.places[anchor]:
            placed = self._side_by_side(parts, at, index)
            if not placed and pos in (VERB, _NOUN):
                placed = self._connected(parts, at, index)
            if placed and self._is_plausible(placed, pos):
                yield placed

    def nearest(self, parts: Sequence[str], target: Sequence[int]) -> list[int] | None:
        placed: list[int] = []
        for part in parts:
            free = [n for n in self.places.get(part, ()) if n not in placed]
            if not free:
                return None
            # As far before the last word as after it, the one after it is meant.
            last = placed[-1] if placed else target[0]
            placed.append(min(free, key=lambda n: (n not in target, abs(n - last - 0.5))))
        return placed if set(placed) & set(target) else None

    def whole(self, placed: Sequence[int], parts: Sequence[str]) -> tuple[int, ...]:
        """The tokens in order, with the rest of a contraction that the expression spells out."""
        own = set(placed)
        for index, part in zip(placed, parts, strict=True):
            token = self._tokens[index]
            if self._text[token.start : token.end].lower() == part:
                own.update(range(index, self._after(index)))
        return tuple(sorted(own))

    def inflections(self, placed: Sequence[int], parts: Sequence[str]) -> int:
        return sum(self._tokens[n].form.lower() != p for n, p in zip(placed, parts, strict=True))

    def _after(self, index: int) -> int:
        """The index of the first token of the next written word."""
        start = self._tokens[index].start
        while index < len(self._tokens) and self._tokens[index].start == start:
            index += 1
        return index

    def _side_by_side(self, parts: Sequence[str], at: int, index: int) -> list[int] | None:
        placed = [index]
        for part in parts[at + 1 :]:
            nearest = range(placed[-1] + 1, min(self._after(placed[-1]) + 1, len(self._keys)))
            placed.append(next((n for n in nearest if part in self._keys[n]), -1))
            if placed[-1] < 0:
                return None
        for part in reversed(parts[:at]):
            nearest = range(max(0, placed[0] - 2), placed[0])
            fits = (n for n in nearest if part in self._keys[n] and self._after(n) >= placed[0])
            placed.insert(0, next(fits, -1))
            if placed[0] < 0:
                return None
        return placed

    def _connected(self, parts: Sequence[str], at: int, index: int) -> list[int] | None:
        """Grow from the anchor along the parse, by the nearest token that is a word still due."""
        placed = {at: index}
        while len(placed) < len(parts):
            steps = [
                (abs(other - own), abs(place - due), due, other)
                for place, own in placed.items()
                for other in self._links[own]
                for due, part in enumerate(parts)
                if part in self._keys[other] and due not in placed and other not in placed.values()
            ]
            if not steps:
                return None
            _far, _apart, due, other = min(steps)
            placed[due] = other
        return [placed[place] for place in range(len(parts))]

    def _is_plausible(self, placed: Sequence[int], pos: str) -> bool:
        if pos not in (VERB, _NOUN):
            return True
        head = head_of(self._tokens, placed, pos)
        if self._tokens[head].pos not in tags_of(pos):
            return False
        if pos == _NOUN:
            return list(placed) == sorted(placed)
        return all(self._is_complement(n, head, placed) for n in placed if n != head)

    def _is_complement(self, index: int, verb: int, placed: Sequence[int]) -> bool:
        """Not so `work` in `did it work`, `on` in `on taking`, or `place` in `take to a place`."""
        token = self._tokens[index]
        if self._tokens[placed[0]].relation == "aux":
            return False
        if token.head != verb:
            return True
        if token.relation in _KEEP_THEIR_SIDE:
            return (placed.index(index) < placed.index(verb)) == (index < verb)
        markers = (n for n in self._links[index] if self._tokens[n].head == index)
        return not token.relation.startswith(("obl", "nmod")) or all(
            n in placed or self._tokens[n].relation != "case" for n in markers
        )
