"""A sorting as it is shown: what a person has placed, and what the model makes of the rest."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from annotation.lab.sorting.lines import lines_of
from annotation.lab.sorting.steps import state_of
from annotation.models import Sorting
from annotation.suggestions.vectors import stored_vectors
from core.pos import VERB
from senses.editing import ListedSense
from senses.lab.grouping import Group, propose_groups
from senses.sorting import ASIDE
from senses.wsd.frames import Frame, frame_of

_FRAMES_SHOWN = 4


@dataclass(frozen=True)
class Pile:
    """Numbers of lines, the most typical first, and their commonest frames with their counts."""

    lines: list[int]
    frames: list[tuple[Frame, int]]


class SortedSense(NamedTuple):
    sense: ListedSense
    placed: Pile
    suggested: Pile


class Board:
    """It needs stored vectors and no model. Without them, all that is not placed is `unread`."""

    def __init__(self, sorting: Sorting) -> None:
        self.sorting, self.state, self.lines = sorting, state_of(sorting), lines_of(sorting)
        self._targets = [line.target for line in self.lines]
        self._vectors = stored_vectors(sorting.vector_set_id or 0, self._targets)
        self.unread_count = sum(target not in self._vectors for target in self._targets)
        places, every = self.state.places, range(len(self.lines))
        groups = self._groups([line for line in every if places.get(line) != ASIDE], places)
        of_sense = {group.sense: group.members for group in groups}
        self.senses = [self._sense(one, of_sense.get(one.key, [])) for one in self.state.senses]
        self.groups, self.singles = self._proposed([g.members for g in groups if not g.sense])
        self.aside = self._pile(self.state.lines_of(ASIDE))
        self.unread = self._unread()

    def parts(self, key: str) -> list[Pile]:
        """The groups that a sense's own lines fall into, when they are all that is looked at."""
        lines = self.state.lines_of(key)
        groups = [group.members for group in self._groups(lines, {}) if group.members[1:]]
        rest = sorted({*lines}.difference(*groups))
        return [self._pile(members) for members in (*groups, rest) if members]

    def _proposed(self, groups: list[list[int]]) -> tuple[list[Pile], Pile]:
        lone = [members[0] for members in groups if not members[1:]]
        return [self._pile(members) for members in groups if members[1:]], self._pile(lone)

    def _unread(self) -> Pile:
        unplaced = (n for n in range(len(self.lines)) if n not in self.state.places)
        unread = [n for n in unplaced if self._targets[n] not in self._vectors]
        # By what follows the word, which is the best order that needs no model.
        unread.sort(key=lambda n: self.lines[n].text[self.lines[n].end :].casefold())
        return self._pile(unread)

    def _groups(self, lines: Sequence[int], places: Mapping[int, str]) -> list[Group]:
        read = [line for line in lines if self._targets[line] in self._vectors]
        targets = [self._targets[line] for line in read]
        vectors = np.array([self._vectors[target] for target in targets])
        given = [places.get(line, "") for line in read]
        return [
            Group(group.sense, [read[member] for member in group.members])
            for group in propose_groups(targets, vectors, self.sorting.pos, given)
        ]

    def _sense(self, sense: ListedSense, members: list[int]) -> SortedSense:
        lines = dict.fromkeys([*members, *self.state.lines_of(sense.key)])
        placed = [line for line in lines if line in self.state.places]
        suggested = [line for line in lines if line not in self.state.places]
        return SortedSense(sense, self._pile(placed), self._pile(suggested))

    def _pile(self, lines: list[int]) -> Pile:
        frames = [frame_of(self._targets[line]) for line in lines]
        if self.sorting.pos != VERB:
            frames = [frame._replace(reflexive=False) for frame in frames]
        return Pile(lines, Counter(frames).most_common(_FRAMES_SHOWN))
