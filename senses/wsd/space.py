"""A space in which vectors are near when their senses are, learned on many lemmas at once."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from senses.wsd.pseudo_senses import pca
from senses.wsd.targets import Vectors

Decomposition = Callable[[Vectors, int], tuple[Vectors, Vectors]]

_RANK = 48
# How hard pseudo-sense directions are shrunk, and telling ones stretched.
_SHRINKING = 0.15
_STRETCHING = 0.15
# What a difference between lemmas tells of meaning, against one between senses.
_LEMMA_WEIGHT = 0.3
# The number of differences at which an estimate is given half its full weight.
_ENOUGH_IDLE = 100
_ENOUGH_TELLING = 50
_TINY = np.float32(1e-9)


class Sample(NamedTuple):
    """One lemma's vectors: all of them with their forms, and those that have a sense."""

    vectors: Vectors
    forms: list[str]
    labelled: Vectors
    senses: list[str]


@dataclass(frozen=True, slots=True, eq=False)
class Space:
    """Centres vectors, and scales them by `gains` along some orthonormal `directions`."""

    centre: Vectors
    directions: Vectors
    gains: Vectors

    def project(self, vectors: Vectors) -> Vectors:
        """Return unit vectors."""
        return self.project_differences(vectors - self.centre)

    def project_differences(self, differences: Vectors) -> Vectors:
        return unit(_rescale(differences, self.directions, self.gains))


def unit(vectors: Vectors) -> Vectors:
    lengths: Vectors = np.sqrt(np.vecdot(vectors, vectors))[..., None]
    return vectors / np.maximum(lengths, _TINY)


def learn_space(samples: Sequence[Sample], decompose: Decomposition) -> Space:
    """Shrink the idle differences, and stretch the telling ones.

    Those within a sense are idle, and so are those between the inflected forms of a lemma. Those
    between its senses are telling, and so are those between lemmas. Two kinds need no label.
    """
    everything = np.vstack([sample.vectors for sample in samples])
    size = everything.shape[1]
    # The mean of a few lemmas is no origin: it would cancel what their commonest senses share.
    centre = everything.mean(axis=0) * np.float32(1 - 1 / len(samples))
    senses = [_groups(sample.labelled, sample.senses) for sample in samples]
    forms = [_groups(sample.vectors, sample.forms) for sample in samples]
    idle = [_weighted(rows, size, _ENOUGH_IDLE) for rows in (_within(senses), _between(forms))]
    pseudo, squares = decompose(np.vstack(idle), _RANK)
    shrinking = pseudo, (1 + _SHRINKING * squares) ** -0.5
    of_senses, of_lemmas = (
        _weighted((_rescale(rows, *shrinking) for rows in _between(groups)), size, _ENOUGH_TELLING)
        for groups in (senses, [[sample.vectors for sample in samples]])
    )
    telling, squares = pca(np.vstack([of_senses, _LEMMA_WEIGHT**0.5 * of_lemmas]), _RANK)
    stretching = telling, np.sqrt(1 + _STRETCHING * squares)
    # One scaling that gives the same lengths and angles as the two in turn.
    span = np.linalg.qr(np.hstack([pseudo, telling]))[0]
    images = _rescale(_rescale(span.T, *shrinking), *stretching)
    squares, rotation = np.linalg.eigh(images @ images.T)
    return Space(centre, span @ rotation, np.sqrt(squares))


def _rescale(vectors: Vectors, directions: Vectors, gains: Vectors) -> Vectors:
    rescaled: Vectors = vectors + (vectors @ directions * (gains - 1)) @ directions.T
    return rescaled


def _groups(vectors: Vectors, names: Iterable[str]) -> list[Vectors]:
    groups = defaultdict(list)
    for row, name in enumerate(names):
        groups[name].append(row)
    return [vectors[rows] for rows in groups.values()]


def _within(lemmas: Iterable[list[Vectors]]) -> Iterator[Vectors]:
    for groups in lemmas:
        yield from (group - group.mean(axis=0) for group in groups if len(group) > 1)


def _between(lemmas: Iterable[list[Vectors]]) -> Iterator[Vectors]:
    for groups in lemmas:
        if len(groups) > 1:
            mean = np.vstack(groups).mean(axis=0)
            yield np.array([(group.mean(axis=0) - mean) * len(group) ** 0.5 for group in groups])


def _weighted(blocks: Iterable[Vectors], size: int, enough: int) -> Vectors:
    """Stack differences, scaled so that an average direction weighs 1 once there are plenty."""
    rows: Vectors = np.vstack([np.zeros((0, size), dtype=np.float32), *blocks])
    total = max(float(np.square(rows).sum()), 1e-9)
    rows *= math.sqrt(size / total * len(rows) / (len(rows) + enough))
    return rows
