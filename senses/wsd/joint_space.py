"""The spaces of words and of their contexts, as one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from senses.wsd.evidence import Lemma, Usage, stack
from senses.wsd.pseudo_senses import pca
from senses.wsd.space import Decomposition, Sample, Space, learn_space, unit
from senses.wsd.targets import Vectors, context_part, meaning_part, word_part

_WORD_SHARE, _CONTEXT_SHARE = 2 / 3, 1 / 3
_USUAL_SPREAD = 0.6
_LEAST_SPREAD = 0.1
_MOST_IMAGES = 4000
# By space and method, then by a vector's id: its image, and itself, so that the id stays its own.
_images: dict[object, dict[int, tuple[Vectors, Vectors]]] = {}


@dataclass(frozen=True, slots=True, eq=False)
class JointSpace:
    """Compares words with words and contexts with contexts, each in its own space.

    `spread` is the mean cosine distance between two occurrences of a lemma.
    """

    word: Space
    context: Space
    spread: float

    def project(self, vectors: Vectors) -> Vectors:
        """Return unit vectors."""
        words = self.word.project(word_part(vectors))
        contexts = self.context.project(context_part(vectors))
        return np.concatenate([_WORD_SHARE**0.5 * words, _CONTEXT_SHARE**0.5 * contexts], axis=-1)

    def meanings(self, vectors: Vectors) -> Vectors:
        """Return unit vectors, in which a word can be compared with a gloss."""
        centre = np.hstack([self.word.centre, self.context.centre])
        return unit(meaning_part(vectors) - meaning_part(centre))

    def points_of(self, vectors: Sequence[Vectors]) -> Vectors:
        """`project`, for vectors that the next ranking will ask for again."""
        return _remembered(self, JointSpace.project, vectors)

    def meanings_of(self, vectors: Sequence[Vectors]) -> Vectors:
        return _remembered(self, JointSpace.meanings, vectors)


def _remembered(
    space: JointSpace, image: Callable[[JointSpace, Vectors], Vectors], vectors: Sequence[Vectors]
) -> Vectors:
    if sum(map(len, list(_images.values()))) > _MOST_IMAGES:
        _images.clear()
    known = _images.setdefault((space, image), {})
    if new := [vector for vector in vectors if id(vector) not in known]:
        # Row by row, or the last digits would depend on which vectors were new together.
        made = image(space, np.array(new, dtype=np.float32)[:, None])[:, 0]
        known.update((id(vector), (row, vector)) for vector, row in zip(new, made, strict=True))
    return np.array([known[id(vector)][0] for vector in vectors])


def learn_joint_space(lemmas: Sequence[Lemma], decompose: Decomposition = pca) -> JointSpace:
    """Learn from whatever there is: labels, examples, or unlabelled occurrences alone."""
    samples = [_sample(lemma) for lemma in lemmas if _usages(lemma)]
    word = learn_space(_parts(samples, word_part), decompose)
    context = learn_space(_parts(samples, context_part), decompose)
    return JointSpace(word, context, _spread(JointSpace(word, context, _USUAL_SPREAD), samples))


def _usages(lemma: Lemma) -> list[Usage]:
    return [*lemma.examples, *(lemma.occurrences or lemma.labels)]


def _sample(lemma: Lemma) -> Sample:
    usages, known = _usages(lemma), [*lemma.examples, *lemma.labels]
    forms, senses = [usage.target.form for usage in usages], [usage.sense for usage in known]
    vectors = stack(usages + known)
    return Sample(vectors[: len(usages)], forms, vectors[len(usages) :], senses)


def _parts(samples: Iterable[Sample], part: Callable[[Vectors], Vectors]) -> list[Sample]:
    return [one._replace(vectors=part(one.vectors), labelled=part(one.labelled)) for one in samples]


def _spread(space: JointSpace, samples: Iterable[Sample]) -> float:
    pairs, distance = 1, _USUAL_SPREAD
    for sample in samples:
        count, total = len(sample.vectors), space.project(sample.vectors).sum(axis=0)
        pairs += count * (count - 1)
        distance += count**2 - float(total @ total)
    return max(distance / pairs, _LEAST_SPREAD)
