"""Labels as arrays of small integers, the form in which every statistic reads them."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from annotation.agreement._arrays import Integers, combinations
from annotation.answers import JUDGEMENTS, SPECIAL_ANSWERS

# occurrence, lemma, annotator, label
LabelRow = tuple[Hashable, str, str, str]


@dataclass(frozen=True)
class LabelTable:
    """One element of `item`, `annotator` and `category` a label, by item and then annotator.

    A category is an answer for one lemma; categories are in the order of their lemmas.
    """

    item: Integers
    annotator: Integers
    category: Integers
    item_lemma: Integers
    item_occurrence: NDArray[np.object_]
    category_lemma: Integers
    category_labels: list[str]
    lemmas: list[str]
    annotators: list[str]

    @classmethod
    def from_rows(cls, rows: Iterable[LabelRow]) -> Self:
        """Read rows once. Where an annotator labels an item again, the later row counts."""
        codes = array("q")
        occurrences, lemmas, annotators, labels = (_numbering() for _ in range(4))
        for occurrence, lemma, annotator, label in rows:
            codes.extend(
                (occurrences[occurrence], lemmas[lemma], annotators[annotator], labels[label])
            )
        columns = np.frombuffer(codes, dtype=np.int64).reshape(-1, 4).T
        lemma_names, lemma_of = _sorted(lemmas, columns[1])
        annotator_names, annotator_of = _sorted(annotators, columns[2])
        label_names, label_of = _sorted(labels, columns[3])
        item_lemma, item_occurrence, item_of = combinations(lemma_of, columns[0])
        item, annotator_index, slot = combinations(item_of, annotator_of)
        last = np.zeros(len(item), dtype=np.int64)
        np.maximum.at(last, slot, np.arange(len(slot)))
        category_lemma, category_label, category = combinations(lemma_of[last], label_of[last])
        return cls(
            item=item,
            annotator=annotator_index,
            category=category,
            item_lemma=item_lemma,
            item_occurrence=np.fromiter(occurrences, dtype=object)[item_occurrence],
            category_lemma=category_lemma,
            category_labels=[label_names[label] for label in category_label.tolist()],
            lemmas=lemma_names,
            annotators=annotator_names,
        )

    def merging(self, names: Mapping[str, str]) -> Self:
        """Return the table in which lemmas that get the same name are one: they share answers."""
        lemmas = [names.get(lemma, lemma) for lemma in self.lemmas]
        columns = (
            self.item_occurrence[self.item],
            map(lemmas.__getitem__, self.item_lemma[self.item].tolist()),
            map(self.annotators.__getitem__, self.annotator.tolist()),
            map(self.category_labels.__getitem__, self.category.tolist()),
        )
        return self.from_rows(zip(*columns, strict=True))

    def labels_per_item(self) -> Integers:
        return np.bincount(self.item, minlength=len(self.item_lemma))

    def of_items(self, kept: NDArray[np.bool_]) -> Self:
        """Return the table of the items for which `kept` is true."""
        table = self._of_labels(kept[self.item])
        return replace(
            table,
            item=(np.cumsum(kept) - 1)[table.item],
            item_lemma=self.item_lemma[kept],
            item_occurrence=self.item_occurrence[kept],
        )

    def of_annotators(self, annotators: Integers) -> Self:
        return self._of_labels(np.isin(self.annotator, annotators))

    def without_special_answers(self) -> Self:
        """Return the table in which the special answers count as missing labels."""
        is_sense = np.array([label not in SPECIAL_ANSWERS for label in self.category_labels], bool)
        return self if is_sense.all() else self._of_labels(is_sense[self.category])

    def pooled_categories(self) -> Integers:
        """Map categories to those of one table: only senses differ from lemma to lemma."""
        shared = SPECIAL_ANSWERS + JUDGEMENTS
        pooled = np.arange(len(self.category_labels)) + len(shared)
        for category, label in enumerate(self.category_labels):
            if label in shared:
                pooled[category] = shared.index(label)
        return pooled

    def _of_labels(self, kept: NDArray[np.bool_]) -> Self:
        return replace(
            self, item=self.item[kept], annotator=self.annotator[kept], category=self.category[kept]
        )


def _numbering() -> defaultdict[Any, int]:
    return defaultdict(count().__next__)


def _sorted(numbering: Mapping[str, int], codes: Integers) -> tuple[list[str], Integers]:
    """Renumber names alphabetically, so that no result depends on the order of the rows."""
    names = sorted(numbering)
    rank = np.argsort(np.array([numbering[name] for name in names], dtype=np.int64))
    return names, rank[codes]
