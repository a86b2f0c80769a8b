"""Pairs of senses, with all the evidence that they are one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np

from annotation.agreement import Agreement, Statistic
from annotation.lab.material import Material, Specimen
from core import limits
from senses.lab import FEWEST_POINTS, Findings, likeness, shared_words

# Keeps one slip towards a rare sense from looking like chance.
_CAUTION = 2
# The scores from which two senses are said to be maybe one, and under which to look distinct.
_LIKELY, _UNLIKELY = 0.5, 0.25
_CLEAR_GAP = 1.6

_Two = tuple[str, str]


@dataclass(frozen=True)
class Pair:
    """A detector that has nothing to go on says None. docs/methods.md defines each."""

    senses: _Two
    score: float
    points: tuple[int, int]
    gap: float | None
    pseudo_share: float | None
    neighbourhood: float | None
    knowledge_base: float | None
    shared_words: list[str]
    confusion: float | None
    confused_items: int

    @property
    def likely(self) -> bool:
        return self.score >= _LIKELY

    @property
    def unlikely(self) -> bool:
        return self.score < _UNLIKELY

    @property
    def thin(self) -> bool:
        """Whether there are too few sentences for the vectors to tell."""
        return self.gap is None or min(self.points) < FEWEST_POINTS

    @property
    def apart(self) -> bool:
        """Whether the vectors clearly tell the two senses' sentences apart."""
        return self.gap is not None and self.gap >= _CLEAR_GAP


def ranked_pairs(material: Material, findings: Findings | None) -> list[Pair]:
    """The pairs of today's senses that anything speaks for, likeliest first."""
    known = findings["senses"] if findings else {}
    measured = {frozenset(pair["senses"]): pair for pair in findings["pairs"]} if findings else {}
    votes = {key: sense["votes"] for key, sense in known.items()}
    sizes = Counter({key: sense["points"] for key, sense in known.items()})
    coincidences, confused = _coincidences(material.items), confused_items(material.items)
    pairs = []
    for one, other in _candidates(material, votes, [*measured, *confused]):
        found, items = measured.get(frozenset((one, other))), confused[frozenset((one, other))]
        listed = material.words[one], material.words[other]
        knowledge, words = shared_words(listed, (votes.get(one, {}), votes.get(other, {})))
        if found or items or words:
            gap, around, share = (
                (found["gap"], found["neighbourhood"], found["pseudo_share"])
                if found
                else (None, None, None)
            )
            points, mixed = (sizes[one], sizes[other]), _confusion(coincidences, one, other)
            score = likeness(
                gap=gap,
                points=points,
                neighbourhood=around,
                knowledge_base=knowledge,
                confusion=mixed,
            )
            evidence = gap, share, around, knowledge, words, mixed, items
            pairs.append(Pair((one, other), score, points, *evidence))
    return sorted(pairs, key=lambda pair: -pair.score)


def _candidates(
    material: Material, votes: Mapping[str, Iterable[str]], met: Iterable[frozenset[str]]
) -> list[_Two]:
    """The pairs that were `met` or share a word, in the inventory's order."""
    keys = list(material.senses)
    places = {key: place for place, key in enumerate(keys)}
    holders = defaultdict(list)
    for key in keys:
        for word in {*material.words[key], *votes.get(key, ())}:
            holders[word].append(key)
    groups = [*met, *(group for group in holders.values() if len(group) <= limits.PAIRED_SENSES)]
    numbered = (sorted(places[key] for key in group if key in places) for group in groups)
    twos = {two for group in numbered for two in combinations(group, 2)}
    return [(keys[one], keys[other]) for one, other in sorted(twos)]


def confused_items(items: Iterable[Specimen]) -> Counter[frozenset[str]]:
    """For every two answers, the number of items that were given both."""
    return Counter(frozenset(two) for item in items for two in combinations(item.labels, 2))


def kappa_after_merge(agreement: Agreement, senses: _Two) -> Statistic:
    """`agreement` is that of one lemma."""
    table = agreement.table
    if all(sense in table.category_labels for sense in senses):
        kept, merged = map(table.category_labels.index, senses)
        category = np.where(table.category == merged, kept, table.category)
        agreement = Agreement(replace(table, category=category))
    kappa: Statistic = agreement.overall["cohen_kappa"]
    return kappa


def _coincidences(items: Iterable[Specimen]) -> dict[_Two, float]:
    """Krippendorff's matrix, in which a label weighs 1 however many share its item."""
    matrix: dict[_Two, float] = {}
    for item in (item for item in items if item.labels.total() > 1):
        for one, other in product(item.labels, repeat=2):
            couples = item.labels[one] * (item.labels[other] - (one == other))
            matrix[one, other] = matrix.get((one, other), 0) + couples / (item.labels.total() - 1)
    return matrix


def _confusion(coincidences: dict[_Two, float], one: str, other: str) -> float | None:
    """Their confusions, over those of annotators who chose between the two at random."""
    if (one, one) not in coincidences or (other, other) not in coincidences:
        return None
    mixed = coincidences.get((one, other), 0)
    first, second = coincidences[one, one] + mixed, coincidences[other, other] + mixed
    return mixed and min(1, mixed / (first * second / (first + second) + _CAUTION))
