"""Shi's two ways to take pseudo-senses out of vectors: a projection, and a fitted map."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from senses.lab.points import Landmark, group_means, indicators
from senses.wsd.pseudo_senses import pca, robust_pca
from senses.wsd.space import unit
from senses.wsd.targets import Vectors

DECOMPOSITIONS = {"pca": pca, "robust": robust_pca}
REMOVALS = ("projection", "map")

_RANK = 24
# With fewer pairs a direction, it would follow one lemma and not what lemmas share.
_PAIRS_A_DIRECTION = 3
# How strongly the fitted map is held to the projection, in mean squared lengths of a vector.
_RIDGE = 1.0


class Method(NamedTuple):
    decomposition: str = "pca"
    removal: str = "projection"


@dataclass(frozen=True, eq=False)
class Removal:
    """Subtracts `directions`, in the amounts that `readers` measure. Both hold columns."""

    centre: Vectors
    directions: Vectors
    readers: Vectors

    def clean(self, vectors: Vectors) -> Vectors:
        """Return unit vectors."""
        centred = vectors - self.centre
        return unit(centred - centred @ self.readers @ self.directions.T)

    def pseudo_share(self, difference: Vectors) -> float:
        """The share of a difference that lies in the pseudo-sense space."""
        inside = np.square(difference @ self.directions).sum()
        return float(inside / max(float(np.square(difference).sum()), 1e-12))


class PseudoPairs:
    """Pairs of vectors taken for one sense: a word form's mean, and its lemma's.

    They differ by tense, person and voice, and by the topics and genres that go with these.
    """

    def __init__(self, landmarks: Sequence[Landmark], size: int) -> None:
        self._landmarks, self._size = landmarks, size
        self._directions: dict[str, Vectors] = {}

    def removal(self, method: Method) -> Removal:
        differences, midpoints = self._pairs
        if method.decomposition not in self._directions:
            rank = min(_RANK, len(differences) // _PAIRS_A_DIRECTION, self._size // 4)
            decompose = DECOMPOSITIONS[method.decomposition]
            found = decompose(differences, rank)[0] if rank else np.zeros((self._size, 0))
            self._directions[method.decomposition] = found
        directions = self._directions[method.decomposition]
        if method.removal == "projection" or not directions.size:
            return Removal(self._centre, directions, directions)
        return Removal(self._centre, directions, _fit_readers(differences, midpoints, directions))

    @cached_property
    def _centre(self) -> Vectors:
        total = sum((landmark.vector for landmark in self._landmarks), np.zeros(self._size))
        return total / max(len(self._landmarks), 1)

    @cached_property
    def _pairs(self) -> tuple[Vectors, Vectors]:
        """Each pair's difference and midpoint, weighted by the occurrences of its form."""
        by_lemma = defaultdict(list)
        for landmark in self._landmarks:
            by_lemma[landmark.lemma].append(landmark)
        differences, midpoints = [np.zeros((0, self._size))], [np.zeros((0, self._size))]
        for group in by_lemma.values():
            forms = [landmark.form for landmark in group]
            if len(set(forms)) > 1:
                vectors = np.array([landmark.vector for landmark in group]) - self._centre
                means, usual = group_means(forms, vectors), vectors.mean(axis=0)
                weights = np.sqrt(indicators(forms).sum(axis=0))[:, None]
                differences.append(weights * (means - usual))
                midpoints.append(weights * (means + usual) / 2)
        return np.vstack(differences).astype(np.float32), np.vstack(midpoints).astype(np.float32)


def _fit_readers(differences: Vectors, midpoints: Vectors, directions: Vectors) -> Vectors:
    """Fit the map, within the directions, that sends both vectors of a pair to their midpoint.

    It reads nothing in a midpoint and all of a half difference. Least squares, held to the
    projection wherever the pairs say nothing.
    """
    seen = np.vstack([midpoints, differences / 2])
    errors = np.vstack([-midpoints @ directions, np.zeros((len(differences), directions.shape[1]))])
    products = seen.T @ seen
    ridge = _RIDGE * np.trace(products) / len(seen) * np.eye(len(products))
    readers: Vectors = directions + np.linalg.solve(products + ridge, seen.T @ errors)
    return readers
