"""Scores of answers against gold, with 95% intervals and paired tests. It needs no Django.

Precision, recall and F1 are those of the scorer of Raganato, Camacho-Collados and Navigli (2017).
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from typing import NamedTuple, TypedDict

import numpy as np
from numpy.typing import NDArray

from annotation.agreement import Statistic
from annotation.agreement.wilson import proportion, share, undefined
from core.translation import gettext as _

_ROUNDS = 9_999
_ROUNDING_ERROR = 1e-12

_Sense = tuple[Hashable, str]


class Case(NamedTuple):
    """An item: any of `gold` is right. With no answer, the system abstained."""

    lemma: Hashable
    gold: Collection[str]
    answers: Sequence[str]

    @property
    def credit(self) -> float:
        """The share of the answers that are right."""
        right = sum(map(self.gold.__contains__, self.answers))
        return right / len(self.answers) if right else 0.0


class Scores(TypedDict):
    items: int
    answered: int
    precision: Statistic
    recall: Statistic
    f1: Statistic
    macro_f1: Statistic


class Paired(TypedDict):
    """`wins` and `losses` count the items on which the first earns more, and less."""

    difference: Statistic
    p_value: float | None
    wins: int
    losses: int


class SenseTally(NamedTuple):
    """Items, or shares of items, rightly given the sense, wrongly given it, and denied it."""

    right: float = 0
    wrongly_given: float = 0
    missed: float = 0

    @property
    def size(self) -> float:
        return self.right + (self.wrongly_given + self.missed) / 2

    @property
    def is_attested(self) -> bool:
        return self.right + self.missed > 0

    @property
    def f1(self) -> float:
        return self.right / self.size


_Kinds = list[tuple[list[tuple[_Sense, SenseTally]], int]]


def score(cases: Sequence[Case]) -> Scores:
    outcomes = [(case.credit, bool(case.answers)) for case in cases]
    answered = [outcome for outcome in outcomes if outcome[1]]
    reason = _("It answered no item that has gold.") if cases else _no_gold()
    return {
        "items": len(cases),
        "answered": len(answered),
        "precision": share(answered, reason),
        "recall": share([(credit, 1) for credit, _tried in outcomes], reason),
        # The harmonic mean of the two, written as one share.
        "f1": share([(credit, (1 + tried) / 2) for credit, tried in outcomes], reason),
        "macro_f1": macro_f1(cases),
    }


def unscored(reason: str) -> Scores:
    none = undefined(reason)
    return Scores(items=0, answered=0, precision=none, recall=none, f1=none, macro_f1=none)


def sense_tallies(cases: Sequence[Case]) -> dict[_Sense, SenseTally]:
    return _summed(_kinds(cases))


def macro_f1(cases: Sequence[Case]) -> Statistic:
    """The mean of F1 over the senses that the gold attests, so that rare ones weigh as much.

    A bootstrap would lose the rare senses. The variance is summed over the items instead, each
    taken against what the other items say of its senses, and gives Wilson's interval its size.
    """
    kinds = _kinds(cases)
    senses = {sense: tally for sense, tally in _summed(kinds).items() if tally.is_attested}
    if not senses:
        return undefined(_no_gold())
    value = min(1.0, sum(tally.f1 for tally in senses.values()) / len(senses))

    def pull(own: SenseTally, whole: SenseTally) -> float:
        elsewhere = (whole.right - own.right + value) / (whole.size - own.size + 1)
        return (own.right - elsewhere * own.size) / whole.size / len(senses)

    variance = sum(
        count * sum(pull(own, senses[sense]) for sense, own in tallies if sense in senses) ** 2
        for tallies, count in kinds
    )
    size = len(senses) ** 2 / sum(1 / tally.size for tally in senses.values())
    if variance > _ROUNDING_ERROR and 0 < value < 1:
        size = min(len(cases), value * (1 - value) / variance)
    return proportion(value, size)


def compare(one: Sequence[Case], other: Sequence[Case]) -> Paired:
    """The first F1 less the second, on the same items in the same order.

    The interval is a paired bootstrap's, and the two-sided test is by approximate randomisation
    (Yeh, 2000). Items that fare alike are drawn together, so a round's cost does not grow.
    """
    kinds = Counter(
        (a.credit, bool(a.answers), b.credit, bool(b.answers))
        for a, b in zip(one, other, strict=True)
    )
    if not kinds:
        return Paired(difference=undefined(_no_gold()), p_value=None, wins=0, losses=0)
    table, counts = np.array(sorted(kinds)), np.array([kinds[kind] for kind in sorted(kinds)])
    chance, size = np.random.default_rng(0), len(one)

    def difference(sums: NDArray[np.float64]) -> NDArray[np.float64]:
        return 2 * (sums[..., 0] / (size + sums[..., 1]) - sums[..., 2] / (size + sums[..., 3]))

    value = float(difference(counts @ table))
    swapped = chance.binomial(counts, 0.5, (_ROUNDS, len(counts)))
    by_luck = difference((counts - swapped) @ table + swapped @ table[:, [2, 3, 0, 1]])
    as_large = int((abs(by_luck) >= abs(value) - _ROUNDING_ERROR).sum())
    resampled = difference(chance.multinomial(size, counts / size, _ROUNDS) @ table)
    low, high = map(float, np.quantile(resampled, [0.025, 0.975]))
    return Paired(
        difference=Statistic(value=value, low=min(low, value), high=max(high, value), reason=None),
        p_value=(1 + as_large) / (1 + _ROUNDS),
        wins=int(counts[table[:, 0] > table[:, 2]].sum()),
        losses=int(counts[table[:, 0] < table[:, 2]].sum()),
    )


def _kinds(cases: Sequence[Case]) -> _Kinds:
    """Most of a lemma's items fare alike, so each kind is tallied once."""
    counts = Counter((lemma, tuple(gold), tuple(answers)) for lemma, gold, answers in cases)
    return [(list(_tallies(Case(*kind))), count) for kind, count in counts.items()]


def _summed(kinds: _Kinds) -> dict[_Sense, SenseTally]:
    sums: dict[_Sense, list[float]] = defaultdict(lambda: [0, 0, 0])
    for tallies, count in kinds:
        for sense, (right, wrongly_given, missed) in tallies:
            total = sums[sense]
            total[0] += count * right
            total[1] += count * wrongly_given
            total[2] += count * missed
    return {sense: SenseTally(*amounts) for sense, amounts in sums.items()}


def _tallies(case: Case) -> Iterator[tuple[_Sense, SenseTally]]:
    """Several answers share the item. What it does not earn is missed by its gold senses alike."""
    missed = (1 - case.credit) / len(case.gold)
    for key in dict.fromkeys((*case.gold, *case.answers)):
        given = case.answers.count(key) / (len(case.answers) or 1)
        tally = SenseTally(given, 0, missed) if key in case.gold else SenseTally(0, given, 0)
        yield (case.lemma, key), tally


def _no_gold() -> str:
    return _("No item has gold yet.")
