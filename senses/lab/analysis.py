"""Everything that one method finds in one lemma, as plain data that can be stored."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations
from typing import TypedDict

import numpy as np

from core import limits
from senses.lab.gaps import gaps, idle_columns
from senses.lab.knowledge import neighbours_votes
from senses.lab.layout import layout
from senses.lab.missing import far_clusters
from senses.lab.neighbourhood import Neighbourhood, neighbourhood
from senses.lab.points import Landmark, Point, group_means, indicators
from senses.lab.removal import Method, PseudoPairs, Removal
from senses.lab.suspects import doubts
from senses.wsd.targets import Vectors

_DECIMALS = 4
_WITNESSES = 3


class SenseFinding(TypedDict):
    """`typical` is the key of its most central point, and `neighbours` are other lemmas."""

    points: int
    typical: str
    neighbours: list[str]
    votes: dict[str, float]


class PairFinding(TypedDict):
    senses: list[str]
    gap: float | None
    pseudo_share: float
    neighbourhood: float | None


class DoubtFinding(TypedDict):
    """`senses` are the answers in doubt; `witnesses`, the keys of the nearest other points."""

    senses: list[str]
    score: float
    rival: str | None
    witnesses: list[str]


class ClusterFinding(TypedDict):
    gap: float
    members: list[str]


class Findings(TypedDict):
    """`doubts` and `places` are by the points' keys."""

    directions: int
    senses: dict[str, SenseFinding]
    pairs: list[PairFinding]
    doubts: dict[str, DoubtFinding]
    clusters: list[ClusterFinding]
    places: dict[str, list[float]]


class Background:
    """What other lemmas teach about vectors of this size. It serves any lemma not among them."""

    def __init__(self, landmarks: Sequence[Landmark], size: int) -> None:
        self._landmarks = landmarks
        self._pairs = PseudoPairs(landmarks, size)
        self._learned: dict[Method, tuple[Removal, Vectors]] = {}
        self._vectors = np.array([each.vector for each in landmarks]).reshape(-1, size)

    def removal(self, method: Method) -> Removal:
        return self._learn(method)[0]

    def neighbourhood(self, method: Method, sense: Vectors) -> Neighbourhood | None:
        places = self._learn(method)[1]
        return neighbourhood(sense, self._landmarks, places) if self._landmarks else None

    def _learn(self, method: Method) -> tuple[Removal, Vectors]:
        if method not in self._learned:
            removal = self._pairs.removal(method)
            self._learned[method] = removal, removal.clean(self._vectors).astype(np.float32)
        return self._learned[method]


def analyse(
    points: Sequence[Point],
    senses: Collection[str],
    words: Collection[str],
    background: Background,
    method: Method,
) -> Findings:
    """Study a lemma that has at least one point. The map takes the first ones.

    `senses` are the answers that account for a point; any other says that a sense is missing.
    `words` are all the synonyms and hypernyms of the lemma's senses.
    """
    removal = background.removal(method)
    raw = np.array([point.vector for point in points])
    vectors = removal.clean(raw)
    known = [index for index, point in enumerate(points) if point.sense in senses]
    answered = [index for index, point in enumerate(points) if point.senses]
    study = _Senses([points[index] for index in known], vectors[known], background, method)
    mapped = points[: limits.MAPPED_POINTS]
    # As many dimensions as points lose nothing, and make the search for clusters cheap.
    compact = np.linalg.qr(vectors[: len(mapped)].T).R.T
    places = np.round(layout(compact), _DECIMALS).tolist()
    return Findings(
        directions=removal.directions.shape[1],
        senses=study.senses(words),
        pairs=study.pairs(raw[known], removal),
        doubts=_doubts([points[index] for index in answered], vectors[answered]),
        clusters=_clusters(mapped, senses, compact),
        places={point.key: place for point, place in zip(mapped, places, strict=True)},
    )


class _Senses:
    """The points that have a sense of the inventory."""

    def __init__(
        self, points: Sequence[Point], vectors: Vectors, background: Background, method: Method
    ) -> None:
        self._points, self._vectors = points, vectors
        self._answers = [point.sense for point in points]
        self._sizes = Counter(self._answers)
        self._means = group_means(self._answers, vectors)
        self._around = [background.neighbourhood(method, mean) for mean in self._means]

    def senses(self, words: Collection[str]) -> dict[str, SenseFinding]:
        centrality = np.where(indicators(self._answers), self._vectors @ self._means.T, -np.inf)
        return {
            sense: SenseFinding(
                points=self._sizes[sense],
                typical=self._points[column.argmax()].key,
                neighbours=around.lemmas() if around else [],
                votes=neighbours_votes(around, words) if around else {},
            )
            for sense, column, around in zip(self._sizes, centrality.T, self._around, strict=True)
        }

    def pairs(self, raw: Vectors, removal: Removal) -> list[PairFinding]:
        keys, means, table = list(self._sizes), group_means(self._answers, raw), None
        if len(self._points) > len(keys):
            table = gaps(self._vectors, indicators(self._answers), idle_columns(self._points))
        largest = {sense for sense, _size in self._sizes.most_common(limits.PAIRED_SENSES)}
        paired = [each for each in enumerate(self._around) if keys[each[0]] in largest]
        return [
            PairFinding(
                senses=[keys[one], keys[other]],
                gap=None if table is None else _short(table[one, other]),
                pseudo_share=_short(removal.pseudo_share(means[one] - means[other])),
                neighbourhood=_short(first.likeness(second)) if first and second else None,
            )
            for (one, first), (other, second) in combinations(paired, 2)
        ]


def _doubts(points: Sequence[Point], vectors: Vectors) -> dict[str, DoubtFinding]:
    found = doubts(points, vectors)
    worst = sorted(range(len(points)), key=lambda index: -found[index].score)
    witnesses = {}
    for index in worst[: limits.EXPLAINED_SUSPECTS]:
        nearest = np.argsort(-vectors @ vectors[index], kind="stable")[: _WITNESSES + 1]
        witnesses[index] = [points[other].key for other in nearest if other != index][:_WITNESSES]
    return {
        point.key: DoubtFinding(
            senses=list(point.senses),
            score=_short(doubt.score),
            rival=doubt.rival,
            witnesses=witnesses.get(index, []),
        )
        for index, (point, doubt) in enumerate(zip(points, found, strict=True))
        if not point.example
    }


def _clusters(
    points: Sequence[Point], senses: Collection[str], vectors: Vectors
) -> list[ClusterFinding]:
    answers = [point.sense if point.sense in senses else "" for point in points]
    return [
        ClusterFinding(gap=_short(gap), members=[points[i].key for i in members])
        for gap, members in far_clusters(points, answers, vectors)
    ]


def _short(number: float) -> float:
    return round(float(number), _DECIMALS)
