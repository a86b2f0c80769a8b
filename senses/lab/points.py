"""What the lab is given: the lemma's own points, and other lemmas' for comparison."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from senses.wsd.targets import Vectors, context_part, word_part

# A group with fewer points is too small to be compared with another.
FEWEST_POINTS = 3
# A context varies less than its word, and less with its form. This gives both an equal say.
_CONTEXT_WEIGHT = 2.5


@dataclass(frozen=True, slots=True, eq=False)
class Point:
    """An occurrence or a dictionary example. `senses` are its accepted answers, if it has any."""

    key: str
    form: str
    vector: Vectors
    senses: tuple[str, ...] = ()
    example: bool = False

    @property
    def sense(self) -> str:
        return self.senses[0] if self.senses else ""


@dataclass(frozen=True, slots=True, eq=False)
class Landmark:
    """An occurrence or example of another lemma. It carries no answer, so it can leak none.

    `words` are the synonyms and hypernyms of the sense that an example illustrates.
    """

    lemma: str
    form: str
    vector: Vectors
    words: tuple[str, ...] = ()


def balanced(vector: Vectors) -> Vectors:
    """Return an encoder's vector as points and landmarks hold it."""
    return np.hstack([word_part(vector), _CONTEXT_WEIGHT * context_part(vector)])


def indicators(values: Sequence[Hashable]) -> Vectors:
    """Return a 0-or-1 column for each distinct value, in order of first appearance."""
    column = {value: index for index, value in enumerate(dict.fromkeys(values))}
    table = np.zeros((len(values), len(column)))
    table[np.arange(len(values)), [column[value] for value in values]] = 1
    return table


def group_means(values: Sequence[Hashable], vectors: Vectors) -> Vectors:
    """Return the mean vector of each distinct value, in order of first appearance."""
    members = indicators(values)
    means: Vectors = (members / members.sum(axis=0)).T @ vectors
    return means
