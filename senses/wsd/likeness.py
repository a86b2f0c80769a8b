"""How alike the usages of one lemma are, by themselves and by the company that they keep."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from senses.wsd.evidence import Usage
from senses.wsd.joint_space import JointSpace
from senses.wsd.targets import Vectors

# How far a usage is drawn towards the occurrences that resemble it, if they are many.
_PULL = 2.0
_TINY = np.float32(1e-6)


class Likeness(NamedTuple):
    """Cosines to the known usages, with a row for each of them and then for each query.

    `smoothed` compares usages once each is blended with the unlabelled occurrences nearest to it,
    so that a label carries to the whole cluster in which it lies.
    """

    plain: Vectors
    smoothed: Vectors


def compare(
    space: JointSpace,
    occurrences: Sequence[Usage],
    known: Sequence[Usage],
    queries: Sequence[Usage],
) -> Likeness:
    # Most labels are given to these same occurrences, and then share their vectors.
    distinct = {id(usage.vector): usage.vector for usage in (*occurrences, *known)}
    row = {identity: index for index, identity in enumerate(distinct)}
    points = space.points_of([*distinct.values(), *(query.vector for query in queries)])
    # NumPy halves its work on a matrix times its own transpose.
    first = points[: len(distinct)]
    # Row by row, then doubled, or a query's last digits would tell which others came with it.
    each = (points[len(distinct) :, None] @ first.T)[:, 0]
    cosines = np.vstack([first @ first.T, each], dtype=np.float64)
    others, labelled = ([row[id(u.vector)] for u in usages] for usages in (occurrences, known))
    asked = cosines[[*labelled, *range(len(distinct), len(points))]]
    plain = asked[:, labelled]
    if not occurrences:
        return Likeness(plain, plain)
    between, among = asked[:, others], cosines[others][:, others]
    itself = _sentences([*known, *queries])[:, None] == _sentences(occurrences)
    pulls = _pulls(between, among, itself)
    # With U the occurrences, x becomes x + pulls U; its products need no more than the cosines.
    blended, count = between + pulls @ among, len(known)
    products = plain + pulls @ between[:count].T + blended @ pulls[:count].T
    lengths = np.sqrt(np.maximum(1 + np.vecdot(pulls, between + blended), _TINY))
    return Likeness(plain, products / lengths[:, None] / lengths[:count])


def _sentences(usages: Sequence[Usage]) -> np.ndarray:
    return np.array([usage.sentence for usage in usages])


def _pulls(between: Vectors, among: Vectors, itself: np.ndarray) -> Vectors:
    """Weigh the occurrences by their cosine to each usage, as seen from the lemma's centre."""
    rows, columns = between.mean(axis=1, keepdims=True), among.mean(axis=0)
    middle = columns.mean()
    squares = (1 - 2 * rows + middle) * (1 - 2 * columns + middle)
    cosines = (between - rows - columns + middle) / np.sqrt(np.maximum(squares, _TINY))
    weights = np.where(itself, 0, np.maximum(cosines, 0))
    pulls: Vectors = _PULL * weights / (1 + weights.sum(axis=1, keepdims=True))
    return pulls
