"""What people said and saw besides their answers: enough to study how the gold was made."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from annotation.exports.records import GoldSentence
from annotation.exports.tables import Row, occurrence_columns, occurrence_row, open_csv
from annotation.exports.target import Write, joined_keys


class LabelWork(NamedTuple):
    """An answer as it was given, in the senses of its day.

    `blind_label` and `current_label` are what it stands for in today's senses, if it is still its
    author's blind or current answer; `carried` says that a revision has been through it.
    """

    annotator: str
    label: str
    origin: str
    blind_label: str
    current_label: str
    carried: bool
    sent_back: bool
    unsure: bool
    comment: str
    proposed_gloss: str
    milliseconds: int | None
    shown: str
    model_answer: str


class RulingWork(NamedTuple):
    adjudicator: str
    action: str
    label: str
    reason: str


class ItemWork(NamedTuple):
    """Releases store these records as arrays, so a new field goes last."""

    key: str
    suggestions: str
    control: bool
    labels: tuple[LabelWork, ...]
    rulings: tuple[RulingWork, ...]


@contextmanager
def open_work(folder: Path, *, with_text: bool) -> Iterator[Write]:
    """Write that of items left out too: they are where people hesitated."""
    start, states = ("occurrence", "lemma"), ("suggestions", "control", "gold", "left_out")
    columns = [*occurrence_columns(with_text=with_text), *states]
    with (
        open_csv(folder / "items.csv", columns) as add_item,
        open_csv(folder / "labels.csv", (*start, *LabelWork._fields)) as add_label,
        open_csv(folder / "decisions.csv", (*start, *RulingWork._fields)) as add_ruling,
    ):

        def write(sentence: GoldSentence) -> None:
            items = {item.key: item for item in sentence.items}
            for work in map(ItemWork._make, sentence.work):
                item = items[work.key]
                state = work.suggestions, work.control, joined_keys(item.answers), item.left_out
                add_item((*occurrence_row(sentence, item, with_text=with_text), *_cells(state)))
                for label in work.labels:
                    add_label((item.key, item.lemma, *_cells(label)))
                for ruling in work.rulings:
                    add_ruling((item.key, item.lemma, *_cells(ruling)))

        yield write


def _cells(values: Iterable[Any]) -> Row:
    return [int(v) if isinstance(v, bool) else "" if v is None else v for v in values]
