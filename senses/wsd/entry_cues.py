"""The cues that a dictionary gives for each sense, with no label and no example."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from senses.wsd.evidence import Lemma, Marks, Usage
from senses.wsd.frames import frame_of
from senses.wsd.joint_space import JointSpace
from senses.wsd.space import unit
from senses.wsd.targets import Vectors

_SELDOM = re.compile(
    r"vieil|vieux|désuet|archa|obsol|dated|veralte|\brare|selten|histori", re.IGNORECASE
)
_MOST_TAGS = 16
# After so many labels, what the dictionary tells of a sense's frequency counts for half.
_HALF_LIFE = 4


def gloss_cue(space: JointSpace, lemma: Lemma, queries: Sequence[Usage]) -> Vectors:
    """Return queries × senses: how near each is in meaning to each gloss.

    A sense with no gloss gets the mean of the others. A query is read together with the occurrences
    that resemble it, since one sentence often says too little.
    """
    glosses = space.meanings_of(list(lemma.glosses.values()))
    count = len(lemma.occurrences)
    meanings = space.meanings_of([usage.vector for usage in (*lemma.occurrences, *queries)])
    departures = unit(meanings - meanings[:count].sum(axis=0) / (count + 1))
    sentences = np.array([usage.sentence for usage in (*lemma.occurrences, *queries)])
    # Each query is a matrix of one row, so that its figures are the same in any batch.
    pulls = np.maximum(departures[count:, None] @ departures[:count].T, 0)
    pulls[sentences[count:, None, None] == sentences[:count]] = 0
    pulled = meanings[count:, None] @ glosses.T + pulls @ (meanings[:count] @ glosses.T)
    blended = pulled[:, 0] / (1 + pulls.sum(axis=2))
    table = np.zeros((len(queries), len(lemma.senses)), dtype=np.float32)
    table[:, [lemma.senses.index(sense) for sense in lemma.glosses]] = blended - blended.mean(
        axis=1, keepdims=True
    )
    return table


def construction_cues(lemma: Lemma, queries: Sequence[Usage]) -> Vectors:
    """Return queries × senses × 2: for the pronoun, then the preposition, that a sense calls for.

    Each is 1 where the sentence has it, and -1 where it has not.
    """
    table = np.zeros((len(queries), len(lemma.senses), 2), dtype=np.float32)
    for column, marks in enumerate(_marks(lemma)):
        if marks.pronominal:
            table[:, column, 0] = [2 * frame_of(query.target).reflexive - 1 for query in queries]
        if marks.prepositions:
            found = (frame_of(query.target).preposition for query in queries)
            table[:, column, 1] = [2 * (word in marks.prepositions) - 1 for word in found]
    return table


def frequency_cues(lemma: Lemma, labels: int, tags: Sequence[str]) -> Vectors:
    """Return senses × cues: what hints at how common each is, until labels tell better.

    They are its rank where the order is by frequency, its rank in any other order, whether it is
    marked as old or rare, and then whether it has each of `tags`.
    """
    table = np.zeros((len(lemma.senses), 3 + len(tags)), dtype=np.float32)
    table[:, 0 if lemma.by_frequency else 1] = -np.log1p(np.arange(len(table)))
    for row, marks in zip(table, _marks(lemma), strict=True):
        if marks.tags:
            row[2:] = any(map(_SELDOM.search, marks.tags)), *(tag in marks.tags for tag in tags)
    return table * np.float32(_HALF_LIFE / (_HALF_LIFE + labels))


def common_tags(lemmas: Iterable[Lemma]) -> tuple[str, ...]:
    """Those whose worth can be learned: the commonest that two labelled lemmas or more have."""
    counts = Counter(
        tag
        for lemma in lemmas
        if lemma.labels
        for tag in sorted({tag for marks in lemma.marks.values() for tag in marks.tags})
    )
    return tuple(tag for tag, count in counts.most_common(_MOST_TAGS) if count > 1)


def _marks(lemma: Lemma) -> list[Marks]:
    return [lemma.marks.get(sense, Marks()) for sense in lemma.senses]
