"""What is known of a lemma, and what a recipe makes of it."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from senses.wsd.targets import Target, Vectors

FOLDS = 8

# What an outside system makes of some targets: a probability for each sense that it names.
Opinions = Mapping[Target, Mapping[str, float]]


@dataclass(frozen=True, slots=True, eq=False)
class Usage:
    """An encoded occurrence or example. `sentence` is equal for all copies of its sentence."""

    target: Target
    vector: Vectors
    sentence: int
    sense: str = ""
    key: str = ""


@dataclass(frozen=True, slots=True)
class Marks:
    """What an entry says of a sense's use. `prepositions` are those that it is built with."""

    tags: frozenset[str] = frozenset()
    pronominal: bool = False
    prepositions: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True, eq=False)
class Lemma:
    """A lemma's evidence.

    `senses` is empty where the inventory is unknown, so that any answer may be a new one.
    `labels` go from oldest to newest. `occurrences` carry no answer, even those that have one.
    `by_frequency` says that `senses` go from the commonest to the rarest.
    `shared` says that they are a tagset's labels, which mean the same for every lemma.
    """

    name: str
    senses: Sequence[str] = ()
    glosses: Mapping[str, Vectors] = field(default_factory=dict)
    examples: Sequence[Usage] = ()
    labels: Sequence[Usage] = ()
    occurrences: Sequence[Usage] = ()
    pos: str = ""
    marks: Mapping[str, Marks] = field(default_factory=dict)
    by_frequency: bool = False
    shared: bool = False
    opinions: Opinions = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Ranking:
    """Senses with their probabilities, likeliest first."""

    senses: list[tuple[str, float]]

    @property
    def sense(self) -> str:
        return self.senses[0][0]

    @property
    def confidence(self) -> float:
        return self.senses[0][1]


def deserves_mark(confidence: float) -> bool:
    """A sense is marked as suggested only where it is likelier right than wrong."""
    return confidence > 1 / 2


def stack(usages: Iterable[Usage]) -> Vectors:
    return np.array([usage.vector for usage in usages], dtype=np.float32)


def fold_of(lemma: str) -> int:
    return zlib.crc32(lemma.encode()) % FOLDS


def held_out(lemmas: Sequence[Lemma], fold: int, sentences: set[int]) -> list[Lemma]:
    """Drop all that was said of a fold's lemmas and of their sentences.

    What is learned from the rest can then serve any occurrence of the fold without a leak.
    """

    def elsewhere(usages: Sequence[Usage]) -> list[Usage]:
        return [usage for usage in usages if usage.sentence not in sentences]

    return [
        replace(
            lemma,
            examples=elsewhere(lemma.examples),
            labels=[] if fold_of(lemma.name) == fold else elsewhere(lemma.labels),
        )
        for lemma in lemmas
    ]
