"""What every corpus reader yields. Offsets are code points, end exclusive."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from core.headers import NO_CHOICES, Choices
from core.spans import Spans


@dataclass(frozen=True, slots=True)
class OccurrenceRecord:
    """A target in a sentence.

    `key` is the id that came with the data, if any. `token` is the target's index among the
    sentence's tokens, and `reflexive` the span of its reflexive pronoun, which `assumes_french`
    if a French rule found it in a file of no stated language. `particle` is a verb's separable
    particle, where the lemma does not hold it.

    An expression with gaps has all its spans in `pieces`, and that of its head as `start` and
    `end`. `words` are the indexes of an expression's tokens.
    """

    lemma: str
    pos: str
    start: int
    end: int
    key: str = ""
    token: int | None = None
    reflexive: tuple[int, int] | None = None
    particle: str = ""
    assumes_french: bool = field(default=False, compare=False)
    pieces: Spans = ()
    words: tuple[int, ...] = ()

    @property
    def spans(self) -> Spans:
        return self.pieces or ((self.start, self.end),)


def made_key(position: int, last: str) -> str:
    # Three parts, as the field's scorers expect, so that one id serves in every format.
    return f"d000.s{position:03}.{last}"


@dataclass(frozen=True, slots=True)
class SentenceRecord:
    """A sentence as it is written, with its targets.

    `source` keeps all that the file said about it, in the notation `source_format`, so that an
    export can give it back. `metadata` is what is known of its text, such as a title or a genre.
    """

    text: str
    occurrences: tuple[OccurrenceRecord, ...] = ()
    key: str = ""
    document: str = ""
    source_format: str = ""
    source: str = ""
    file: str = ""
    line: int | None = None
    language: str = ""
    metadata: Mapping[str, str] = field(default_factory=dict, compare=False)


@dataclass(frozen=True, slots=True)
class Stated:
    """What the user says of a file: its language's code and, of a table, which column is which."""

    language: str = ""
    choices: Choices = NO_CHOICES


NOTHING_STATED = Stated()


class Token(NamedTuple):
    """A word as its source gave it, with its span in the sentence's text.

    The words of a contraction share a span. `head` is the index of the governing token.
    """

    form: str
    start: int
    end: int
    lemma: str = "_"
    pos: str = "_"
    fine_pos: str = ""
    head: int | None = None
    relation: str = ""
    features: str = ""
