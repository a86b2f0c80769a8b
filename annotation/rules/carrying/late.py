"""Answers that were chosen before a revision, and arrive after it."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from annotation.answers import SPECIAL_ANSWERS, expression_in
from annotation.models import CampaignLemma, Decision, Item, Label
from annotation.rules.carrying.lineage import Lineage, lineage_of, revisions_of
from annotation.rules.carrying.scope import Scope
from annotation.rules.carrying.slots import SlotPlan
from annotation.rules.extents import lemma_of
from core.errors import ConflictError
from senses.models import Sense


@dataclass(frozen=True)
class LateAnswer:
    """The sense that its author meant, the version that offered it, and its key today, if any."""

    sense: Sense | None
    version: int
    key_today: str | None


def read_late_answer(lemma: CampaignLemma, key: str, seen: int) -> LateAnswer | None:
    """Read an answer chosen from version `seen` of the senses. None if no revision affects it.

    A revision may land while the caller waits for a lock, so read the campaign once it is held.
    """
    if said := expression_in(key):
        late = _read_late_key(lemma_of(lemma.campaign, said), said.key, seen)
        return late and replace(late, key_today=said.with_key(late.key_today))
    return _read_late_key(lemma, key, seen)


def _read_late_key(lemma: CampaignLemma, key: str, seen: int) -> LateAnswer | None:
    present = lemma.campaign.senses_version
    if not present or (seen >= present and _is_on_offer(lemma, key)):
        return None
    lineage = lineage_of(lemma)
    if key in SPECIAL_ANSWERS:
        today = lineage.of_key(key, seen)
        return None if today == key else LateAnswer(None, seen, today)
    version = _version_offering(lineage, key, seen)
    sense = _sense_as_of(lemma, lineage, key, version)
    if not sense or not _is_mentioned(lineage, key):
        return None
    today = lineage.of_key(key, version)
    unaffected = today == key and not lineage.moves_since(version)
    return None if unaffected else LateAnswer(sense, version, today)


def follow_revisions(item: Item) -> None:
    """Carry over or withdraw the older labels that have just been put in the item's slots."""
    only_item, revisions = Item.objects.filter(pk=item.pk), list(revisions_of(item.lemma))
    SlotPlan(Scope(item.campaign, only_item, revisions, item.campaign.inventory_id)).write()


def key_today(lemma: CampaignLemma, key: str, seen: int) -> str:
    """Today's key for a sense chosen from version `seen`, or a refusal if the sense is gone."""
    late = read_late_answer(lemma, key, seen)
    today = late.key_today if late else key
    if today is None:
        raise _revised_away()
    return today


def labels_today(lemma: CampaignLemma, labels: Iterable[Label]) -> list[Label]:
    """Copies of the labels with today's keys, less those whose sense is gone."""
    lineage, found = lineage_of(lemma), []
    for label in map(copy, labels):
        if key := lineage.of_label(label.carried_from or label):
            label.answer = key
            found.append(label)
    return found


def answers_today(lemma: CampaignLemma, decision: Decision) -> list[str]:
    """Today's keys for an earlier decision, or a refusal if one of its senses is gone."""
    answers = lineage_of(lemma).of_decision(decision.carried_from or decision)
    if answers is None:
        raise _revised_away()
    return answers


def _revised_away() -> ConflictError:
    return ConflictError(_("A revision has since taken this sense away. Choose again."))


def _is_on_offer(lemma: CampaignLemma, key: str) -> bool:
    return key in SPECIAL_ANSWERS or lemma.sense_on_offer(key) is not None


def _sense_as_of(lemma: CampaignLemma, lineage: Lineage, key: str, version: int) -> Sense | None:
    left = (r.previous_inventory_id for r in lineage.moves_since(version))
    senses = Sense.objects.of(next(left, lemma.campaign.inventory_id)).filter(key=key)
    return senses.of_word(lemma.lemma, lemma.pos).first()


def _is_mentioned(lineage: Lineage, key: str) -> bool:
    return any(key in r.successors or key in r.predecessors for r in lineage.revisions)


def _version_offering(lineage: Lineage, key: str, seen: int) -> int:
    """The version nearest to `seen` that offered the key: a client may be behind or ahead.

    A key among a revision's `successors` was on offer before it; among its `predecessors`, after.
    """
    for revision in reversed([r for r in lineage.revisions if r.number <= seen]):
        if key in revision.predecessors:
            return seen
        if key in revision.successors:
            return revision.number - 1
    for revision in (r for r in lineage.revisions if r.number > seen):
        if key in revision.successors:
            return seen
        if key in revision.predecessors:
            return revision.number
    return seen
