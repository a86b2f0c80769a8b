"""Agreement on which words make the target, kept apart from agreement on senses."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation.agreement import Agreement, LabelRow, LabelTable
from annotation.answers import extent_in, sense_in


@dataclass(frozen=True)
class Extents:
    """One table for all lemmas, whose answers are the target as drawn or another extent."""

    agreement: Agreement

    @cached_property
    def differing(self) -> NDArray[np.bool_]:
        table = self.agreement.table
        pairs = np.unique(np.stack([table.item, table.category]), axis=1)
        return np.bincount(pairs[0], minlength=len(table.item_lemma)) > 1

    @cached_property
    def figures(self) -> dict[str, Any]:
        table = self.agreement.table
        is_redrawn = np.array([bool(label) for label in table.category_labels])[table.category]
        redrawn = np.bincount(table.item[is_redrawn], minlength=len(table.item_lemma)) > 0
        shared = table.labels_per_item() > 1
        counts = {"with_expression": redrawn & shared, "differing": self.differing}
        return self.agreement.overall | {name: int(items.sum()) for name, items in counts.items()}


def without_extents(table: LabelTable) -> tuple[LabelTable, Extents | None]:
    """The senses, on the items whose annotators agree on the extent; and the extents, if any."""
    extents = [extent_in(label) for label in table.category_labels]
    if not any(extents):
        return table, None
    senses = [sense_in(label) for label in table.category_labels]
    columns = table.item.tolist(), table.annotator.tolist(), table.category.tolist()
    labels = [
        (
            table.item_occurrence[item],
            table.lemmas[table.item_lemma[item]],
            table.annotators[who],
            n,
        )
        for item, who, n in zip(*columns, strict=True)
    ]
    found = Extents(
        Agreement(LabelTable.from_rows((i, "", who, extents[n]) for i, _l, who, n in labels))
    )
    disputed = set(found.agreement.table.item_occurrence[found.differing])
    rows: list[LabelRow] = [
        (i, lemma, who, senses[n]) for i, lemma, who, n in labels if i not in disputed
    ]
    return LabelTable.from_rows(rows), found
