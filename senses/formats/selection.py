"""Which entries of a file are wanted."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from core.headers import NO_CHOICES, Choices
from core.languages import language_code
from core.lemmas import EVERY_LEMMA, lemma_key
from core.pos import VERB, universal_pos
from core.translation import gettext as _


@dataclass(frozen=True)
class Selection:
    """A language code, parts of speech and lemmas. What is left empty lets everything through.

    `choices` say which of a table's columns is which.
    """

    language: str = ""
    pos: tuple[str, ...] = ()
    lemmas: tuple[str, ...] = ()
    choices: Choices = field(default=NO_CHOICES, hash=False)

    def admits(self, headword: str, pos: str | None, language: str, notes: Counter[str]) -> bool:
        """Tell whether an entry is wanted; if it is not, count it under the reason."""
        if (
            self.language
            and language
            and language.lower() not in (self.language.strip().lower(), self._code)
        ):
            notes[_("entries in another language")] += 1
        elif pos is None:
            notes[_("entries with no usable part of speech, such as affixes and proverbs")] += 1
        elif self.pos and pos not in self._tags:
            notes[_("entries of another part of speech")] += 1
        elif self.lemmas and headword != EVERY_LEMMA and self._key(headword) not in self._lemmas:
            notes[_("entries of other lemmas")] += 1
        else:
            return True
        return False

    def absent_from(self, lemmas: Iterable[str]) -> list[str]:
        """List the selected lemmas that are not among these."""
        found = set(map(self._key, lemmas)) if self.lemmas else set()
        return [lemma for lemma in self.lemmas if self._key(lemma) not in found]

    @cached_property
    def _tags(self) -> frozenset[str | None]:
        return frozenset(map(universal_pos, self.pos))

    @cached_property
    def _lemmas(self) -> frozenset[str]:
        return frozenset(map(self._key, self.lemmas))

    @cached_property
    def _code(self) -> str:
        return language_code(self.language)

    def _key(self, word: str) -> str:
        return lemma_key(word, VERB, self._code)


EVERYTHING = Selection()
