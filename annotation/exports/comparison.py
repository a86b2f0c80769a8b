"""What differs between two states of a campaign's gold."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from annotation.exports.records import Dataset, GoldItem, GoldSentence, SenseName, of_sense
from core.spans import Spans


class ItemChange(NamedTuple):
    """An item's gold answers and glosses on each side; a side where it is not gold has none."""

    occurrence: str
    lemma: str
    old: tuple[str, ...]
    new: tuple[str, ...]
    old_glosses: tuple[str, ...]
    new_glosses: tuple[str, ...]
    text: str
    start: int
    end: int
    pieces: Spans = ()


class SenseChange(NamedTuple):
    """A sense's gloss on each side; None where the sense does not exist."""

    sense: str
    lemma: str
    old: str | None
    new: str | None


@dataclass(slots=True)
class Comparison:
    unchanged: int = 0
    added: list[ItemChange] = field(default_factory=list)
    removed: list[ItemChange] = field(default_factory=list)
    changed: list[ItemChange] = field(default_factory=list)
    senses: list[SenseChange] = field(default_factory=list)


def compare(
    old: tuple[Dataset, Iterable[GoldSentence]], new: tuple[Dataset, Iterable[GoldSentence]]
) -> Comparison:
    old_glosses, new_glosses = old[0].glosses(), new[0].glosses()
    comparison = Comparison(senses=_sense_changes(old_glosses, new_glosses))

    def change(text: str, was: GoldItem, now: GoldItem) -> ItemChange:
        said = was.answers, now.answers, _glosses(was, old_glosses), _glosses(now, new_glosses)
        return ItemChange(now.key, now.lemma, *said, text, now.start, now.end, now.pieces)

    before = {item.key: (text, item) for text, item in _gold(old[1])}
    for text, item in _gold(new[1]):
        _text, was = before.pop(item.key, (text, item._replace(answers=())))
        if _said(was) == _said(item):
            comparison.unchanged += 1
        else:
            changes = comparison.changed if was.answers else comparison.added
            changes.append(change(text, was, item))
    comparison.removed = [
        change(text, was, was._replace(answers=())) for text, was in before.values()
    ]
    return comparison


def _said(item: GoldItem) -> tuple[str, set[str], Spans]:
    return item.lemma, set(item.answers), item.pieces


def _gold(sentences: Iterable[GoldSentence]) -> Iterator[tuple[str, GoldItem]]:
    return ((each.text, item) for each in sentences for item in each.items if item.answers)


def _glosses(item: GoldItem, glosses: dict[SenseName, str]) -> tuple[str, ...]:
    return tuple(filter(None, (of_sense(glosses, item, key) for key in item.answers)))


def _sense_changes(before: dict[SenseName, str], after: dict[SenseName, str]) -> list[SenseChange]:
    return [
        SenseChange(name[2], name[0], before.get(name), after.get(name))
        for name in sorted(before.keys() | after.keys())
        if before.get(name) != after.get(name)
    ]
