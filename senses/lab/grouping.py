"""Groups of a word's occurrences that may be its senses, with no inventory and no number given.

Average linkage, as in the search for missing senses, but it can start from lines that a person has
already placed, and it stops by itself.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.pos import VERB
from senses.lab.points import group_means, indicators
from senses.wsd.frames import frame_of
from senses.wsd.space import unit
from senses.wsd.targets import Target, Vectors, context_part, meaning_part, word_part

# Taking all of the word's mean away would leave its commonest sense with nothing in common.
_CENTRING = 0.5
# What the word, its meaning and its context count for, and then each part of its frame.
_SHARES = 0.4, 0.4, 0.2
_FRAME_SHARE = 0.1
# Two groups stay apart if their lines are this much less alike than any two lines are.
_APART = 0.04
# Further lines join the group that is nearest, so that time grows with their number only.
_MOST_LINKED = 500

_Numbers = NDArray[np.intp]


class Group(NamedTuple):
    """`members` index the targets, the most typical first. `sense` is blank for a proposal."""

    sense: str
    members: list[int]


def propose_groups(
    targets: Sequence[Target], vectors: Vectors, pos: str, given: Sequence[str] = ()
) -> list[Group]:
    """Return groups that hold each target once, the largest first.

    `given` has each target's sense, or "". Each sense is one group, which others may join.
    """
    if not targets:
        return []
    senses, points = np.array(given or [""] * len(targets)), _points(targets, vectors, pos)
    linked = senses != ""
    linked[np.linspace(0, len(targets) - 1, _MOST_LINKED).astype(int)] = True
    groups = np.zeros(len(targets), dtype=np.intp)
    groups[linked] = _link(points[linked], senses[linked])
    groups[~linked] = _nearest(points[~linked], points[linked], groups[linked])
    # A whole branch joins one sense, though a person may have parted two senses within it.
    placed = senses != ""
    if (joined := np.isin(groups, groups[placed]) & ~placed).any():
        groups[joined] = _nearest(points[joined], points[placed], groups[placed])
    found = [_typical_first(points, np.flatnonzero(groups == each)) for each in np.unique(groups)]
    return [Group(str(max(senses[each])), each) for each in sorted(found, key=len, reverse=True)]


def _points(targets: Sequence[Target], vectors: Vectors, pos: str) -> Vectors:
    """Rows whose products are the likenesses of the targets."""
    centred = vectors - _CENTRING * vectors.mean(axis=0)
    meaning = meaning_part(centred)
    parts = word_part(centred)[:, : -meaning.shape[1]], meaning, context_part(centred)
    columns = [share**0.5 * unit(part) for share, part in zip(_SHARES, parts, strict=True)]
    for values in zip(*map(frame_of, targets), strict=True) if pos == VERB else ():
        table = indicators(values).astype(vectors.dtype)
        columns.append(_FRAME_SHARE**0.5 * (table - table.mean(axis=0)))
    return np.hstack(columns)


def _link(points: Vectors, senses: NDArray[np.str_]) -> _Numbers:
    """Join the two groups that are most alike, again and again, but never two senses."""
    starts = [sense or line for line, sense in enumerate(senses.tolist())]
    members, means = indicators(starts), group_means(starts, points)
    groups: _Numbers = members.argmax(axis=1)
    sizes, named = members.sum(axis=0), members[senses != ""].any(axis=0)
    likeness, least = means @ means.T, np.square(points.mean(axis=0)).sum() - _APART
    # An average with minus infinity stays so: what has joined a sense can join no other.
    likeness[np.outer(named, named) | np.eye(len(sizes), dtype=bool)] = -np.inf
    while True:
        kept, gone = divmod(int(likeness.argmax()), len(sizes))
        if likeness[kept, gone] < least:
            return groups
        joint = np.average(likeness[[kept, gone]], axis=0, weights=sizes[[kept, gone]])
        likeness[kept] = likeness[:, kept] = joint
        likeness[gone] = likeness[:, gone] = -np.inf
        sizes[kept] += sizes[gone]
        groups[groups == gone] = kept


def _nearest(points: Vectors, known: Vectors, groups: _Numbers) -> _Numbers:
    names = np.array(list(dict.fromkeys(groups.tolist())))
    means = unit(group_means(groups.tolist(), known))
    nearest: _Numbers = names[(points @ means.T).argmax(axis=1)]
    return nearest


def _typical_first(points: Vectors, members: _Numbers) -> list[int]:
    central = unit(points[members]) @ points[members].sum(axis=0)
    return [int(members[index]) for index in np.argsort(-central, kind="stable")]
