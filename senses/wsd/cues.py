"""The cues that speak for each sense of an occurrence. Calibration weighs them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.pos import VERB
from senses.wsd.entry_cues import construction_cues, frequency_cues, gloss_cue
from senses.wsd.evidence import Lemma, Usage
from senses.wsd.frames import frame_numbers
from senses.wsd.joint_space import JointSpace
from senses.wsd.likeness import Likeness, compare
from senses.wsd.tagsets import Tagset
from senses.wsd.targets import Vectors

# Each cue, with the weight that it has until a team's decisions correct it. Stored classifiers
# keep their weights in this order, so a new cue goes last. Those of tags follow, and start at 0.
CUES = {
    "the cosine to the mean of the sense's usages": 3,
    "a ridge regression, which also learns how common the sense is": 2,
    "the likeness to its gloss": 10,
    "it has no usage yet": 1,
    "if so, how many the others have": -0.5,
    "and how many senses share its lot": -1,
    "the regression again, to count for more as labels come": 0.5,
    "its number of usages, to temper the regression's taste for common senses": 0,
    "its usages are reflexive, or not, as the sentence is": 1,
    "they have the sentence's preposition": 0.5,
    "it is pronominal, and the sentence has a pronoun or lacks one": 2,
    "likewise for the preposition that its entry names": 1,
    "in a tagset, what other lemmas' labels say": 5,
    "the probability that an outside system gives it": 2,
    "its rank in an order of frequency": 1,
    "its rank in another order": 0,
    "it is marked as old or rare": -1,
}
# Stands for all the senses that an unknown inventory may hold.
UNSEEN = ""
_RIDGE = 0.6


class Lessons(NamedTuple):
    """What the cues take from other lemmas. `tags` are those that have a cue of their own."""

    space: JointSpace
    tags: tuple[str, ...] = ()
    tagset: Tagset = Tagset()


def candidates(lemma: Lemma, known: Sequence[Usage]) -> list[str]:
    return list(lemma.senses) or [*dict.fromkeys(usage.sense for usage in known), UNSEEN]


def cues(
    lessons: Lessons, lemma: Lemma, known: Sequence[Usage], queries: Sequence[Usage]
) -> Vectors:
    """Return an array of queries × candidates × cues: those of `CUES`, then one for each tag."""
    space, tags, tagset = lessons
    senses = candidates(lemma, known)
    column = {sense: index for index, sense in enumerate(senses)}
    answers = np.eye(len(senses), dtype=np.float32)[[column[usage.sense] for usage in known]]
    unseen, labels = ~answers.any(axis=0), len({*known} - {*lemma.examples})
    table = np.zeros((len(queries), len(senses), len(CUES) + len(tags)), dtype=np.float32)
    if known:
        likeness = compare(space, lemma.occurrences, known, queries)
        table[:, :, 0] = np.where(unseen, 0, 1 - (1 - _to_means(likeness, answers)) / space.spread)
        table[:, :, 1] = _ridge(likeness, answers, _RIDGE * space.spread)
    if len(lemma.glosses) > 1:
        table[:, :, 2] = gloss_cue(space, lemma, queries)
    table[:, unseen, 3:6] = 1, np.log1p(len(known)), np.log(max(1, unseen.sum()))
    table[:, :, 6] = table[:, :, 1] * np.log1p(labels)
    table[:, :, 7] = np.log(np.maximum(answers.sum(axis=0), 1))
    if known and lemma.pos == VERB:
        table[:, :, 8:10] = _frames(lemma, known, queries, answers)
    if lemma.shared and tagset.labels:
        table[:, :, 12] = tagset.scores(space, senses, queries)
    if lemma.opinions:
        opinions = [lemma.opinions.get(query.target, {}) for query in queries]
        table[:, :, 13] = [[opinion.get(sense, 0) for sense in senses] for opinion in opinions]
    if lemma.senses:
        table[:, :, 10:12] = construction_cues(lemma, queries)
        table[:, :, 14:] = frequency_cues(lemma, labels, tags)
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


def _frames(
    lemma: Lemma, known: Sequence[Usage], queries: Sequence[Usage], answers: Vectors
) -> Vectors:
    """How much oftener than the lemma each sense has a query's pronoun and preposition, as logs."""
    asked, others = (
        np.array([frame_numbers(usage.target) for usage in usages])
        for usages in (queries, [*known, *lemma.occurrences])
    )
    same = asked[:, None] == others
    usual = (same.sum(axis=1, keepdims=True) + 1) / (len(others) + 1)
    # One made-up usage that is like the whole lemma keeps a count of 0 from ruling a sense out.
    counts = answers.T @ same[:, : len(known)]
    ratios: Vectors = np.log((counts / usual + 1) / (answers.sum(axis=0)[:, None] + 1))
    return ratios
