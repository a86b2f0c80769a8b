"""Clusters of occurrences that are far from every sense."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import scipy

from senses.lab.gaps import gaps, idle_columns
from senses.lab.points import FEWEST_POINTS, Point, indicators
from senses.wsd.space import unit
from senses.wsd.targets import Vectors

_MOST_CLUSTERS = 3
# A cluster is chosen for being apart, so it needs a wider gap than two senses do.
_LEAST_GAP = 3.0
# Less will do where people have answered, on most of its items, that no sense fits.
_LEAST_GAP_IF_ATTESTED = 1.5
_CLUSTER = object()


class Cluster(NamedTuple):
    """`gap` is to the nearest sense; `members` index the points, the most central first."""

    gap: float
    members: list[int]


def far_clusters(points: Sequence[Point], senses: Sequence[str], vectors: Vectors) -> list[Cluster]:
    """Return clusters that share no point, the farthest first.

    `senses` has each point's sense, or "" if it has none of the inventory's.
    """
    idle, sizes = idle_columns(points), Counter(filter(None, senses))
    candidates = []
    for members in _clusters(points, vectors):
        inside = Counter(senses[index] for index in members if senses[index])
        is_a_sense = any(2 * count >= sizes[sense] for sense, count in inside.items())
        if not is_a_sense and (cluster := _measure(members, senses, vectors, idle)):
            candidates.append(cluster)
    chosen: list[Cluster] = []
    for cluster in sorted(candidates, reverse=True):
        taken = {index for other in chosen for index in other.members}
        attested = sum(
            bool(points[index].senses) and not senses[index] for index in cluster.members
        )
        least = _LEAST_GAP_IF_ATTESTED if 2 * attested > len(cluster.members) else _LEAST_GAP
        if cluster.gap >= least and taken.isdisjoint(cluster.members):
            chosen.append(cluster)
    return chosen[:_MOST_CLUSTERS]


def _clusters(points: Sequence[Point], vectors: Vectors) -> Iterator[list[int]]:
    """The branches of the occurrences' average-linkage tree."""
    rows = [index for index, point in enumerate(points) if not point.example]
    if len(rows) < 2 * FEWEST_POINTS:
        return
    tree = scipy.cluster.hierarchy.linkage(unit(vectors[rows] - vectors.mean(axis=0)), "average")
    for branch in scipy.cluster.hierarchy.to_tree(tree, rd=True)[1]:
        if FEWEST_POINTS <= branch.count <= len(rows) / 2:
            yield [rows[leaf] for leaf in branch.pre_order()]


def _measure(
    members: list[int], senses: Sequence[str], vectors: Vectors, idle: Vectors
) -> Cluster | None:
    inside = set(members)
    outside = [index for index, sense in enumerate(senses) if sense and index not in inside]
    sizes = Counter(senses[index] for index in outside)
    comparable = [sense for sense, size in sizes.items() if size >= FEWEST_POINTS]
    if not comparable:
        return None
    rows = members + outside
    groups = indicators([_CLUSTER] * len(members) + [senses[index] for index in outside])
    gap_to = dict(zip(sizes, gaps(vectors[rows], groups, idle[rows])[0, 1:], strict=True))
    gap = min(float(gap_to[sense]) for sense in comparable)
    central = np.argsort(-vectors[members] @ vectors[members].sum(axis=0), kind="stable")
    return Cluster(gap, [members[index] for index in central])
