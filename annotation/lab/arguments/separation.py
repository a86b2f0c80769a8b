"""How far vectors keep one lemma's senses apart (Segonne 2021, sections 4.3.2 and 4.3.3).

`senses` numbers each row's sense, from 0 and without a gap.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import scipy
from numpy.typing import NDArray

from senses.wsd import Vectors

Indices = NDArray[np.intp]

# Each fold is the thesis's split: three quarters to learn from, and one to test on.
_FOLDS = 4
_TINY = 1e-6


def compact(vectors: Vectors) -> Vectors:
    """Return rows with the same inner products, and no more columns than rows.

    Cosines, means and the classifier depend on nothing else.
    """
    if vectors.shape[1] <= len(vectors):
        return vectors
    squares, directions = np.linalg.eigh((vectors @ vectors.T).astype(np.float64))
    rows: Vectors = directions * np.sqrt(squares.clip(0))
    rows[~vectors.any(axis=1)] = 0
    return rows


def inter_sense(vectors: Vectors, senses: Indices) -> Iterator[tuple[int, int, float]]:
    """Yield each pair of senses that have arguments, with the cosine between their means."""
    means = _unit(_sums(vectors, senses))
    for first, second in combinations(np.flatnonzero(means.any(axis=1)), 2):
        yield int(first), int(second), float(means[first] @ means[second])


def intra_sense(vectors: Vectors, senses: Indices) -> Vectors:
    """Return cos_S and cos_L of each row that has a direction."""
    rows = _unit(vectors)
    to_sense = (rows * _unit(_sums(vectors, senses))[senses]).sum(axis=1)
    to_lemma = rows @ _unit(vectors.sum(axis=0))
    return np.column_stack([to_sense, to_lemma])[vectors.any(axis=1)]


def shuffle(vectors: Vectors, rng: np.random.Generator) -> Vectors:
    """Deal the vectors at random among the rows that have one, to see what chance gives.

    A row is part of its sense's mean, so cos_S exceeds cos_L even when senses mean nothing.
    """
    dealt, has_arguments = vectors.copy(), vectors.any(axis=1)
    dealt[has_arguments] = rng.permutation(vectors[has_arguments])
    return dealt


def balance(senses: Indices, rng: np.random.Generator) -> Indices:
    """Return rows, some dropped and some repeated, that give each sense an equal share."""
    groups = [np.flatnonzero(senses == sense) for sense in np.unique(senses)]
    size = len(senses) // len(groups)
    extras = [rng.choice(rows, max(0, size - len(rows))) for rows in groups]
    return np.concatenate([*(rng.permutation(rows)[:size] for rows in groups), *extras])


def splits(senses: Indices, rng: np.random.Generator) -> Iterator[tuple[Indices, Indices]]:
    """Yield rows to learn from and rows to test. Each sense is dealt evenly among the folds."""
    order = rng.permutation(len(senses))
    order = order[np.argsort(senses[order], kind="stable")]
    for fold in range(min(_FOLDS, len(senses))):
        test = order[fold::_FOLDS]
        yield np.setdiff1d(order, test), test


def classify(known: Vectors, senses: Indices, asked: Vectors) -> Indices:
    """Predict by one linear layer and a softmax, under a unit Gaussian prior on its weights."""
    classes, answers = np.unique(senses, return_inverse=True)
    truth = np.eye(len(classes))[answers]
    inputs = np.column_stack([known, np.ones(len(known))])
    # The last row is the bias, which has no prior.
    penalised = np.append(np.ones(known.shape[1]), 0)[:, None]

    def loss(flat: Vectors) -> tuple[float, Vectors]:
        weights = flat.reshape(-1, len(classes))
        logs, pull = scipy.special.log_softmax(inputs @ weights, axis=1), weights * penalised
        slope = inputs.T @ (np.exp(logs) - truth) + pull
        return float((pull * pull).sum() / 2 - (truth * logs).sum()), slope.ravel()

    start = np.zeros(inputs.shape[1] * len(classes))
    fitted = scipy.optimize.minimize(loss, start, jac=True, method="L-BFGS-B")
    weights = fitted.x.reshape(-1, len(classes))
    predicted: Indices = classes[np.argmax(asked @ weights[:-1] + weights[-1], axis=1)]
    return predicted


def _sums(vectors: Vectors, senses: Indices) -> Vectors:
    sums: Vectors = np.eye(senses.max() + 1)[senses].T @ vectors
    return sums


def _unit(vectors: Vectors) -> Vectors:
    lengths: Vectors = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.maximum(lengths, _TINY)
