"""One score for a pair of senses, from all that speaks for their being one."""

import math

import scipy

from senses.lab.points import FEWEST_POINTS

# The gap at which vectors alone leave the question open, and how fast they settle it.
_UNDECIDED_GAP = 1.35
_STEEPNESS = 5.0
# The log-odds of a pair that the vectors say nothing about.
_UNKNOWN = -2.0
_CONFUSION_WEIGHT = 3.0
_KNOWLEDGE_WEIGHT = 1.5
_NEIGHBOURHOOD_WEIGHT = 1.0
_USUAL_NEIGHBOURHOOD = 0.8


def likeness(
    *,
    gap: float | None,
    points: tuple[int, int],
    neighbourhood: float | None,
    knowledge_base: float | None,
    confusion: float | None,
) -> float:
    """Return a score from 0 to 1, which orders pairs and is no probability.

    A small sense has a small gap to everything, for lack of evidence, so it is given a margin.
    """
    odds = _UNKNOWN
    if gap is not None:
        odds = _STEEPNESS * math.log(_UNDECIDED_GAP / (gap + sum(1 / count for count in points)))
        if min(points) < FEWEST_POINTS:
            odds = min(odds, 0) + _UNKNOWN
    if neighbourhood is not None:
        odds += _NEIGHBOURHOOD_WEIGHT * (neighbourhood - _USUAL_NEIGHBOURHOOD)
    odds += _KNOWLEDGE_WEIGHT * (knowledge_base or 0) + _CONFUSION_WEIGHT * (confusion or 0)
    return float(scipy.special.expit(odds))
