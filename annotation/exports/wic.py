"""WiC pairs: two occurrences of a lemma, and whether they have the same sense.

They are written twice: as the `.data.txt` and `.gold.txt` of WiC, and as SuperGLUE's JSON lines.
"""

import heapq
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from annotation.answers import SPECIAL_ANSWERS
from annotation.exports.draws import draw, letters
from annotation.exports.records import GoldSentence
from annotation.exports.target import Target, Write, create_text
from annotation.exports.words import written_words

_POS = {"NOUN": "N", "VERB": "V", "ADJ": "A", "ADV": "R"}


class _Use(NamedTuple):
    """`lot` sorts at random. `copy` is equal for copies of a sentence."""

    lot: int
    copy: int
    key: str
    sense: str
    text: str
    start: int
    end: int
    words: str
    place: int


_Pair = tuple[_Use, _Use]


@contextmanager
def open_writer(target: Target) -> Iterator[Write]:
    uses: dict[tuple[str, str], list[_Use]] = defaultdict(list)

    def write(sentence: GoldSentence) -> None:
        copy = draw(0, letters(sentence))
        for layer in written_words(sentence):
            words = " ".join("_".join(token.form.split()) or "_" for token, _item in layer)
            for place, (_token, item) in enumerate(layer):
                # With two senses or a special answer, “the same sense” has no sure answer.
                if item and len(item.answers) == 1 and item.answers[0] not in SPECIAL_ANSWERS:
                    drawn = draw(target.seed, item.key), copy, item.key, item.answers[0]
                    use = _Use(*drawn, sentence.text, item.start, item.end, words, place)
                    uses[item.lemma, item.pos].append(use)

    yield write
    pairs = [(word, pair) for word, own in uses.items() for pair in _pairs(own, target.seed)]
    _write_pairs(target, sorted(pairs, key=lambda each: _lot(each[1], target.seed)))
    target.written["pairs"] += len(pairs)


def _pairs(uses: Iterable[_Use], seed: int) -> list[_Pair]:
    """As many true pairs as false ones, so that the lemma alone tells nothing."""
    senses: dict[str, list[_Use]] = defaultdict(list)
    for use in {use.copy: use for use in sorted(uses)}.values():
        senses[use.sense].append(use)
    alike = [pair for own in senses.values() for pair in zip(own[::2], own[1::2], strict=False)]
    unlike = list(_across(senses.values()))
    count = min(len(alike), len(unlike))
    return [
        (min(pair), max(pair))
        for kind in (alike, unlike)
        for pair in sorted(kind, key=lambda pair: _lot(pair, seed))[:count]
    ]


def _across(senses: Iterable[Sequence[_Use]]) -> Iterator[_Pair]:
    """Taking from the two senses that have the most left makes the most pairs."""
    piles = [(-len(own), own[0].sense, list(own)) for own in senses]
    heapq.heapify(piles)
    while len(piles) > 1:
        one, other = heapq.heappop(piles), heapq.heappop(piles)
        yield one[2].pop(), other[2].pop()
        for _size, sense, rest in (one, other):
            if rest:
                heapq.heappush(piles, (-len(rest), sense, rest))


def _lot(pair: _Pair, seed: int) -> int:
    return draw(seed, f"{pair[0].key} {pair[1].key}")


def _write_pairs(target: Target, pairs: Sequence[tuple[tuple[str, str], _Pair]]) -> None:
    with (
        create_text(target.path(".data.txt")) as data,
        create_text(target.path(".gold.txt")) as gold,
        create_text(target.path(".jsonl")) as lines,
    ):
        for index, ((lemma, pos), (one, other)) in enumerate(pairs):
            same = one.sense == other.sense
            cells = lemma, _POS.get(pos, pos), f"{one.place}-{other.place}", one.words, other.words
            data.write("\t".join(cells) + "\n")
            gold.write("T\n" if same else "F\n")
            row = {"idx": index, "word": lemma, "pos": pos, "label": same}
            for side, use in (1, one), (2, other):
                row |= {f"sentence{side}": use.text, f"occurrence{side}": use.key}
                row |= {f"start{side}": use.start, f"end{side}": use.end}
            lines.write(json.dumps(row) + "\n")
