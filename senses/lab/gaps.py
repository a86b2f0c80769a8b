"""How far apart groups of points are, next to two samples of one sense."""

from collections.abc import Sequence

import numpy as np

from senses.lab.points import Point, indicators
from senses.wsd.targets import Vectors

# The variance that a word form or a genre adds, for 1 between two occurrences that share both.
_IDLE_VARIANCE = 0.5
_LEAST_VARIANCE = 1e-9


def idle_columns(points: Sequence[Point]) -> Vectors:
    """Mark what moves a vector without changing its sense: its form, and being an example."""
    examples = np.array([[point.example] for point in points], dtype=float)
    return np.hstack([indicators([point.form for point in points]), examples])


def gaps(vectors: Vectors, groups: Vectors, idle: Vectors) -> Vectors:
    """Return, for every two groups, their squared distance over what chance would give.

    The model is vector = group + form + noise, with forms as random effects (Henderson's
    equations). Chance counts both the groups' sizes and their unequal forms, so two samples of one
    sense have a gap near 1 however they were drawn. There must be more vectors than groups.
    """
    count = groups.shape[1]
    design = np.hstack([groups, idle])
    penalty = np.r_[np.zeros(count), np.full(idle.shape[1], 1 / _IDLE_VARIANCE)]
    covariance = np.linalg.inv(design.T @ design + np.diag(penalty))
    totals = design.T @ vectors
    effects = covariance @ totals
    noise = (np.square(vectors).sum() - (effects * totals).sum()) / (len(vectors) - count)
    distances = _between(effects[:count] @ effects[:count].T)
    chance = noise * _between(covariance[:count, :count])
    ratios: Vectors = np.maximum(distances, 0) / np.maximum(chance, _LEAST_VARIANCE)
    return ratios


def _between(products: Vectors) -> Vectors:
    own = np.diag(products)
    differences: Vectors = own[:, None] + own - 2 * products
    return differences
