"""Wilson's (1927) interval for a proportion."""

import math
from collections.abc import Collection, Sequence
from statistics import NormalDist

from annotation.agreement.report import Statistic

_Z = NormalDist().inv_cdf(0.975)


def wilson_interval(value: float, size: float) -> tuple[float, float]:
    """The 95% bounds of a share seen on `size` independent tries, which need not be whole."""
    pull = _Z**2 / size
    centre = (value + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * value * (1 - value) + pull**2 / 4) / (1 + pull)
    # Rounding must not leave the value outside, nor a bound past 0 or 1.
    return max(0.0, min(value, centre - reach)), min(1.0, max(value, centre + reach))


def proportion(value: float, size: float) -> Statistic:
    low, high = wilson_interval(value, size)
    return {"value": value, "low": low, "high": high, "reason": None}


def share(clusters: Collection[Sequence[float]], reason_if_empty: str) -> Statistic:
    """Return hits over tries, from (hits, tries) pairs that are independent of each other.

    Wilson's interval, on the number of independent tries that would vary as much (Kish, 1965).
    """
    tries = sum(tried for _hits, tried in clusters)
    if not tries:
        return undefined(reason_if_empty)
    value = sum(hits for hits, _tried in clusters) / tries
    variance = sum((hits - value * tried) ** 2 for hits, tried in clusters) / tries**2
    size = min(tries, value * (1 - value) / variance) if variance > 1e-12 else len(clusters)
    return proportion(value, size)


def undefined(reason: str) -> Statistic:
    return {"value": None, "low": None, "high": None, "reason": reason}
