"""Storing an annotator's answer, and taking it back."""

from copy import copy
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.answers import MISSING_SENSE
from annotation.models import (
    Campaign,
    CampaignLemma,
    Item,
    Label,
    Membership,
    Role,
)
from annotation.rules.carrying.late import LateAnswer, follow_revisions, read_late_answer
from annotation.rules.extents import check_extent, meant_by
from annotation.rules.items import settle_items
from annotation.rules.policies import no_more_labelling, require_role
from annotation.rules.situation import Situation, locked_situation
from annotation.rules.votes import cast_vote, retract_vote, uncounted_items
from core.errors import PolysemeError
from core.prepared import insert, update
from senses.models import Sense
from senses.wsd.evidence import deserves_mark


@dataclass(frozen=True)
class Answer:
    """What an annotator sends.

    `shown` is the suggestion that was on their screen, empty if there was none. Left at None,
    the last one sent to them is recorded. The same goes for `senses_version`, the version of
    the senses that they chose from.
    """

    label: str
    sequence: int | None = None
    unsure: bool = False
    comment: str = ""
    proposed_gloss: str = ""
    milliseconds: int | None = None
    shown: list[dict[str, Any]] | None = None
    origin: str = Label.Origin.TYPED
    senses_version: int | None = None


@dataclass(frozen=True)
class Receipt:
    """The annotator's newest label on the item, and why it is no vote, if it is none."""

    label: Label
    member: Membership
    item: Item
    why_not_counted: str | None

    @property
    def counted(self) -> bool:
        return self.why_not_counted is None


@transaction.atomic
def record_label(*, annotator: User, assignment_id: int, answer: Answer) -> Receipt:
    """Store an answer, and settle the item if it was the last one due."""
    situation = locked_situation(annotator, assignment_id)
    require_role(situation.member, Role.ANNOTATOR)
    seen = answer.senses_version
    seen = situation.claim.senses_version if seen is None else seen
    late = read_late_answer(situation.item.lemma, answer.label, seen)
    newest = _newest(situation.history)
    if not newest or not _is_repeat(answer, situation, newest, late):
        label = _store(situation, answer, late)
        if not newest or _newest([*situation.history, label]) == label:
            newest = _count(situation, label, late)
    return Receipt(newest, situation.member, situation.item, _why_not_counted(situation))


@transaction.atomic
def retract_label(*, annotator: User, assignment_id: int, sequence: int) -> None:
    """Leave the item unlabelled again, unless an answer with a higher sequence number has come."""
    situation = locked_situation(annotator, assignment_id)
    require_role(situation.member, Role.ANNOTATOR)
    item, slot = situation.item, situation.own_slot
    if any(sequence <= label.sequence for label in situation.history if label.sequence is not None):
        return
    if not situation.may_label:
        raise no_more_labelling(item.campaign)
    # Also of a label that is out of its slot for now, or an undo would put it back.
    if not (given := (slot and slot.label) or _newest(situation.history)):
        return
    record = copy(given)
    record.pk = record.milliseconds = record.carried_from = None
    record.origin, record.sequence = Label.Origin.RETRACTED, sequence
    record.created_at = timezone.now()
    insert(record)
    if slot and slot.label_id:
        retract_vote(item, slot, first_stands=_first_choice_stands(item))
        settle_items([item])


def sense_for_answer(lemma: CampaignLemma, answer: str) -> Sense | None:
    """Return the sense that the answer names, or None for a fixed answer."""
    if answer in lemma.campaign.fixed_answers:
        return None
    if lemma.campaign.is_audit:
        raise PolysemeError(_("In an audit, the answer is CORRECT or INCORRECT."))
    lemma, answer = meant_by(lemma, answer)
    if answer == MISSING_SENSE:
        return None
    if sense := lemma.sense_on_offer(answer):
        return sense
    raise PolysemeError(
        _("“%(answer)s” is not a sense of %(lemma)s.") % {"answer": answer, "lemma": lemma}
    )


def _newest(history: list[Label]) -> Label | None:
    """The last to arrive, passing over those whose sequence number shows them to be late."""
    newest, highest = None, -1
    for label in history:
        if label.sequence is None or label.sequence > highest:
            newest, highest = label, max(highest, -1 if label.sequence is None else label.sequence)
    return newest


def _is_repeat(
    answer: Answer, situation: Situation, newest: Label, late: LateAnswer | None
) -> bool:
    if answer.sequence is not None:
        return any(label.sequence == answer.sequence for label in situation.history)
    key, slot = late.key_today if late else answer.label, situation.own_slot
    # After a send-back the same answer is a new statement, unless its sense is gone.
    if (key and slot and not slot.label_id) or newest.origin == Label.Origin.RETRACTED:
        return False
    said = key or answer.label, answer.unsure, answer.comment, answer.proposed_gloss
    return said == (newest.answer, newest.unsure, newest.comment, newest.proposed_gloss)


def _store(situation: Situation, answer: Answer, late: LateAnswer | None) -> Label:
    member, claim, item = situation.member, situation.claim, situation.item
    if not situation.may_label:
        raise no_more_labelling(member.campaign)
    check_extent(item, answer.label)
    sense = late.sense if late else sense_for_answer(item.lemma, answer.label)
    shown = claim.suggestion if answer.shown is None else claim.suggestion and answer.shown
    label = Label(
        item=item,
        annotator_id=claim.annotator_id,
        answer=answer.label,
        sense_id=sense.pk if sense else None,
        senses_version=late.version if late else None,
        origin=answer.origin,
        sequence=answer.sequence,
        unsure=answer.unsure,
        comment=answer.comment,
        proposed_gloss=answer.proposed_gloss,
        milliseconds=answer.milliseconds,
        shown=shown or None,
        quiet=bool(shown) and not deserves_mark(shown[0]["probability"]),
    )
    insert(label)
    if claim.skipped:
        member.user.claims.filter(assignment__item=item).update(skipped=False)
    if not member.was_just_active:
        update(Membership, [member.pk], active_at=timezone.now())
    return label


def _count(situation: Situation, label: Label, late: LateAnswer | None) -> Label:
    """Make the label the person's vote, and return it as it stands in today's senses."""
    item, slots, former = situation.item, situation.slots, situation.own_slot
    before = former.label.answer if former and former.label else None
    cast_vote(slots, label, first_stands=_first_choice_stands(item))
    if not (slot := situation.own_slot):
        return label
    if late:
        follow_revisions(item)
        slot.refresh_from_db()
        label = slot.label or label
    # An open item that still lacks a label has nothing to settle.
    if item.status != Item.Status.OPEN or all(each.label_id for each in slots):
        settle_items([item], changed=label.answer != before)
    return label


def _first_choice_stands(item: Item) -> bool:
    return item.suggestion_mode(item.campaign) == Campaign.Suggestions.AFTER


def _why_not_counted(situation: Situation) -> str | None:
    item, slot = situation.item, situation.own_slot
    if slot and slot.label_id and item.status != Item.Status.DROPPED:
        return None
    return str(uncounted_items(situation.member).values_list("why", flat=True).get(pk=item.pk))
