"""Sentences cut into words, for the formats in which a target is exactly one word."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import repeat
from operator import attrgetter

from annotation.exports.records import GoldItem, GoldSentence
from corpora.formats.records import SentenceRecord, Token
from corpora.formats.tokens import sentence_tokens

Word = tuple[Token, GoldItem | None]

_START, _END = attrgetter("start"), attrgetter("end")
_NOT_SPACE = re.compile(r"\S+")


def source_tokens(sentence: GoldSentence) -> list[Token]:
    return sentence_tokens(
        SentenceRecord(sentence.text, source_format=sentence.source_format, source=sentence.source)
    )


def own_tokens(sentence: GoldSentence) -> dict[int, GoldItem] | None:
    """Each item by a token of the source that it has to itself, or None if one has none.

    An expression whose head is another item's takes another of its words.
    """
    owners: dict[int, GoldItem] = {}
    for item in sorted(sentence.items, key=lambda item: len(item.words or item.pieces)):
        own = (
            covered(source_tokens(sentence), item) if item.pieces and not item.words else item.words
        )
        free = (n for n in (item.token, *own) if n is not None and n not in owners)
        if (index := next(free, None)) is None:
            return None
        owners[index] = item
    return owners if sentence.source else None


def covered(tokens: Sequence[Token], item: GoldItem) -> list[int]:
    """The indexes of the tokens that lie in the item's pieces."""
    return [index for span in item.spans for index in range(*_bounds(tokens, *span))]


def other_pieces(words: Sequence[Word]) -> dict[int, list[int]]:
    """For each word in a piece of another word's item, the indexes of those other words."""
    heads: dict[int, list[int]] = {}
    for head, (_token, item) in enumerate(words):
        if item and item.pieces:
            for index in set(covered([token for token, _item in words], item)) - {head}:
                heads.setdefault(index, []).append(head)
    return heads


def written_words(sentence: GoldSentence) -> Iterator[list[Word]]:
    """Yield the words as the text spells them; again, as often as overlapping targets require."""
    tokens = _merge_contractions(source_tokens(sentence), sentence.text)
    for items in _layers(sentence.items):
        yield _cut_at_targets(tokens, items, sentence.text)


def _layers(items: Sequence[GoldItem]) -> list[list[GoldItem]]:
    layers: list[list[GoldItem]] = []
    for item in sorted(items, key=lambda item: item.spans[0][0]):
        layer = next((each for each in layers if each[-1].spans[-1][1] <= item.spans[0][0]), None)
        if layer is None:
            layers.append([item])
        else:
            layer.append(item)
    return layers


def _merge_contractions(tokens: Sequence[Token], text: str) -> list[Token]:
    words: list[Token] = []
    done = 0
    for token in tokens:
        start, end = token.start, token.end
        if start < done:
            first = words.pop()
            start, end = first.start, max(done, end)
            lemma, pos = _joined(first.lemma, token.lemma), _joined(first.pos, token.pos)
            words.append(Token(text[start:end], start, end, lemma, pos))
        elif token.form == text[start:end]:
            words.append(token)
        else:
            words.append(token._replace(form=text[start:end]))
        done = end
    return words


def _joined(first: str, second: str) -> str:
    return first if second == "_" else f"{first}+{second}"


def _cut_at_targets(tokens: Sequence[Token], items: Sequence[GoldItem], text: str) -> list[Word]:
    words: list[Word] = []
    done = 0
    for item in items:
        start, end = item.start, item.end
        words += zip(_context(tokens, text, done, start), repeat(None))
        fine_pos = next((token.fine_pos for token in _within(tokens, start, end)), "")
        words.append((Token(text[start:end], start, end, item.lemma, item.pos, fine_pos), item))
        done = end
    words += zip(_context(tokens, text, done, len(text)), repeat(None))
    return words


def _context(tokens: Sequence[Token], text: str, start: int, end: int) -> list[Token]:
    whole = _within(tokens, start, end)
    if not whole:
        return _scraps(text, start, end)
    return [*_scraps(text, start, whole[0].start), *whole, *_scraps(text, whole[-1].end, end)]


def _within(tokens: Sequence[Token], start: int, end: int) -> Sequence[Token]:
    return tokens[slice(*_bounds(tokens, start, end))]


def _bounds(tokens: Sequence[Token], start: int, end: int) -> tuple[int, int]:
    return bisect_left(tokens, start, key=_START), bisect_right(tokens, end, key=_END)


def _scraps(text: str, start: int, end: int) -> list[Token]:
    """Return what a target leaves of a token that it cuts through."""
    if end - start < 2 and not text[start:end].strip():
        return []
    return [Token(match[0], *match.span()) for match in _NOT_SPACE.finditer(text, start, end)]
