"""What an export wrote, and what it left out."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from annotation.exports.statistics import Tally
from core.translation import gettext as _


@dataclass(slots=True)
class Summary:
    """Items are counted by split, corpus and kind of decision, and those left out by reason."""

    gold: Tally = field(default_factory=Tally)
    examples: Tally = field(default_factory=Tally)
    splits: Counter[str] = field(default_factory=Counter)
    corpora: Counter[str] = field(default_factory=Counter)
    decisions: Counter[str] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)
    labels: int | None = None
    checksums: dict[str, str] = field(default_factory=dict)
    pairs: int | None = None
    with_work: bool = False

    def warnings(self) -> list[str]:
        private = _("Comments and reasons may name people. Read work/ before you pass it on.")
        return [*self.shortfalls(), *[private] * self.with_work]

    def shortfalls(self) -> list[str]:
        """What the user asked for and did not get."""
        message = _(
            "The %(split)s set is empty: there are too few lemmas or sentences to share out. "
            "Split by sense, or give it a larger share."
        )
        empty = [name for name, count in self.splits.items() if name and not count]
        unpaired = _("There is no pair: a lemma needs two items of a sense, and one of another.")
        return [*(message % {"split": name} for name in empty), *[unpaired] * (self.pairs == 0)]

    def as_json(self) -> dict[str, Any]:
        return {
            "exported": self.gold.items,
            "left_out": self.left_out.total(),
            "left_out_reasons": dict(self.left_out.most_common()),
            "splits": {name: count for name, count in self.splits.items() if name},
            "warnings": self.warnings(),
            "examples": self.examples.items,
            "labels": self.labels,
            "pairs": self.pairs,
            "files": self.checksums,
        }
