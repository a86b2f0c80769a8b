"""The same gold with each group of senses as one sense."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from annotation.exports.records import Dataset, GoldItem, GoldSentence, Group, SenseName, Sentences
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

    def coarse_sentences() -> Iterator[GoldSentence]:
        for sentence in sentences():
            yield sentence._replace(items=tuple(_item(item, groups) for item in sentence.items))

    return replace(dataset, entries=_entries(dataset.entries, groups)), coarse_sentences


def _item(item: GoldItem, groups: _Groups) -> GoldItem:
    def coarse(answer: str) -> str:
        group = groups.get((item.lemma, item.pos, answer))
        return group.key if group else answer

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
