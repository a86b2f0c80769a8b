"""The coefficients. Each is 1 - Do / De, observed over expected disagreement.

Chance is taken within a stratum: a lemma, or the whole table when it is pooled. A function
returns every unit's term in Do and in De, so that the means over any strata give the
coefficient, and the spread of the terms gives its variance (the linearisation of Gwet 2008).
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from annotation.agreement._arrays import Floats, Integers, ratio, sums


class Terms(NamedTuple):
    """`unbiased` is De without the pairing of an item with itself, which inflates chance."""

    observed: Floats
    expected: Floats
    unbiased: Floats


@dataclass(frozen=True)
class Units:
    """Items with two labels or more. A unit stands for `weight` items that were labelled alike.

    `disagreement` is the share of a unit's pairs of labels that differ. An entry says that
    `share` of the labels of `unit` fall in `category`; no category is in two strata.
    """

    weight: Floats
    size: Integers
    disagreement: Floats
    stratum: Integers
    unit: Integers
    category: Integers
    share: Floats

    def total(self, values: Floats) -> Floats:
        """Give each unit the sum of the values over the items of its stratum."""
        return sums(self.stratum, self.weight * values)[self.stratum]

    def mean(self, values: Floats) -> Floats:
        return self.total(values) / self.total(np.ones(len(values)))


def all_terms(units: Units) -> dict[str, Terms]:
    """Return the terms of the coefficients that do not ask who gave which label."""
    fleiss = fleiss_kappa(units)
    return {
        "observed": observed(units),
        "fleiss_kappa": fleiss,
        "krippendorff_alpha": krippendorff_alpha(units, fleiss),
        "gwet_ac1": gwet_ac1(units, fleiss),
    }


def observed(units: Units) -> Terms:
    """The share of an item's pairs of labels that agree, averaged over items.

    Artstein and Poesio (2008), Inter-coder agreement for computational linguistics.
    """
    ones = np.ones(len(units.weight))
    return Terms(units.disagreement, ones, ones)


def fleiss_kappa(units: Units) -> Terms:
    """Chance draws from one distribution, in which every item weighs the same.

    Fleiss (1971), Measuring nominal scale agreement among many raters. For two annotators it
    is Scott's pi.
    """
    return _shared_distribution(units, np.ones(len(units.weight)))


def krippendorff_alpha(units: Units, fleiss: Terms) -> Terms:
    """Nominal alpha: every label weighs the same, and chance draws without replacement.

    Krippendorff (2004), Content analysis, chapter 11.
    """
    size = units.size.astype(float)
    terms = fleiss if (size == size[:1]).all() else _shared_distribution(units, size)
    labels = units.total(size)
    return terms._replace(expected=terms.expected * labels / (labels - 1))


def gwet_ac1(units: Units, fleiss: Terms) -> Terms:
    """Chance agreement is Fleiss' chance disagreement over the number of categories less one.

    Gwet (2008), Computing inter-rater reliability and its variance in the presence of high
    agreement. The categories are those in use, and two at least.
    """
    stratum_of = np.full(units.category.max(initial=0) + 1, -1)
    stratum_of[units.category] = units.stratum[units.unit]
    others = np.maximum(np.bincount(stratum_of[stratum_of >= 0]) - 1, 1)[units.stratum]
    return Terms(fleiss.observed, 1 - fleiss.expected / others, 1 - fleiss.unbiased / others)


def cohen_kappa(
    weight: Floats, stratum: Integers, first: Integers, second: Integers, team: Floats | None = None
) -> Terms:
    """Chance draws from each annotator's own distribution.

    Cohen (1960), A coefficient of agreement for nominal scales. `weight` items were put in the
    category `first` by one annotator and `second` by the other. `team` is the whole team's De
    for each unit; it steadies the unbiased term of a pair that shares few items.
    """
    categories = int(max(first.max(initial=0), second.max(initial=0))) + 1
    items = sums(stratum, weight)[stratum]
    by_first, by_second = sums(first, weight, categories), sums(second, weight, categories)
    match = (by_second[first] + by_first[second]) / (2 * items)
    chance = sums(stratum, weight * match)[stratum] / items
    differ = (first != second).astype(float)
    expected = 1 + chance - 2 * match
    if team is None:
        return Terms(differ, expected, cohen_unbiased(differ, expected, items))
    return Terms(differ, expected, expected + (team - differ) / items)


def cohen_unbiased(observed: Floats, expected: Floats, items: Floats) -> Floats:
    """Return Cohen's De over the pairings of two different items."""
    return expected + ratio(expected - observed, items - 1)


def _shared_distribution(units: Units, mass: Floats) -> Terms:
    """Return the terms for chance drawn from all labels, each item counting for its mass."""
    stratum = units.stratum
    part = mass / sums(stratum, units.weight * mass)[stratum]
    weighted = units.weight * part
    prevalence = sums(units.category, weighted[units.unit] * units.share)
    match = sums(units.unit, units.share * prevalence[units.category], len(mass))
    chance = sums(stratum, weighted * match)
    own = weighted * part
    own_match = sums(stratum, own * (1 - units.disagreement * (1 - 1 / units.size)))
    apart = 1 - sums(stratum, own)
    # A stratum of one item has no other to pair it with: its own pairs of labels stand in.
    within = sums(stratum, weighted * units.disagreement)
    bias = chance - np.where(apart > 0, ratio(chance - own_match, apart), 1 - within)
    relative = part * sums(stratum, units.weight)[stratum]
    disagreement = within[stratum]
    expected = 1 - chance[stratum] - 2 * relative * (match - chance[stratum])
    observed = disagreement + relative * (units.disagreement - disagreement)
    return Terms(observed, expected, expected + bias[stratum])
