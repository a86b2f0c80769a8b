"""The gold, as it stands or as it was frozen, side by side with what each system answered."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from annotation.exports import Dataset, GoldItem, Options, Reason, Sentences
from annotation.exports.selection import select
from annotation.gold.live import live_gold
from annotation.gold.releases import frozen_gold, readable_releases, release_named
from annotation.models import Campaign, CampaignLemma, Membership, Release, System
from annotation.models.selections import Selection
from annotation.rules.carrying.predictions import Meanings
from annotation.rules.policies import visible_units
from annotation.systems.scores import Case
from core.lemmas import ByWord
from senses.formats.records import SenseRecord


class Row(NamedTuple):
    """An item that has gold. `lemma` is the one that it had then."""

    id: int
    lemma: CampaignLemma
    gold: GoldItem
    text: str
    control: bool


class Column(NamedTuple):
    """A system's case for each row. `outdated` counts answers that revisions left no meaning."""

    cases: list[Case]
    outdated: int


@dataclass
class Sheet:
    """The rows are the items that an export with no option gives."""

    campaign: Campaign
    release: Release | None
    senses_version: int
    with_suggestions: bool
    simulated: bool
    # How many have items that the reader may not see.
    hidden_lemmas: int = 0
    rows: list[Row] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)
    # By the lemma's id, then by key, in the dictionary's order.
    senses: dict[int, dict[str, SenseRecord]] = field(default_factory=lambda: defaultdict(dict))

    def column(self, system: System) -> Column:
        meanings = Meanings(self.campaign.pk, self.senses_version)
        stored = system.predictions.values_list("item", "answers", "senses_version")
        given = {item_id: (answers, version) for item_id, answers, version in stored.iterator()}
        none = (), self.senses_version
        answers = [meanings.of(row.lemma.pk, *given.get(row.id, none)) for row in self.rows]
        return Column(self.cases([keys or () for keys in answers]), answers.count(None))

    def cases(self, answers: list[tuple[str, ...]]) -> list[Case]:
        pairs = zip(self.rows, answers, strict=True)
        return [Case(row.lemma.pk, row.gold.answers, keys) for row, keys in pairs]


def sheet_for(member: Membership, release_name: str = "") -> Sheet:
    """What this person may see of the present gold, or the release if they may see it all."""
    release = None
    if release_name:
        readable_releases(member)
        release = release_named(member.campaign, release_name)
    return read_sheet(member.campaign, visible_units(member), release)


def read_sheet(campaign: Campaign, seen: Selection, release: Release | None = None) -> Sheet:
    """`seen` are the items whose labels the reader may see. A release is read whole."""
    gold = (
        frozen_gold(release)
        if release
        else live_gold(campaign, seen, with_labels=True, whole_corpus=False)
    )
    with gold as (dataset, sentences):
        sheet = Sheet(
            campaign,
            release,
            senses_version=dataset.protocol["revisions"],
            with_suggestions=bool(dataset.protocol["with_suggestion"]),
            simulated=bool(dataset.protocol["simulated"]),
        )
        _fill(sheet, dataset, sentences)
    return sheet


def _senses_by_word(dataset: Dataset) -> ByWord:
    return ByWord.of((e.lemma, e.pos, s.key, s) for e in dataset.entries for s in e.senses)


def _fill(sheet: Sheet, dataset: Dataset, sentences: Sentences) -> None:
    campaign = sheet.campaign
    lemmas = {(row.lemma, row.pos): row for row in campaign.lemmas.defer("guidelines")}
    senses = _senses_by_word(dataset)
    sheet.senses.update({lemma.pk: dict(senses[w]) for w, lemma in lemmas.items() if senses[w]})
    stored = campaign.items.regular().values_list("key", "pk", "control", "lemma")
    items = {row[0]: row[1:] for row in stored.iterator()}
    hidden = set()
    for sentence in select(sentences, Options())():
        for item in sentence.items:
            if item.left_out == Reason.WITHHELD:
                hidden.add((item.lemma, item.pos))
            if item.left_out:
                sheet.left_out[str(item.left_out)] += 1
                continue
            (pk, control, lemma_id), lemma = items[item.key], lemmas.get((item.lemma, item.pos))
            if lemma and lemma.pk == lemma_id:
                sheet.rows.append(Row(pk, lemma, item, sentence.text, control))
            else:
                # Its gold is a sense of an expression, and systems answer for the lemma drawn.
                sheet.left_out["expression"] += 1
    sheet.hidden_lemmas = len(hidden)
