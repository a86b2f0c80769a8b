"""The default recipe: a learned space, and calibrated cues within it."""

import io
from collections.abc import Sequence
from dataclasses import astuple, dataclass, field, replace
from typing import Self

import numpy as np

from senses.wsd.calibration import STARTING_WEIGHTS, Weights, fit_weights, replay
from senses.wsd.cues import UNSEEN, Lessons, candidates, cues
from senses.wsd.entry_cues import common_tags
from senses.wsd.evidence import Lemma, Ranking, Usage
from senses.wsd.joint_space import JointSpace, learn_joint_space
from senses.wsd.pseudo_senses import pca, robust_pca
from senses.wsd.space import Decomposition, Space
from senses.wsd.tagsets import Tagset, learn_tagset


@dataclass(frozen=True, slots=True, eq=False)
class Classifier:
    """What many lemmas have taught. It ranks the senses of any lemma from that lemma's evidence."""

    space: JointSpace
    weights: Weights
    tags: tuple[str, ...] = ()
    tagset: Tagset = field(default_factory=Tagset)

    def __post_init__(self) -> None:
        # One that was learned before some cues existed gives them their starting weights.
        whole = np.concatenate([self.weights, STARTING_WEIGHTS[len(self.weights) :]])
        object.__setattr__(self, "weights", whole)

    @classmethod
    def learn(cls, lemmas: Sequence[Lemma]) -> Self:
        """Learn the space by PCA or by robust PCA, whichever better predicts unseen lemmas."""
        if sum(bool(lemma.labels) for lemma in lemmas) < 2:
            return cls(learn_joint_space(lemmas), STARTING_WEIGHTS)
        tags = common_tags(lemmas)
        fits = {method: _cross_fit(lemmas, method, tags) for method in (pca, robust_pca)}
        best = min(fits, key=lambda method: fits[method][1])
        space = learn_joint_space(lemmas, best)
        return cls(space, fits[best][0], tags, learn_tagset(space, lemmas))

    def __call__(
        self, lemma: Lemma, known: Sequence[Usage], queries: Sequence[Usage]
    ) -> list[Ranking | None]:
        if not (known or len(lemma.glosses) > 1 or lemma.opinions or lemma.shared):
            return [None] * len(queries)
        senses = candidates(lemma, known)
        lessons = Lessons(self.space, self.tags, self.tagset)
        scores = cues(lessons, lemma, known, queries) @ self.weights
        # SciPy's softmax would cost each web process a sixth of a second to load.
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances = odds / odds.sum(axis=1, keepdims=True)
        return [
            Ranking([(senses[i], float(row[i])) for i in order if senses[i] != UNSEEN])
            for row, order in zip(chances, np.argsort(-chances, kind="stable"), strict=True)
        ]

    def nearest(self, query: Usage, usages: Sequence[Usage]) -> Usage:
        points = self.space.points_of([usage.vector for usage in (query, *usages)])
        return usages[int((points[1:] @ points[0]).argmax())]

    def to_bytes(self) -> bytes:
        buffer, space = io.BytesIO(), self.space
        arrays = *astuple(space.word), *astuple(space.context), space.spread, self.weights
        tags, labels = (np.array(names, dtype=str) for names in (self.tags, self.tagset.labels))
        np.savez(buffer, *arrays, tags=tags, labels=labels, columns=self.tagset.columns)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        stored = dict(np.load(io.BytesIO(data)))
        tags, labels = (tuple(map(str, stored.pop(name, ()))) for name in ("tags", "labels"))
        tagset = Tagset(labels, stored.pop("columns", Tagset().columns))
        *arrays, spread, weights = stored.values()
        space = JointSpace(Space(*arrays[:3]), Space(*arrays[3:]), float(spread))
        return cls(space, weights, tags, tagset)


def _cross_fit(
    lemmas: Sequence[Lemma], decompose: Decomposition, tags: tuple[str, ...]
) -> tuple[Weights, float]:
    # A space flatters the labels that shaped it, so each half is replayed in the other's space.
    labelled = [lemma for lemma in lemmas if lemma.labels]
    trials = []
    for half in (labelled[::2], labelled[1::2]):
        blanked = {lemma: replace(lemma, labels=()) for lemma in half}
        teachers = [blanked.get(lemma, lemma) for lemma in lemmas]
        space = learn_joint_space(teachers, decompose)
        lessons = Lessons(space, tags, learn_tagset(space, teachers))
        trials += [trial for lemma in half for trial in replay(lessons, lemma)]
    return fit_weights(trials, len(tags))
