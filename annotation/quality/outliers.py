"""Who stands out from their colleagues, each person being held against the others' median."""

from collections.abc import Mapping, Sequence
from statistics import median

# How far under the others a share must be to stand out, even with a narrow interval.
_NOTABLE_GAP = 0.15
_TIMES_AS_FAST = 3
_FEWEST_TIMED = 10


def well_below(shares: Mapping[int, tuple[float, float]]) -> set[int]:
    """`shares` gives each person's share and its upper bound."""
    usual = _of_the_others({user: value for user, (value, _high) in shares.items()})
    return {
        user
        for user, others in usual.items()
        if shares[user][1] < others and shares[user][0] < others - _NOTABLE_GAP
    }


def hasty(seconds: Mapping[int, Sequence[float]]) -> set[int]:
    """`seconds` gives each person's time on each of their items."""
    medians = {user: median(own) for user, own in seconds.items() if len(own) >= _FEWEST_TIMED}
    usual = _of_the_others(medians)
    return {user for user, others in usual.items() if _TIMES_AS_FAST * medians[user] <= others}


def _of_the_others(values: Mapping[int, float]) -> dict[int, float]:
    if len(values) < 2:
        return {}
    return {user: median(values[other] for other in values if other != user) for user in values}
