"""The share of tags that were judged correct, with its interval."""

from collections import Counter
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from annotation.agreement import Statistic
from annotation.agreement.wilson import proportion, undefined
from annotation.answers import CORRECT
from annotation.models import Item


class Outcome(StrEnum):
    CORRECT = "correct"
    INCORRECT = "incorrect"
    DISPUTED = "disputed"
    AWAITING = "awaiting"
    EXCLUDED = "excluded"
    DROPPED = "dropped"


SETTLED = (Outcome.CORRECT, Outcome.INCORRECT)
UNSETTLED = (Outcome.DISPUTED, Outcome.AWAITING)
_BY_STATUS: dict[str, Outcome] = {
    Item.Status.OPEN: Outcome.AWAITING,
    Item.Status.DISPUTED: Outcome.DISPUTED,
    Item.Status.DROPPED: Outcome.DROPPED,
}


class Judged(NamedTuple):
    lemma: str
    confidence: float | None
    outcome: Outcome


def outcome_of(status: str, answers: list[str] | None) -> Outcome:
    if status in _BY_STATUS:
        return _BY_STATUS[status]
    if not answers:
        return Outcome.EXCLUDED
    return Outcome.CORRECT if answers == [CORRECT] else Outcome.INCORRECT


def precision_figures(items: Sequence[Judged], weights: Mapping[str, float]) -> dict[str, Any]:
    """`weights` has the tags that an item of each lemma stands for; 1 if it is absent.

    `at_worst` and `at_best` count every unsettled item as incorrect, or as correct.
    """
    counts = Counter(item.outcome for item in items)
    used = sum(counts[outcome] for outcome in SETTLED)
    mass = dict.fromkeys(Outcome, 0.0)
    squares = 0.0
    for item in items:
        weight = weights.get(item.lemma, 1)
        mass[item.outcome] += weight
        squares += weight**2 * (item.outcome in SETTLED)
    correct, settled = mass[Outcome.CORRECT], mass[Outcome.CORRECT] + mass[Outcome.INCORRECT]
    unsettled = sum(mass[outcome] for outcome in UNSETTLED)
    # Kish's (1965) effective size, which is the plain count where the weights are equal.
    precision = proportion(correct / settled, settled**2 / squares) if used else _none(counts)
    return {
        "items": used,
        "correct": counts[Outcome.CORRECT],
        "left_out": len(items) - used,
        "left_out_reasons": {o.value: counts[o] for o in Outcome if o not in SETTLED},
        "precision": precision,
        "unsettled_range": {
            "at_worst": correct / (settled + unsettled),
            "at_best": (correct + unsettled) / (settled + unsettled),
        }
        if unsettled
        else None,
    }


def _none(counts: Counter[Outcome]) -> Statistic:
    if counts[Outcome.DISPUTED]:
        return undefined(_("No tag is settled yet: the judges disagree."))
    if counts[Outcome.AWAITING]:
        return undefined(_("No tag has all its judgements yet."))
    if counts:
        return undefined(_("Every tag was excluded or dropped."))
    return undefined(_("There is no tag that you may see."))
