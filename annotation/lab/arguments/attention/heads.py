"""Which attention head best finds each relation, beside the best fixed position (4.4.2.3).

A place is counted in words from the target: -1 is the word before it.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotation.agreement import Statistic
from annotation.agreement.wilson import proportion

FEWEST = 20
_POSITIONS = np.array([1, -1, 2, -2, 3, -3, 4, -4, 5, -5])


class Sighting(NamedTuple):
    """A target's dependents by relation, and the favourite of each head of each layer."""

    dependents: dict[str, list[int]]
    favourites: list[list[int]]


def compare_heads(sightings: Sequence[Sighting]) -> list[dict[str, Any]]:
    """A row for each relation that enough targets have, the commonest first."""
    groups = defaultdict(list)
    for sighting in sightings:
        for relation in sighting.dependents:
            groups[relation].append(sighting)
    rows = [_row(relation, group) for relation, group in groups.items() if len(group) >= FEWEST]
    return sorted(rows, key=lambda row: -row["items"])


def _row(relation: str, group: list[Sighting]) -> dict[str, Any]:
    places = [each.dependents[relation] for each in group]
    heads = np.array([np.isin(s.favourites, p) for s, p in zip(group, places, strict=True)])
    positions = np.array([np.isin(_POSITIONS, each) for each in places])
    layer, head = np.unravel_index(heads.sum(axis=0).argmax(), heads.shape[1:])
    usual = positions.sum(axis=0).argmax()
    found, elsewhere = _held_out(heads.reshape(len(group), -1)), ~positions[:, usual]
    return {
        "relation": relation,
        "items": len(group),
        "head": f"{layer + 1}-{head + 1}",
        "head_accuracy": _accuracy(found),
        "position": int(_POSITIONS[usual]),
        "position_accuracy": _accuracy(_held_out(positions)),
        "items_elsewhere": int(elsewhere.sum()),
        "accuracy_elsewhere": _accuracy(found[elsewhere]) if elsewhere.any() else None,
    }


def _held_out(hits: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Score each half by the column that is best on the other: of many, one is good by chance."""
    first, second = np.array_split(hits, 2)
    return np.append(first[:, second.sum(axis=0).argmax()], second[:, first.sum(axis=0).argmax()])


def _accuracy(hits: NDArray[np.bool_]) -> Statistic:
    return proportion(float(hits.mean()), len(hits))
