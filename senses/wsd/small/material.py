"""A corpus as arrays of numbers, with the vocabulary that numbers it."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from senses.wsd.small.words import FEATURES_A_WORD, Sentence, depths, features, only, spelling

Numbers = NDArray[np.integer]

LONGEST = 64
_MOST_FEATURES, _MOST_ANSWERS = 60_000, 30_000


@dataclass(frozen=True)
class Vocabulary:
    """The row of each feature and of each relation. Row 0 is for what is unknown."""

    features: dict[str, int]
    relations: dict[str, int]

    @property
    def sizes(self) -> tuple[int, int]:
        return max(self.features.values(), default=0) + 1, len(self.relations) + 1

    def rows(self, forms: Iterable[str]) -> Numbers:
        rows = [[self.features.get(name, 0) for name in features(form)] for form in forms]
        return np.array(rows, dtype=np.int32).reshape(-1, FEATURES_A_WORD)

    def tree(self, sentence: Sentence) -> list[tuple[int, int, int]]:
        """Each word's head, relation and depth. A relation's subtype may be unknown."""
        known, heads = self.relations, [word.head for word in sentence]
        rows = [known.get(w.relation) or known.get(w.relation.split(":")[0], 0) for w in sentence]
        return list(zip(heads, rows, depths(heads), strict=True))


class Material(NamedTuple):
    """`forms`, `answers` and `trees` have a row for each word; `features` one for each form.

    A word's answer is what its context must predict: its lemma, or else its form; 0 if too rare.
    """

    forms: Numbers
    answers: Numbers
    trees: Numbers
    lengths: Numbers
    features: Numbers


def read_material(sentences: Iterable[Sentence]) -> tuple[Material, Vocabulary]:
    """Read a corpus once, keeping 14 bytes a word. A long sentence is cut into several."""
    forms, answers = (defaultdict[str, int](count().__next__) for _ in range(2))
    relations = defaultdict[str, int](count(1).__next__)
    words, trees, lengths = array("i"), array("h"), array("i")
    for sentence in sentences:
        for first in range(0, len(sentence), LONGEST):
            part = only(sentence, range(first, min(first + LONGEST, len(sentence))))
            lengths.append(len(part))
            for word, depth in zip(part, depths([word.head for word in part]), strict=True):
                words.extend((forms[word.form], answers[word.lemma or word.form]))
                trees.extend((word.head, relations[word.relation], depth))
    form_ids, answer_ids = np.frombuffer(words, dtype=np.int32).reshape(-1, 2).T
    least = 2 if len(form_ids) < 1_000_000 else 5
    named = _commonest(map(features, forms), form_ids, least, _MOST_FEATURES)
    vocabulary = Vocabulary(named, dict(relations))
    kept = _commonest(([spelling(name)] for name in answers), answer_ids, least, _MOST_ANSWERS)
    numbers = np.array([kept.get(spelling(name), 0) for name in answers], dtype=np.int32)
    material = Material(
        form_ids.copy(),
        numbers[answer_ids],
        np.frombuffer(trees, dtype=np.int16).reshape(-1, 3),
        np.frombuffer(lengths, dtype=np.int32),
        vocabulary.rows(forms),
    )
    return material, vocabulary


def _commonest(
    names: Iterable[Sequence[str]], ids: Numbers, least: int, most: int
) -> dict[str, int]:
    """Number from 1 the names that are met often enough. `names` has those of each id."""
    counts: Counter[str] = Counter()
    for own, times in zip(names, np.bincount(ids).tolist(), strict=True):
        for name in own:
            counts[name] += times
    common = counts.most_common(most)
    return {name: row for row, (name, times) in enumerate(common, start=1) if times >= least}
