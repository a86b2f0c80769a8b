"""Who errs how, and what each item's answer probably is, from the labels alone.

Dawid and Skene 1979, "Maximum likelihood estimation of observer error-rates using the EM
algorithm". Senses of different lemmas cannot be confused, so each lemma is a model of its own.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotation.agreement._arrays import Integers
from annotation.agreement.table import LabelRow, LabelTable

# Between two people who differ, nothing tells which is right.
FEWEST_ANNOTATORS = 3
# Imagined labels in each row of a confusion matrix: this many right, and this many wrong in all.
# A lemma has a few dozen items, and without them one unseen confusion would count as impossible.
_IMAGINED_RIGHT = 2.0
_IMAGINED_WRONG = 1.0
_MOST_ROUNDS = 200
_TOLERANCE = 1e-4


class Guess(NamedTuple):
    label: str
    probability: float


class Accuracy(NamedTuple):
    """The expected share of right answers, among this many labels."""

    value: float
    labels: int


@dataclass(frozen=True)
class Estimate:
    """Guesses by (lemma, occurrence), and accuracies by annotator.

    Items with one label are left out, and so are lemmas with fewer than three annotators.
    """

    guesses: dict[tuple[str, Hashable], Guess]
    accuracies: dict[str, Accuracy]


def dawid_skene(rows: Iterable[LabelRow]) -> Estimate:
    table = LabelTable.from_rows(rows)
    guesses: dict[tuple[str, Hashable], Guess] = {}
    right = np.zeros(len(table.annotators))
    counts = np.zeros(len(table.annotators), dtype=np.int64)
    for lemma, places in _shared_labels_by_lemma(table).items():
        annotators, annotator = np.unique(table.annotator[places], return_inverse=True)
        if len(annotators) < FEWEST_ANNOTATORS:
            continue
        items, item = np.unique(table.item[places], return_inverse=True)
        categories, category = np.unique(table.category[places], return_inverse=True)
        beliefs = _fit(item, annotator, category)
        right[annotators] += np.bincount(annotator, beliefs[item, category])
        counts[annotators] += np.bincount(annotator)
        best = zip(categories[beliefs.argmax(axis=1)], beliefs.max(axis=1).tolist(), strict=True)
        for occurrence, (answer, belief) in zip(table.item_occurrence[items], best, strict=True):
            guesses[lemma, occurrence] = Guess(table.category_labels[answer], belief)
    totals = zip(table.annotators, right.tolist(), counts.tolist(), strict=True)
    return Estimate(guesses, {name: Accuracy(hits / n, n) for name, hits, n in totals if n})


def _shared_labels_by_lemma(table: LabelTable) -> dict[str, list[int]]:
    shared = np.flatnonzero(table.labels_per_item()[table.item] > 1)
    places: dict[str, list[int]] = defaultdict(list)
    lemmas = table.item_lemma[table.item[shared]]
    for place, lemma in zip(shared.tolist(), lemmas.tolist(), strict=True):
        places[table.lemmas[lemma]].append(place)
    return places


def _fit(item: Integers, annotator: Integers, category: Integers) -> NDArray[np.float64]:
    """Each item's probability of each answer, by EM from the shares of the vote."""
    size = int(category.max()) + 1
    # A row of a confusion matrix is needed only for an answer that its annotator has given.
    rows, said = np.unique(annotator * size + category, return_inverse=True)
    author, answer = np.divmod(rows, size)
    imagined = np.full((size, size), _IMAGINED_WRONG / max(size - 1, 1))
    np.fill_diagonal(imagined, _IMAGINED_RIGHT)
    imagined_rows, imagined_totals = imagined[answer], imagined.sum(axis=0)
    beliefs = _normalised(_sum_rows(item, np.eye(size)[category], int(item.max()) + 1))
    for _ in range(_MOST_ROUNDS):
        # By row and true answer.
        confusion = _sum_rows(said, beliefs[item], len(rows))
        totals = _sum_rows(author, confusion, int(author[-1]) + 1) + imagined_totals
        evidence = np.log((confusion + imagined_rows) / totals[author])[said]
        scores = _sum_rows(item, evidence, len(beliefs)) + np.log(beliefs.sum(axis=0) + 1)
        before, beliefs = beliefs, _normalised(np.exp(scores - scores.max(axis=1, keepdims=True)))
        if np.abs(beliefs - before).max() < _TOLERANCE:
            break
    return beliefs


def _sum_rows(group: Integers, rows: NDArray[np.float64], groups: int) -> NDArray[np.float64]:
    sums = [np.bincount(group, column, groups) for column in rows.T]
    return np.array(sums, dtype=np.float64).T


def _normalised(weights: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))
