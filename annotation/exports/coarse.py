"""The same gold with each group of senses as one sense, or each sense under its synset's id."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from annotation.exports.records import (
    Dataset,
    GoldItem,
    GoldSentence,
    Group,
    SenseName,
    Sentences,
    of_sense,
)
from core.errors import PolysemeError
from core.translation import gettext as _
from senses.formats.records import EntryRecord, SenseRecord

_Groups = Mapping[SenseName, Group]


def coarsen(dataset: Dataset, sentences: Sentences) -> tuple[Dataset, Sentences]:
    if not dataset.groups:
        raise PolysemeError(_("This gold has no groups of senses. Export it at the fine level."))
    groups = {
        (group.lemma, group.pos, key): group for group in dataset.groups for key in group.senses
    }
    keys = {name: group.key for name, group in groups.items()}
    return replace(dataset, entries=_entries(dataset.entries, groups)), _renamed(sentences, keys)


def by_synset(dataset: Dataset, sentences: Sentences) -> tuple[Dataset, Sentences]:
    """A sense that a revision made is in no synset, and keeps its key."""
    keys = {
        (entry.lemma, entry.pos, sense.key): sense.synset
        for entry in dataset.entries
        for sense in entry.senses
        if sense.synset
    }
    if not keys:
        raise PolysemeError(_("These senses have no synset ids. Export them at the fine level."))
    entries = tuple(
        replace(entry, senses=tuple(replace(s, key=s.synset or s.key) for s in entry.senses))
        for entry in dataset.entries
    )
    return replace(dataset, entries=entries), _renamed(sentences, keys)


def _renamed(sentences: Sentences, keys: Mapping[SenseName, str]) -> Sentences:
    def renamed() -> Iterator[GoldSentence]:
        for sentence in sentences():
            yield sentence._replace(items=tuple(_item(item, keys) for item in sentence.items))

    return renamed


def _item(item: GoldItem, keys: Mapping[SenseName, str]) -> GoldItem:
    def coarse(answer: str) -> str:
        return of_sense(keys, item, answer) or answer

    return item._replace(
        answers=tuple(dict.fromkeys(map(coarse, item.answers))),
        labels=tuple((who, coarse(answer), coarse(blind)) for who, answer, blind in item.labels),
    )


def _entries(entries: Sequence[EntryRecord], groups: _Groups) -> tuple[EntryRecord, ...]:
    """Put each group in the place of its first sense: it may reach over a lemma's entries."""
    members: dict[Group, list[SenseRecord]] = {}
    for entry in entries:
        for sense in entry.senses:
            if group := groups.get((entry.lemma, entry.pos, sense.key)):
                members.setdefault(group, []).append(sense)

    def coarse_senses(entry: EntryRecord) -> Iterator[SenseRecord]:
        for sense in entry.senses:
            group = groups.get((entry.lemma, entry.pos, sense.key))
            if group is None:
                yield sense
            elif senses := members.pop(group, None):
                number = "+".join(member.number for member in senses)
                examples = tuple(example for member in senses for example in member.examples)
                pronominal = all(member.pronominal for member in senses)
                yield SenseRecord(group.key, number, group.gloss, (), examples, pronominal)

    return tuple(replace(entry, senses=tuple(coarse_senses(entry))) for entry in entries)
