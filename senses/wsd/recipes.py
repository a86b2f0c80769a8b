"""The ways to rank senses, and the one rule that they all obey."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from senses.wsd.classifier import Classifier
from senses.wsd.evidence import Lemma, Ranking, Usage, stack
from senses.wsd.space import unit
from senses.wsd.targets import Reading

# Called with a lemma, the usages that it may learn from, and the usages to rank.
Ranker = Callable[[Lemma, Sequence[Usage], Sequence[Usage]], list[Ranking | None]]

# A lemma learns from its newest labels only, which bounds the time of a suggestion.
REMEMBERED_LABELS = 300


@dataclass(frozen=True, slots=True)
class Recipe:
    """How to encode (None: not at all), and how to get a ranker from other lemmas' evidence."""

    reading: Reading | None
    learn: Callable[[Sequence[Lemma]], Ranker]
    calibrated: bool = False


def rank(ranker: Ranker, lemma: Lemma, queries: Sequence[Usage]) -> list[Ranking | None]:
    """Rank each query's senses, blind to all that was said of its sentence or of a copy of it."""
    spoken_of = {usage.sentence for usage in (*lemma.examples, *lemma.labels)}
    groups = defaultdict(list)
    for query in queries:
        groups[query.sentence if query.sentence in spoken_of else None].append(query)
    rankings: dict[Usage, Ranking | None] = {}
    for sentence, group in groups.items():
        examples = [usage for usage in lemma.examples if usage.sentence != sentence]
        labels = [usage for usage in lemma.labels if usage.sentence != sentence]
        known = examples + labels[-REMEMBERED_LABELS:]
        rankings.update(zip(group, ranker(lemma, known, group), strict=True))
    return [rankings[query] for query in queries]


def _most_frequent(
    lemma: Lemma, known: Sequence[Usage], queries: Sequence[Usage]
) -> list[Ranking | None]:
    counts = Counter(usage.sense for usage in known).most_common()
    ranking = Ranking([(sense, count / len(known)) for sense, count in counts])
    return [ranking if known else None] * len(queries)


def _nearest_mean(
    lemma: Lemma, known: Sequence[Usage], queries: Sequence[Usage]
) -> list[Ranking | None]:
    """Segonne's thesis, section 5.4: the sense whose mean vector is nearest by cosine."""
    if not known:
        return [None] * len(queries)
    senses = list(dict.fromkeys(usage.sense for usage in known))
    means = [stack(u for u in known if u.sense == sense).mean(axis=0) for sense in senses]
    scores = scipy.special.softmax(unit(stack(queries)) @ unit(np.array(means)).T, axis=1)
    return [Ranking([(senses[i], float(row[i])) for i in np.argsort(-row)]) for row in scores]


DEFAULT_READING = Reading(
    depth=2 / 3, layer_count=2, reach=32, context_depth=1 / 3, narrowing=(32, 8), meaning=True
)

RECIPES = {
    "default": Recipe(DEFAULT_READING, Classifier.learn, calibrated=True),
    "thesis": Recipe(Reading(depth=1, layer_count=1, reach=256), lambda lemmas: _nearest_mean),
    "mfs": Recipe(None, lambda lemmas: _most_frequent),
}
