"""Shi's second detector: two senses are one if the words around them are the same."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from senses.lab.points import Landmark
from senses.wsd.space import unit
from senses.wsd.targets import Vectors

_NEIGHBOURS = 30
_NAMED = 3


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """The landmarks nearest to a sense, with their cosines to it, and their sum's direction."""

    cosines: list[tuple[Landmark, float]]
    direction: Vectors

    def likeness(self, other: "Neighbourhood") -> float:
        """The sum of cosines between the two sets of neighbours, scaled to 1 for equal sets."""
        return float(self.direction @ other.direction)

    def lemmas(self) -> list[str]:
        counts = Counter(landmark.lemma for landmark, _cosine in self.cosines)
        return [lemma for lemma, _count in counts.most_common(_NAMED)]


def neighbourhood(sense: Vectors, landmarks: Sequence[Landmark], places: Vectors) -> Neighbourhood:
    """`places` are the landmarks' unit vectors."""
    cosines = places @ unit(sense).astype(places.dtype)
    nearest = np.argsort(-cosines, kind="stable")[:_NEIGHBOURS]
    pairs = [(landmarks[index], float(cosines[index])) for index in nearest]
    return Neighbourhood(pairs, unit(places[nearest].sum(axis=0)))
