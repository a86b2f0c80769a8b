"""Where a writer puts its files, and what it must know beyond the sentences."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO
from urllib.parse import quote

from annotation.exports.records import GoldItem, GoldSentence, SenseName

Write = Callable[[GoldSentence], None]

_SPACE = re.compile(r"\s")


@dataclass(frozen=True, slots=True)
class Target:
    """`pos_names` is shared by an export's files, so that all spell a part of speech alike.

    So is `written`, where a writer counts what is not an item.
    """

    folder: Path
    name: str
    language: str
    glosses: Mapping[SenseName, str]
    with_text: bool = True
    keeps_faults: bool = False
    pos_names: dict[str, str] = field(default_factory=dict)
    seed: int = 0
    written: Counter[str] = field(default_factory=Counter)

    def path(self, suffix: str) -> Path:
        return self.folder / f"{self.name}{suffix}"

    def label(self, item: GoldItem) -> str:
        """An item's answers in one cell."""
        return " ".join(item.answers) if self.keeps_faults else joined_keys(item.answers)


def joined_keys(keys: Iterable[str]) -> str:
    """A space parts keys, so white space inside one is percent-encoded."""
    return " ".join(_SPACE.sub(lambda space: quote(space[0]), key) for key in keys)


def create_text(path: Path) -> TextIO:
    """Open a new file whose bytes do not depend on the operating system."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.open("w", encoding="utf-8", newline="")
