"""What the lemmas that share one list of labels teach each other."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

from senses.wsd.evidence import Lemma, Usage, stack
from senses.wsd.joint_space import JointSpace
from senses.wsd.targets import Vectors

_RIDGE = 1


class Tagset(NamedTuple):
    """A ridge regression from projected vectors to labels, with a column for each label."""

    labels: tuple[str, ...] = ()
    columns: Vectors = np.zeros((0, 0), dtype=np.float32)

    def scores(self, space: JointSpace, senses: Sequence[str], queries: Sequence[Usage]) -> Vectors:
        """Return queries × senses. A label that no other lemma has had scores 0."""
        chosen = np.array(self.labels)[:, None] == np.array(senses)
        scores: Vectors = (space.project(stack(queries)[:, None]) @ self.columns @ chosen)[:, 0]
        return scores


def learn_tagset(space: JointSpace, lemmas: Sequence[Lemma]) -> Tagset:
    shared = [lemma for lemma in lemmas if lemma.shared and lemma.labels]
    if not shared:
        return Tagset()
    usages = [usage for lemma in shared for usage in lemma.labels]
    labels, answers = np.unique([usage.sense for usage in usages], return_inverse=True)
    # It will serve other lemmas than these, so a frequent one must not speak for them all.
    weights = np.array([[len(one.labels) ** -0.5] for one in shared for _ in one.labels], "f4")
    rows = space.project(stack(usages))
    products = (weights * rows).T @ rows + _RIDGE * np.eye(rows.shape[1], dtype=np.float32)
    wanted = (weights * rows).T @ np.eye(len(labels), dtype=np.float32)[answers]
    return Tagset(tuple(map(str, labels)), scipy.linalg.solve(products, wanted, assume_a="pos"))
