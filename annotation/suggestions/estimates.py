"""Medians and differences, each with a 95% interval or a reason."""

import math
from collections.abc import Collection
from statistics import median

import scipy
from django.utils.translation import gettext as _

from annotation.agreement import Statistic
from annotation.agreement.wilson import undefined

# With fewer values, even the least and the greatest do not make a 95% interval for the median.
_FEWEST_FOR_A_MEDIAN = 6


def middle(values: Collection[float]) -> Statistic:
    """Return the median, between the two order statistics that hold it 95% of the time."""
    ordered, count = sorted(values), len(values)
    if count < _FEWEST_FOR_A_MEDIAN:
        return undefined(_("Too few items were timed."))
    outside = int((scipy.special.bdtr(range(count), count, 0.5) <= 0.025).sum()) - 1
    low, high = ordered[outside], ordered[-1 - outside]
    return {"value": median(ordered), "low": low, "high": high, "reason": None}


def difference(first: Statistic, second: Statistic) -> Statistic:
    """Return the first less the second, for independent groups (Newcombe, 1998, method 10)."""
    one, other = _margins(first), _margins(second)
    if one is None or other is None:
        return undefined(first["reason"] or second["reason"] or "")
    value = one[0] - other[0]
    low, high = value - math.hypot(one[1], other[2]), value + math.hypot(one[2], other[1])
    return {"value": value, "low": low, "high": high, "reason": None}


def _margins(statistic: Statistic) -> tuple[float, float, float] | None:
    value, low, high = statistic["value"], statistic["low"], statistic["high"]
    if value is None or low is None or high is None:
        return None
    return value, value - low, high - value
