"""Making a word's senses by sorting its lines. Each edit returns a new state."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from senses import editing
from senses.editing import Senses, Wording

# The place of lines that show no sense: another word, a broken sentence.
ASIDE = "aside"
UNSORTED = ""


@dataclass(frozen=True)
class Sorted:
    """`places` gives a sense's key, or `ASIDE`, by the number of each line that was placed."""

    senses: Senses = field(default_factory=list)
    places: Mapping[int, str] = field(default_factory=dict)

    def named(self, key: str, gloss: str, lines: Collection[int]) -> Self:
        """A sense that is split from another comes just after it, with its tags."""
        senses = editing.added(self.senses, key, Wording(gloss), entry=0)
        origins = {self.places.get(line) for line in lines}
        if origin := next((sense for sense in self.senses if origins == {sense.key}), None):
            part = replace(senses.pop(), tags=origin.tags, pronominal=origin.pronominal)
            senses.insert(senses.index(origin) + 1, part)
        return self._with(senses).moved(lines, key)

    def moved(self, lines: Collection[int], place: str) -> Self:
        if place not in (ASIDE, UNSORTED):
            editing.find(self.senses, place)
        places = {**self.places, **dict.fromkeys(lines, place)}
        return replace(self, places={line: places[line] for line in sorted(places) if places[line]})

    def reworded(self, key: str, wording: Wording) -> Self:
        return self._with(editing.reworded(self.senses, key, wording))

    def merged(self, keys: Sequence[str], key: str) -> Self:
        return self._with(editing.merged(self.senses, keys, key)).moved(self.lines_of(*keys), key)

    def without(self, key: str) -> Self:
        gone = editing.find(self.senses, key)
        rest = [sense for sense in self.senses if sense is not gone]
        return self._with(rest).moved(self.lines_of(key), UNSORTED)

    def lines_of(self, *places: str) -> list[int]:
        return [line for line, place in self.places.items() if place in places]

    def _with(self, senses: Senses) -> Self:
        """No label rests on these numbers yet, so they leave no gap."""
        numbered = [replace(sense, number=str(n)) for n, sense in enumerate(senses, start=1)]
        return replace(self, senses=numbered)
