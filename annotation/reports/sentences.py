"""The items behind a cell of a confusion matrix."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from annotation.answers import extent_in, sense_in
from annotation.models.selections import Selection
from annotation.reports.slots import measured_slots


def confused_items(
    selection: Selection,
    cell: list[str],
    keys: Mapping[str, str],
    ignored: Collection[str],
) -> dict[int, Counter[str]]:
    """Count the blind answers of each item on which two annotators gave the cell's answers.

    With no cell, every item whose answers differ. `keys` renames answers to the coarse level.
    """
    answers: dict[int, Counter[str]] = defaultdict(Counter)
    extents: dict[int, set[str]] = defaultdict(set)
    slots = measured_slots(selection).filter(blind_label__isnull=False).order_by("rank", "item")
    for item, answer in slots.values_list("item", "blind_label__answer").iterator():
        extents[item].add(extent_in(answer))
        if answer not in ignored:
            answers[item][keys.get(answer, sense_in(answer))] += 1
    wanted = Counter(cell)
    return {
        item: given
        for item, given in answers.items()
        if (
            wanted <= given and len(extents[item]) == 1
            if cell
            else max(len(given), len(extents[item])) > 1
        )
    }
