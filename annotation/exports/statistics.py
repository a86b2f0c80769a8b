"""What describes a sense-annotated corpus, after Segonne (2021), tables 5.4 to 5.6."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from annotation.answers import SPECIAL_ANSWERS
from annotation.exports.records import GoldItem
from core.lemmas import ByWord
from senses.formats.records import EntryRecord

# A lemma with its part of speech.
_Type = tuple[str, str]


@dataclass(slots=True)
class Tally:
    """Counts of a stream of sentences. An item with two gold senses counts for each."""

    sentences: int = 0
    types: Counter[_Type] = field(default_factory=Counter)
    senses: dict[_Type, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def add(self, items: Sequence[GoldItem]) -> None:
        self.sentences += bool(items)
        for item in items:
            self.types[item.lemma, item.pos] += 1
            for answer in item.answers:
                if answer not in SPECIAL_ANSWERS:
                    self.senses[item.lemma, item.pos][answer] += 1

    @property
    def items(self) -> int:
        return self.types.total()

    def attested_senses(self) -> dict[_Type, int]:
        return {key: len(counts) for key, counts in self.senses.items()}

    def items_per_sense(self) -> tuple[float, float] | None:
        """Return the mean over attested senses and the mean absolute deviation, if there is one."""
        sizes = [size for counts in self.senses.values() for size in counts.values()]
        if not sizes:
            return None
        mean = fmean(sizes)
        return mean, fmean(abs(size - mean) for size in sizes)

    def ambiguity(self, senses: Mapping[_Type, int]) -> tuple[float, float] | None:
        """Return the mean number of senses by type and by token, over the types that have one."""
        types = [key for key in self.types if senses.get(key)]
        if not types:
            return None
        counts = [senses[key] for key in types]
        return fmean(counts), fmean(counts, weights=[self.types[key] for key in types])


def inventory_senses(entries: Iterable[EntryRecord], types: Iterable[_Type]) -> dict[_Type, int]:
    senses = ByWord.of((entry.lemma, entry.pos) for entry in entries for _sense in entry.senses)
    return {word: len(senses[word]) for word in types}
