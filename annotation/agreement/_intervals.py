"""From terms to estimates with 95% score intervals.

Value plus or minus two standard errors has no width at perfect agreement and misses often when
one sense dominates. A score interval keeps every coefficient k from which the estimate is less
than 1.96 standard errors away, the error being the one that k itself would have (Wilson 1927;
Donner and Eliasziw 1992 for kappa). A model gives the shape of the variance as k moves, and the
spread of the items gives its scale.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from annotation.agreement._arrays import Floats, Integers, ratio, sums
from annotation.agreement._coefficients import Terms

_Z = 1.959964
_HALVINGS = 20
_ROUNDING_ERROR = 1e-12


class Estimates(NamedTuple):
    """A coefficient for each of several groups of items; `value` is NaN where it is undefined.

    `centre` is the value without the bias of small strata. `squares` sums the items' squared
    influences. `step` is what one dissenting label adds to an item's Do.
    """

    value: Floats
    centre: Floats
    expected: Floats
    squares: Floats
    items: Floats
    step: Floats


def estimate(
    terms: Terms, weight: Floats, size: Integers | int, group: Integers, groups: int
) -> Estimates:
    """Average the terms of each group."""
    return estimate_with_influence(terms, weight, size, group, groups)[0]


def estimate_with_influence(
    terms: Terms, weight: Floats, size: Integers | int, group: Integers, groups: int
) -> tuple[Estimates, Floats, Floats]:
    """Also return each centre's De, and how far an item of each unit pulls its group's centre."""
    items = sums(group, weight, groups)
    part = weight * ratio(np.ones(groups), items)[group]
    observed, expected, unbiased = (sums(group, part * term, groups) for term in terms)
    step = sums(group, part * 2 / size, groups) if np.ndim(size) else np.full(groups, 2 / size)
    value, centre, unbiased = coefficient(observed, expected, unbiased, items)
    inverse = ratio(np.ones(groups), unbiased)
    influence = ((1 - centre)[group] * terms.unbiased - terms.observed) * inverse[group]
    squares = sums(group, weight * influence**2, groups)
    return Estimates(value, centre, expected, squares, items, step), unbiased, influence


def coefficient(
    observed: Floats, expected: Floats, unbiased: Floats, items: Floats
) -> tuple[Floats, Floats, Floats]:
    """Return the value, the centre, and the De that the centre is taken with."""
    defined = (items > 1) & (expected > _ROUNDING_ERROR)
    value = np.where(defined, 1 - ratio(observed, expected), np.nan)
    # On two or three items the unbiased term can fall to zero.
    unbiased = np.maximum(unbiased, expected / 2)
    unbiased = np.where(unbiased > _ROUNDING_ERROR, unbiased, 0)
    return value, 1 - ratio(observed, unbiased), unbiased


def interval(estimates: Estimates) -> tuple[Floats, Floats]:
    """Return the lower and upper bounds, which hold the value with room for its own error."""
    value, centre, expected, squares, items, step = estimates
    expected = np.where(expected > _ROUNDING_ERROR, expected, 1)
    floor = np.maximum(1 - 1 / expected, -1)
    centre = np.clip(centre, floor, 1)
    variance = _variance_model(expected)
    # One imagined dissenting label keeps the scale finite where the items do not vary.
    prior = step / expected**2
    scale = ratio(squares + step * prior, items * variance(centre) + prior)
    spread = ratio(scale, items - 1)
    reach = _Z**2 * spread
    # Both bounds start at the ends of the range, and close in on the centre by halves.
    bounds = np.stack([floor, np.ones_like(floor)])
    stride = bounds - centre
    for _ in range(_HALVINGS):
        stride /= 2
        nearer = bounds - stride
        bounds -= stride * ((nearer - centre) ** 2 > reach * variance(nearer))
    # Small strata can bias the value right out of the centre's interval. Either may then be the
    # nearer to the truth, so the bounds pass the value by its standard error, or by the bias.
    error = np.sqrt(np.maximum(spread * variance(np.clip(value, floor, 1)), 0))
    room = np.minimum(error, abs(value - centre))
    low, high = np.maximum(value - room, np.minimum(floor, value)), np.minimum(value + room, 1)
    return np.minimum(bounds[0], low), np.maximum(bounds[1], high)


def _variance_model(expected: Floats) -> Callable[[Floats], Floats]:
    """Return the variance that one item gives a coefficient, as a function of its value k.

    When De is a half or more it is binomial: (1 - k)(1/De - 1 + k). Below, one category
    dominates, and it is that of kappa on two categories (Bloch and Kraemer 1989):
    (1 - k)((1 - k)(1 - 2k) + k(2 - k)/De), held level under 0. The two meet at a half.
    """
    skewed, inverse = expected < 0.5, 1 / expected
    least = np.where(skewed, 0, -1)
    constant = np.where(skewed, 1, inverse - 1)
    linear = np.where(skewed, 2 * inverse - 3, 1)
    square = np.where(skewed, 2 - inverse, 0)

    def variance(value: Floats) -> Floats:
        k = np.maximum(value, least)
        return np.asarray((1 - k) * (constant + k * (linear + k * square)))

    return variance
