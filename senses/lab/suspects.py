"""Answers that the lemma's other points speak against."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from senses.lab.points import Point, indicators
from senses.wsd.space import unit
from senses.wsd.targets import Vectors

_RIDGE = 1.0


class Doubt(NamedTuple):
    """`score` is the support for the likeliest other answer, `rival`, less that for its own."""

    score: float
    rival: str | None


def doubts(points: Sequence[Point], vectors: Vectors) -> list[Doubt]:
    """Predict each point's answer from all the others, by ridge regression. All have one."""
    senses = list(dict.fromkeys(point.sense for point in points))
    if len(senses) < 2:
        return [Doubt(-1.0, None)] * len(points)
    support = _held_out_support(vectors, indicators([point.sense for point in points]))
    accepted = np.array([[sense in point.senses for sense in senses] for point in points])
    own = np.where(accepted, support, -np.inf).max(axis=1)
    others = np.where(accepted, -np.inf, support)
    return [
        Doubt(float(row.max() - mine), senses[row.argmax()])
        if np.isfinite(row.max())
        else Doubt(-1.0, None)
        for mine, row in zip(own, others, strict=True)
    ]


def _held_out_support(vectors: Vectors, answers: Vectors) -> Vectors:
    """Leave each point out in closed form, so that the time grows only with their number."""
    features = np.hstack([unit(vectors - vectors.mean(axis=0)), np.ones((len(vectors), 1))])
    basis, strengths, _rotation = np.linalg.svd(features, full_matrices=False)
    kept = basis * (strengths**2 / (strengths**2 + _RIDGE))
    leverage = (kept * basis).sum(axis=1, keepdims=True)
    support: Vectors = (kept @ (basis.T @ answers) - leverage * answers) / (1 - leverage)
    return support
