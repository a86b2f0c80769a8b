"""Turning cues into probabilities that come true as often as they say."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
import scipy
from numpy.typing import NDArray

from senses.wsd.cues import CUES, UNSEEN, Lessons, candidates, cues
from senses.wsd.evidence import Lemma
from senses.wsd.targets import Vectors

Weights = NDArray[np.float64]
# The cues of one occurrence's candidates, and which candidate was right.
Trial = tuple[Vectors, int]

STARTING_WEIGHTS: Weights = np.array(list(CUES.values()), dtype=np.float64)
_REPLAY_STEPS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128)
# Several labels are predicted from the dictionary alone, so that its cues' worth is soon learned.
_FIRST_DAY = 8
_BINS = 10


def replay(lessons: Lessons, lemma: Lemma) -> Iterator[Trial]:
    """Predict a lemma's labels from those before them, as an annotator would have met them."""
    labels = random.Random(lemma.name).sample(list(lemma.labels), len(lemma.labels))
    for start, end in ((0, _FIRST_DAY), *pairwise(_REPLAY_STEPS)):
        known, queries = [*lemma.examples, *labels[:start]], labels[start:end]
        if queries and (known or lemma.glosses or lemma.shared):
            senses = candidates(lemma, known)
            for table, query in zip(cues(lessons, lemma, known, queries), queries, strict=True):
                yield table, senses.index(query.sense if query.sense in senses else UNSEEN)


def fit_weights(trials: Sequence[Trial], tags: int = 0) -> tuple[Weights, float]:
    """Return the likeliest weights, under a unit prior on the starting ones, and their loss."""
    start = np.pad(STARTING_WEIGHTS, (0, tags))
    by_size: dict[int, list[Trial]] = {}
    for trial in trials:
        by_size.setdefault(len(trial[0]), []).append(trial)
    blocks = [
        (np.array([table for table, _ in group], dtype=np.float64), [right for _, right in group])
        for group in by_size.values()
    ]

    def loss(weights: Weights) -> tuple[float, Weights]:
        slope = weights - start
        total = float(slope @ slope) / 2
        for tables, right in blocks:
            logs, rows = scipy.special.log_softmax(tables @ weights, axis=1), np.arange(len(tables))
            total -= logs[rows, right].sum()
            slope += np.tensordot(np.exp(logs), tables) - tables[rows, right].sum(axis=0)
        return total, slope

    fitted = scipy.optimize.minimize(loss, start, jac=True, method="BFGS")
    return fitted.x, float(fitted.fun)


def calibration_error(outcomes: Iterable[tuple[float, bool]]) -> float | None:
    """Return the expected calibration error of (confidence, was right) pairs, over ten bins.

    Guo and others, 2017, "On calibration of modern neural networks".
    """
    gaps, count = [0.0] * _BINS, 0
    for confidence, right in outcomes:
        gaps[min(int(confidence * _BINS), _BINS - 1)] += confidence - right
        count += 1
    return sum(map(abs, gaps)) / count if count else None
