"""What every export is made from. Offsets are code points, end exclusive."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from core.lemmas import EVERY_LEMMA
from core.spans import Spans
from senses.formats.records import EntryRecord

# File systems take 255 bytes, and a split's name and a suffix are still to come.
_NAME_BYTES = 220
# That of the release files written today. An older file is exported as it was in its time.
VERSION = 2


class Reason(StrEnum):
    """Why an item is left out of an export."""

    UNFINISHED = "unfinished"
    DISPUTED = "disputed"
    DROPPED = "dropped"
    EXCLUDED = "excluded"
    OTHER_POS = "other_pos"
    MISSING_SENSE = "missing_sense"
    WITHHELD = "withheld"
    RARE_SENSE = "rare_sense"
    BALANCED = "balanced"
    SHARED_SENTENCE = "shared_sentence"


class GoldItem(NamedTuple):
    """An item with its gold answers and how they were decided, or the reason why it has none.

    `token` is the target's index among the source's tokens. Each of `labels` is an annotator's
    pseudonym, their current answer, and the one that they gave blind. An expression has its
    `pieces`, unless `start` and `end` cover it, and the indexes of its `words` if they are known.
    """

    key: str
    lemma: str
    pos: str
    start: int
    end: int
    token: int | None = None
    answers: tuple[str, ...] = ()
    decision: str = ""
    left_out: str = ""
    labels: tuple[tuple[str, str, str], ...] = ()
    pieces: Spans = ()
    words: tuple[int, ...] = ()

    @property
    def spans(self) -> Spans:
        return self.pieces or ((self.start, self.end),)


class GoldSentence(NamedTuple):
    """A sentence with its items in reading order. `position` is its rank in its corpus.

    `work` has the fields of a `work.ItemWork` for each item that people worked on, if asked for.
    """

    text: str
    items: tuple[GoldItem, ...] = ()
    corpus: str = ""
    position: int = 0
    key: str = ""
    document: str = ""
    source_format: str = ""
    source: str = ""
    work: tuple[Any, ...] = ()


# A lemma, its part of speech and a sense key: a key alone may be just a number.
SenseName = tuple[str, str, str]
# Each call starts a fresh pass over the same sentences, in the same order.
Sentences = Callable[[], Iterator[GoldSentence]]


def of_sense(by_sense: Mapping[SenseName, str], item: GoldItem, key: str) -> str:
    """What the mapping has for one of the item's answers, which may be a tagset's; or ""."""
    own = by_sense.get((item.lemma, item.pos, key))
    return own or by_sense.get((EVERY_LEMMA, item.pos, key), "")


@dataclass(frozen=True, slots=True)
class Source:
    """An inventory or a corpus, as the dataset card credits it."""

    name: str
    origin: str = ""
    licence: str = ""
    notice: str = ""


@dataclass(frozen=True, slots=True)
class Group:
    """Senses of one lemma that count as one at the coarse level."""

    lemma: str
    pos: str
    key: str
    gloss: str
    senses: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Dataset:
    """All that is known of the gold besides its sentences.

    `entries` covers the campaign's lemmas. `protocol` and `agreement` are what the card reports.
    A release of version 2 has `anchoring`, for its paper.
    """

    campaign: str
    language: str
    inventory: Source
    corpora: tuple[Source, ...]
    entries: tuple[EntryRecord, ...]
    groups: tuple[Group, ...] = ()
    protocol: dict[str, Any] = field(default_factory=dict)
    agreement: dict[str, Any] = field(default_factory=dict)
    release: str = ""
    frozen_on: str = ""
    notes: str = ""
    anchoring: dict[str, Any] = field(default_factory=dict)
    version: int = VERSION

    @property
    def keeps_faults(self) -> bool:
        """A release of version 1 may have been cited, so its exports lack every later mend."""
        return self.version == 1

    @property
    def name(self) -> str:
        """The name of its files, which is safe on every system."""
        name = re.sub(r"[^\w.]+", "-", f"{self.campaign} {self.release}").strip(".-")
        return name.encode()[-_NAME_BYTES:].decode(errors="ignore") or "gold"

    def glosses(self) -> dict[SenseName, str]:
        return {
            (entry.lemma, entry.pos, sense.key): sense.gloss
            for entry in self.entries
            for sense in entry.senses
        }
