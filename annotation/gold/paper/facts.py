"""What a paper reports of a release, counted in one pass."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple

from annotation.agreement import Agreement, LabelRow, LabelTable, Statistic
from annotation.agreement.wilson import undefined
from annotation.exports import Dataset, GoldItem, Options, Reason, Sentences
from annotation.exports.selection import kept_items, select
from annotation.exports.statistics import Tally, inventory_senses
from core.lemmas import EVERY_LEMMA

# Gold that is called unanimous because one person alone was asked.
SINGLE = "single"


class LemmaRow(NamedTuple):
    """`counts` has the items of each attested sense, the commonest first. Entropy is in bits."""

    name: str
    items: int
    senses: float
    commonest: float
    entropy: float
    kappa: Statistic
    counts: Sequence[int] = ()


@dataclass
class Facts:
    """`overlaps` counts items by their number of labels; `decisions` and `corpora`, gold items."""

    dataset: Dataset
    gold: Tally = field(default_factory=Tally)
    corpora: Counter[str] = field(default_factory=Counter)
    decisions: Counter[str] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)
    overlaps: Counter[int] = field(default_factory=Counter)
    kappas: dict[str, Statistic] = field(default_factory=dict)

    @cached_property
    def lemmas(self) -> list[LemmaRow]:
        """The lemmas that have gold, the commonest first."""
        spellings = Counter(lemma for lemma, _pos in self.gold.types)
        rows = []
        for (lemma, pos), items in self.gold.types.items():
            counts = sorted(self.gold.senses[lemma, pos].values(), reverse=True)
            entropy = sum(n / sum(counts) * math.log2(sum(counts) / n) for n in counts)
            name = lemma if spellings[lemma] == 1 else f"{lemma} ({pos})"
            kappa = self.kappas.get(f"{lemma} {pos}", undefined(""))
            commonest = max(counts, default=0) / items
            rows.append(LemmaRow(name, items, len(counts), commonest, entropy, kappa, counts))
        return sorted(rows, key=lambda row: (-row.items, row.name))

    @property
    def total(self) -> LemmaRow:
        """Senses and entropy are means over lemmas, and the commonest sense's share over items."""
        rows, sizes = self.lemmas, [row.items for row in self.lemmas]
        senses, entropy = fmean(row.senses for row in rows), fmean(row.entropy for row in rows)
        commonest = fmean([row.commonest for row in rows], sizes)
        kappa = self.agreement["overall"]["cohen_kappa"]
        return LemmaRow("", sum(sizes), senses, commonest, entropy, kappa)

    @property
    def agreement(self) -> dict[str, Any]:
        return dict(self.dataset.agreement["fine"])

    @property
    def listed_senses(self) -> float:
        return fmean(inventory_senses(self.dataset.entries, self.gold.types).values())

    @property
    def has_tagset(self) -> bool:
        return any(entry.lemma == EVERY_LEMMA for entry in self.dataset.entries)

    @property
    def modes(self) -> set[str]:
        """The modes of suggestion under which items were labelled."""
        protocol = self.dataset.protocol
        if "rules_by_item" in protocol:
            return {mode for _overlap, mode, *_counts in protocol["rules_by_item"]}
        if protocol["suggestions"] == "off" and protocol["with_suggestion"]:
            # They were turned off on the way, and 0.1.0 did not record from which mode.
            return {"off", "unknown"}
        return {protocol["suggestions"]}

    @property
    def anchoring(self) -> dict[str, Any] | None:
        """The comparison with the control group, if both groups had labels."""
        found = self.dataset.anchoring
        return found if found and found["followed"]["difference"]["value"] is not None else None

    @property
    def saw_no_suggestion(self) -> bool:
        """Whether it is certain that none was shown, whatever the settings."""
        protocol, frozen = self.dataset.protocol, self.dataset.anchoring
        if protocol["with_suggestion"]:
            return False
        # That count misses a first choice that stood and, in 0.1.0, what a revision carried over.
        is_sure = self.modes <= {"off", "shown"} and not protocol["revisions"]
        return not frozen["suggested_items"] if frozen else is_sure or self.modes == {"off"}


def count_facts(dataset: Dataset, sentences: Sentences) -> Facts:
    facts = Facts(dataset)

    def blind_labels() -> Iterator[LabelRow]:
        for sentence in select(sentences, Options())():
            facts.gold.add(kept := kept_items(sentence))
            facts.corpora[sentence.corpus] += len(kept)
            for item in sentence.items:
                _count(facts, item)
                for annotator, _current, blind in item.labels:
                    if blind and item.left_out != Reason.DROPPED:
                        yield item.key, f"{item.lemma} {item.pos}", annotator, blind

    by_lemma = Agreement(LabelTable.from_rows(blind_labels())).lemmas
    facts.kappas = {lemma: figures["cohen_kappa"] for lemma, figures in by_lemma.items()}
    return facts


def _count(facts: Facts, item: GoldItem) -> None:
    labels = sum(bool(current) for _annotator, current, _blind in item.labels)
    if labels:
        facts.overlaps[labels] += 1
    if item.left_out:
        facts.left_out[str(item.left_out)] += 1
    else:
        facts.decisions[
            SINGLE if (item.decision, labels) == ("unanimous", 1) else item.decision
        ] += 1
