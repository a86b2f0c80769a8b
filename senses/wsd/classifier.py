"""The default recipe: a learned space, and calibrated cues within it."""

import io
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from typing import Self

import numpy as np
from scipy.special import softmax

from senses.wsd.calibration import STARTING_WEIGHTS, Weights, fit_weights, replay
from senses.wsd.cues import UNSEEN, candidates, cues
from senses.wsd.evidence import Lemma, Ranking, Usage, stack
from senses.wsd.joint_space import JointSpace, learn_joint_space
from senses.wsd.pseudo_senses import pca, robust_pca
from senses.wsd.space import Decomposition, Space


@dataclass(frozen=True, slots=True, eq=False)
class Classifier:
    """What many lemmas have taught. It ranks the senses of any lemma from that lemma's evidence."""

    space: JointSpace
    weights: Weights

    @classmethod
    def learn(cls, lemmas: Sequence[Lemma]) -> Self:
        """Learn the space by PCA or by robust PCA, whichever better predicts unseen lemmas."""
        if sum(bool(lemma.labels) for lemma in lemmas) < 2:
            return cls(learn_joint_space(lemmas), STARTING_WEIGHTS)
        fits = {method: _cross_fit(lemmas, method) for method in (pca, robust_pca)}
        best = min(fits, key=lambda method: fits[method][1])
        return cls(learn_joint_space(lemmas, best), fits[best][0])

    def __call__(
        self, lemma: Lemma, known: Sequence[Usage], queries: Sequence[Usage]
    ) -> list[Ranking | None]:
        if not known and len(lemma.glosses) < 2:
            return [None] * len(queries)
        senses = candidates(lemma, known)
        chances = softmax(cues(self.space, lemma, known, queries) @ self.weights, axis=1)
        return [
            Ranking([(senses[i], float(row[i])) for i in order if senses[i] != UNSEEN])
            for row, order in zip(chances, np.argsort(-chances, kind="stable"), strict=True)
        ]

    def nearest(self, query: Usage, usages: Sequence[Usage]) -> Usage:
        return usages[int(self.space.cosines(stack([query, *usages]), 1)[1:].argmax())]

    def to_bytes(self) -> bytes:
        buffer, space = io.BytesIO(), self.space
        np.savez(buffer, *astuple(space.word), *astuple(space.context), space.spread, self.weights)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        *arrays, spread, weights = np.load(io.BytesIO(data)).values()
        return cls(JointSpace(Space(*arrays[:3]), Space(*arrays[3:]), float(spread)), weights)


def _cross_fit(lemmas: Sequence[Lemma], decompose: Decomposition) -> tuple[Weights, float]:
    # A space flatters the labels that shaped it, so each half is replayed in the other's space.
    labelled = [lemma for lemma in lemmas if lemma.labels]
    trials = []
    for half in (labelled[::2], labelled[1::2]):
        blanked = {lemma: replace(lemma, labels=()) for lemma in half}
        space = learn_joint_space([blanked.get(lemma, lemma) for lemma in lemmas], decompose)
        trials += [trial for lemma in half for trial in replay(space, lemma)]
    return fit_weights(trials)
