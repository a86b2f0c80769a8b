"""Drafts of the revisions of one lemma. A draft is an unsaved Revision, to preview or to apply."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from django.utils.translation import gettext as _

from annotation.answers import MISSING_SENSE, SPECIAL_ANSWERS
from annotation.models import CampaignLemma, Revision, SenseGroup
from annotation.revisions.groups import GroupRecord, group_records, groups_of, regrouped
from core.errors import PolysemeError
from senses import editing
from senses.editing import Senses, Wording
from senses.formats.records import ExampleRecord
from senses.models import Sense
from senses.revising import read_senses


def senses_of(lemma: CampaignLemma) -> Senses:
    word = lemma.listed_as
    return read_senses(lemma.campaign.inventory_id, [word])[word]


def draft_addition(
    lemma: CampaignLemma,
    wording: Wording,
    *,
    entry: int = 0,
    ask_again: bool = False,
    from_items: Collection[int] = (),
    as_gold: bool = False,
) -> Revision:
    """Add a sense, which the MISSING_SENSE answers on `from_items` become.

    With `as_gold`, it is also to be their gold whatever they were given: see `lab.adopting`.
    With `ask_again` instead, every item with such an answer returns for labelling.
    """
    senses = senses_of(lemma)
    key = _label_named(lemma, wording.number)
    key = key or next(new_keys(lemma, [s for s in senses if s.entry == entry] or senses))
    draft = _draft(lemma, Revision.Kind.ADD, senses, editing.added(senses, key, wording, entry))
    draft.predecessors = {key: MISSING_SENSE}
    if from_items:
        draft.successors, draft.only_items = {MISSING_SENSE: key}, sorted(from_items)
        if as_gold:
            draft.after["gold"] = key
    elif ask_again:
        draft.successors = {MISSING_SENSE: None}
    return draft


def draft_rewording(lemma: CampaignLemma, key: str, wording: Wording) -> Revision:
    senses = senses_of(lemma)
    return _draft(lemma, Revision.Kind.REWORD, senses, editing.reworded(senses, key, wording))


def draft_merge(lemma: CampaignLemma, keys: Sequence[str], gloss: str = "") -> Revision:
    """The merged sense gets a new key, so that no key ever means two things."""
    senses = senses_of(lemma)
    whole = next(new_keys(lemma, [sense for sense in senses if sense.key in keys]))
    after = editing.merged(senses, keys, whole, gloss)
    draft = _draft(lemma, Revision.Kind.MERGE, senses, after, [(key, whole) for key in keys])
    draft.successors, draft.predecessors = dict.fromkeys(keys, whole), {whole: None}
    return draft


def draft_split(
    lemma: CampaignLemma, key: str, parts: Sequence[tuple[str, tuple[ExampleRecord, ...]]]
) -> Revision:
    """`parts` are the gloss and the examples of each new sense."""
    senses = senses_of(lemma)
    keyed = dict(zip(new_keys(lemma, [editing.find(senses, key)]), parts, strict=False))
    after = editing.split(senses, key, keyed)
    draft = _draft(lemma, Revision.Kind.SPLIT, senses, after, [(key, part) for part in keyed])
    draft.successors, draft.predecessors = {key: None}, dict.fromkeys(keyed, key)
    return draft


def draft_retirement(lemma: CampaignLemma, key: str) -> Revision:
    senses = senses_of(lemma)
    draft = _draft(lemma, Revision.Kind.RETIRE, senses, editing.retired(senses, key))
    draft.successors = {key: None}
    return draft


def draft_grouping(lemma: CampaignLemma, groups: dict[str, Sequence[str]]) -> Revision:
    """`groups` gives the senses under each group's gloss. A group keeps its key where it can."""
    senses = senses_of(lemma)
    grouped = [editing.find(senses, key) for keys in groups.values() for key in keys]
    if len(set(grouped)) < len(grouped):
        raise PolysemeError(_("A sense can be in one group only."))
    draft = _draft(lemma, Revision.Kind.GROUP, senses, senses)
    unclaimed, fresh = list(draft.before["groups"]), new_keys(lemma, senses, "g")
    records = []
    for gloss, keys in groups.items():
        same = next(
            (g for g in unclaimed if g["gloss"] == gloss or set(g["senses"]) == set(keys)), None
        )
        unclaimed = [group for group in unclaimed if group is not same]
        key = same["key"] if same else next(fresh)
        records.append({"lemma_id": lemma.pk, "key": key, "gloss": gloss, "senses": list(keys)})
    if _contents(records) == _contents(draft.before["groups"]):
        raise PolysemeError(_("Nothing differs from the groups as they stand."))
    draft.after["groups"] = records
    return draft


def new_keys(
    lemma: CampaignLemma, models: Senses, letter: str = "r", inventory_id: int | None = None
) -> Iterator[str]:
    """Keys that no sense and no group has, in the form of the first model's."""
    senses = Sense.objects.of(inventory_id or lemma.campaign.inventory_id)
    groups = SenseGroup.objects.filter(lemma__campaign=lemma.campaign_id)

    def taken(key: str) -> bool:
        return senses.filter(key=key).exists() or groups.filter(key=key).exists()

    model = models[0].key if models else ""
    return editing.fresh_keys(model if lemma.has_tagset else lemma.lemma, model, letter, taken)


def _label_named(lemma: CampaignLemma, name: str) -> str:
    """A tagset's new label has its name as its key, if no other ever had it."""
    usable = lemma.has_tagset and name[:1].isalpha() and name not in SPECIAL_ANSWERS
    senses = Sense.objects.of(lemma.campaign.inventory_id).filter(key=name)
    return name if usable and not senses.exists() else ""


def as_json(senses: Senses) -> list[dict[str, Any]]:
    """The senses as a revision's row gives them back: with lists for tuples."""
    return list(json.loads(json.dumps([asdict(sense) for sense in senses])))


def _draft(
    lemma: CampaignLemma,
    kind: Revision.Kind,
    before: Senses,
    after: Senses,
    links: Sequence[tuple[str, str]] = (),
) -> Revision:
    groups = group_records(groups_of(lemma))
    kept = [(sense.key, sense.key) for sense in after if sense.key in {s.key for s in before}]
    return Revision(
        campaign=lemma.campaign,
        number=lemma.campaign.senses_version + 1,
        kind=kind,
        lemma=lemma,
        before={"senses": as_json(before), "groups": groups},
        after={"senses": as_json(after), "groups": regrouped(groups, [*kept, *links])},
    )


def _contents(groups: list[GroupRecord]) -> dict[str, set[str]]:
    return {group["gloss"]: set(group["senses"]) for group in groups}
