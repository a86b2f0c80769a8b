"""Storing an annotator's answer."""

from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.models import (
    Assignment,
    Campaign,
    CampaignLemma,
    Claim,
    Item,
    Label,
    Membership,
    Role,
)
from annotation.policies import locked_member, require_open_lemma, require_role
from annotation.revisions.late import LateAnswer, follow_late_label, read_late_answer
from annotation.settling import settle_items
from core.errors import PolysemeError
from core.prepared import Prepared, insert, update
from senses.models import Sense

# Idleness is counted in minutes, so it is not worth a write more often.
_STILL_ACTIVE = timedelta(seconds=5)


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
    """The annotator's newest label on the item, and whether it fills one of its slots."""

    label: Label
    counted: bool
    member: Membership


@transaction.atomic
def record_label(*, annotator: User, assignment_id: int, answer: Answer) -> Receipt:
    """Store an answer, and settle the item if it was the last one due."""
    claim = _claim.get(assignment_id, annotator.pk)
    member = locked_member(annotator, claim.assignment.campaign_id)
    require_role(member, Role.ANNOTATOR)
    # Two last answers may arrive together; the lock lets one of them see both.
    item = _locked_item.get(claim.assignment.item_id)
    item.campaign = item.lemma.campaign = member.campaign
    slots = _locked_slots(item.pk)
    own_slot = next((slot for slot in slots if slot.annotator_id == annotator.pk), None)
    history = _history(item.pk, annotator.pk)
    newest = _newest(history)
    counted = bool(own_slot and own_slot.label_id)
    seen = claim.senses_version if answer.senses_version is None else answer.senses_version
    late = read_late_answer(item.lemma, answer.label, seen)
    today = replace(answer, label=late.key_today) if late and late.key_today else answer
    # An answer whose sense is gone cannot be the new statement that a slot waits for.
    awaited = bool(own_slot) and not counted and not (late and late.key_today is None)
    if newest and _is_repeat(today, history, newest, awaited=awaited):
        return Receipt(newest, counted, member)

    require_open_lemma(member, item.lemma_id)
    label = _store(item, claim, answer, late)
    if claim.skipped:
        annotator.claims.filter(assignment__item=item).update(skipped=False)
    if (now := timezone.now()) - member.active_at > _STILL_ACTIVE:
        update(Membership, [member.pk], active_at=now)
    if newest and _newest([*history, label]) != label:
        return Receipt(newest, counted, member)
    slot = own_slot or _retake(slots, annotator)
    if not slot:
        return Receipt(label, counted=False, member=member)
    _fill(slot, label, member.campaign)
    if late:
        follow_late_label(item)
        slot.refresh_from_db()
    # An open item that still lacks a label has nothing to settle.
    if late or item.status != Item.Status.OPEN or all(each.label_id for each in slots):
        settle_items([item], changed=not (counted and newest and newest.answer == today.label))
    return Receipt(slot.label or label, counted=slot.label is not None, member=member)


def sense_for_answer(lemma: CampaignLemma, answer: str) -> Sense | None:
    """Return the sense that the answer names, or None for a fixed answer."""
    if answer in lemma.campaign.fixed_answers:
        return None
    if lemma.campaign.is_audit:
        raise PolysemeError(_("In an audit, the answer is CORRECT or INCORRECT."))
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


def _is_repeat(answer: Answer, history: list[Label], newest: Label, *, awaited: bool) -> bool:
    if answer.sequence is not None:
        return any(label.sequence == answer.sequence for label in history)
    # After a send-back, the same answer is a new statement.
    said = (answer.label, answer.unsure, answer.comment, answer.proposed_gloss)
    return not awaited and said == (
        newest.answer,
        newest.unsure,
        newest.comment,
        newest.proposed_gloss,
    )


def _store(item: Item, claim: Claim, answer: Answer, late: LateAnswer | None) -> Label:
    shown = claim.suggestion if answer.shown is None else claim.suggestion and answer.shown
    label = Label(
        item=item,
        annotator_id=claim.annotator_id,
        answer=answer.label,
        sense=late.sense if late else sense_for_answer(item.lemma, answer.label),
        senses_version=late.version if late else None,
        origin=answer.origin,
        sequence=answer.sequence,
        unsure=answer.unsure,
        comment=answer.comment,
        proposed_gloss=answer.proposed_gloss,
        milliseconds=answer.milliseconds,
        shown=shown or None,
    )
    insert(label)
    return label


def _retake(slots: list[Assignment], annotator: User) -> Assignment | None:
    """Find a slot for a late answer. With none free, it is kept but is no further vote."""
    slot = next((slot for slot in slots if slot.annotator_id is None), None)
    if slot:
        slot.annotator = annotator
        Claim.objects.get_or_create(assignment=slot, annotator=annotator)
    return slot


def _fill(slot: Assignment, label: Label, campaign: Campaign) -> None:
    slot.label = label
    first_choice_stands = campaign.suggestions == Campaign.Suggestions.AFTER and slot.blind_label_id
    if not slot.unblinded and not first_choice_stands:
        slot.blind_label = label
    update(
        Assignment,
        [slot.pk],
        annotator_id=slot.annotator_id,
        label_id=label.pk,
        blind_label_id=slot.blind_label_id,
    )


@Prepared
def _claim(slot_id: int, user_id: int) -> QuerySet[Claim]:
    return Claim.objects.filter(assignment=slot_id, annotator=user_id).select_related("assignment")


@Prepared
def _locked_item(item_id: int) -> QuerySet[Item]:
    items = Item.objects.select_for_update(no_key=True, of=["self"]).filter(pk=item_id)
    return items.select_related("lemma").defer("lemma__guidelines")


@Prepared
def _locked_slots(item_id: int) -> QuerySet[Assignment]:
    slots = Assignment.objects.select_for_update(no_key=True).filter(item=item_id)
    return slots.order_by("position")


@Prepared
def _history(item_id: int, user_id: int) -> QuerySet[Label]:
    return Label.objects.filter(item=item_id, annotator=user_id).order_by("pk")
