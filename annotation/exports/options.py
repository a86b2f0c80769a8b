"""What the user chooses about an export."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from annotation.exports.formats import FORMATS
from core.errors import PolysemeError
from core.translation import gettext as _

SPLITS = ("train", "dev", "test")
SPLIT_UNITS = ("sense", "lemma")
LEVELS = ("fine", "coarse", "synset")

_SHARES = re.compile(r"\s*([0-9]{1,3})%?[\s,;/:-]+([0-9]{1,3})%?[\s,;/:-]+([0-9]{1,3})%?\s*")


@dataclass(frozen=True, slots=True)
class Options:
    """`split` holds the percentages for train, dev and test, or nothing for a single file."""

    format: str = "jsonl"
    level: str = "fine"
    keep_missing_sense: bool = False
    keep_other_pos: bool = False
    min_per_sense: int = 1
    balance: bool = False
    split: tuple[int, ...] = ()
    split_by: str = "sense"
    seed: int = 0
    with_labels: bool = False
    with_text: bool = True
    with_work: bool = False

    def __post_init__(self) -> None:
        if (self.split or self.split_by == "lemma") and not _are_shares(self.split):
            raise _bad_split()
        if self.with_work and self.level != "fine":
            raise PolysemeError(
                _("Comments and suggestions are about the senses shown. Export at the fine level.")
            )
        if not self.with_text and not FORMATS[self.format].is_table:
            raise PolysemeError(
                _("%(format)s is made of the text. For offsets alone, choose JSONL, CSV or Excel.")
                % {"format": FORMATS[self.format].title}
            )

    @property
    def samples(self) -> bool:
        return self.balance or self.min_per_sense > 1

    @property
    def passes(self) -> int:
        """How many times the gold is read through."""
        return 1 + self.samples + bool(self.split)

    @property
    def whole_corpus(self) -> bool:
        return FORMATS[self.format].gives_corpus_back and not self.split

    @property
    def shares(self) -> dict[str, int]:
        """The splits that are asked for, with their percentages."""
        return {name: share for name, share in zip(SPLITS, self.split, strict=False) if share}

    def place(self, part: str, name: str) -> PurePosixPath:
        return FORMATS[self.format].layout(part, name, self.shares)


def parse_split(text: str) -> tuple[int, ...]:
    """Read percentages typed as `80,10,10` or `80/10/10`; an empty text asks for no split."""
    if not text.strip():
        return ()
    if match := _SHARES.fullmatch(text):
        return tuple(map(int, match.groups()))
    raise _bad_split()


def _are_shares(split: tuple[int, ...]) -> bool:
    return len(split) == len(SPLITS) and sum(split) == 100


def _bad_split() -> PolysemeError:
    return PolysemeError(
        _("A split is three percentages that add up to 100, for train, dev and test: 80,10,10.")
    )
