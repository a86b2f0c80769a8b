"""The cues that speak for each sense of an occurrence. Calibration weighs them."""

from collections.abc import Sequence

import numpy as np

from senses.wsd.evidence import Lemma, Usage, stack
from senses.wsd.joint_space import JointSpace
from senses.wsd.likeness import Likeness, compare
from senses.wsd.space import Space
from senses.wsd.targets import Vectors, word_part

# Stands for all the senses that an unknown inventory may hold.
UNSEEN = ""
_RIDGE = 0.6


def candidates(lemma: Lemma, known: Sequence[Usage]) -> list[str]:
    return list(lemma.senses) or [*dict.fromkeys(usage.sense for usage in known), UNSEEN]


def cues(
    space: JointSpace, lemma: Lemma, known: Sequence[Usage], queries: Sequence[Usage]
) -> Vectors:
    """Return an array of queries × candidates × cues.

    The cues are: the cosine to the sense's mean; a ridge regression, which also learns how common
    the sense is; the likeness to its gloss; and, for a sense that has no example yet, that fact,
    how many examples the others have, and how many senses share its lot. The last two let the
    regression count for more as examples come, and temper its taste for common senses.
    """
    senses = candidates(lemma, known)
    column = {sense: index for index, sense in enumerate(senses)}
    answers = np.eye(len(senses), dtype=np.float32)[[column[usage.sense] for usage in known]]
    unseen = ~answers.any(axis=0)
    table = np.zeros((len(queries), len(senses), 8), dtype=np.float32)
    if known:
        likeness = compare(space, lemma.occurrences, known, queries)
        table[:, :, 0] = np.where(unseen, 0, 1 - (1 - _to_means(likeness, answers)) / space.spread)
        table[:, :, 1] = _ridge(likeness, answers, _RIDGE * space.spread)
    if len(lemma.glosses) > 1:
        glossed = [column[sense] for sense in lemma.glosses]
        table[:, glossed, 2] = _glosses(space.word, lemma, queries)
    table[:, unseen, 3:6] = 1, np.log1p(len(known)), np.log(max(1, unseen.sum()))
    table[:, :, 6] = table[:, :, 1] * np.log1p(len(known))
    table[:, :, 7] = np.log(np.maximum(answers.sum(axis=0), 1))
    return table


def _to_means(likeness: Likeness, answers: Vectors) -> Vectors:
    sums, count = likeness.plain @ answers, len(answers)
    squares = (sums[:count] * answers).sum(axis=0)
    cosines: Vectors = sums[count:] / np.sqrt(np.maximum(squares, 1e-9))
    return cosines


def _ridge(likeness: Likeness, answers: Vectors, penalty: float) -> Vectors:
    count = len(answers)
    kernel = likeness.smoothed[:count] + penalty * np.eye(count, dtype=np.float32)
    return likeness.smoothed[count:] @ np.linalg.solve(kernel, answers)


def _glosses(space: Space, lemma: Lemma, queries: Sequence[Usage]) -> Vectors:
    # Glosses and sentences lie far apart, so compare how each departs from its own kind.
    glosses = word_part(np.array(list(lemma.glosses.values()), dtype=np.float32))
    words, count = word_part(stack([*lemma.occurrences, *queries])), len(lemma.occurrences)
    usual = (space.centre + words[:count].sum(axis=0)) / np.float32(count + 1)
    differences = np.vstack([glosses - glosses.mean(axis=0), words[count:] - usual])
    departures = space.project_differences(differences)
    return departures[len(glosses) :] @ departures[: len(glosses)].T
