"""The items behind a cell of a confusion matrix."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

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
    slots = measured_slots(selection).filter(blind_label__isnull=False).order_by("rank", "item")
    for item, answer in slots.values_list("item", "blind_label__answer").iterator():
        if answer not in ignored:
            answers[item][keys.get(answer, answer)] += 1
    wanted = Counter(cell)
    return {
        item: given
        for item, given in answers.items()
        if (wanted <= given if cell else len(given) > 1)
    }
