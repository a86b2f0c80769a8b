"""Storing an annotator's answer."""

from dataclasses import dataclass, replace
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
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
from annotation.rules.carrying.late import LateAnswer, follow_late_label, read_late_answer
from annotation.rules.items import settle_items
from annotation.rules.policies import require_may_label, require_role
from annotation.rules.situation import Standing, locked_standing
from core.errors import PolysemeError
from core.prepared import insert, update
from senses.models import Sense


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
    standing = locked_standing(annotator, assignment_id, answer.label)
    member, claim, item = standing.member, standing.claim, standing.item
    slots, history = standing.slots, standing.history
    require_role(member, Role.ANNOTATOR)
    own_slot = next((slot for slot in slots if slot.annotator_id == annotator.pk), None)
    newest = _newest(history)
    counted = bool(own_slot and own_slot.label_id)
    seen = claim.senses_version if answer.senses_version is None else answer.senses_version
    late = read_late_answer(item.lemma, answer.label, seen)
    today = replace(answer, label=late.key_today) if late and late.key_today else answer
    # An answer whose sense is gone cannot be the new statement that a slot waits for.
    awaited = bool(own_slot) and not counted and not (late and late.key_today is None)
    if newest and _is_repeat(today, history, newest, awaited=awaited):
        return Receipt(newest, counted, member)

    require_may_label(member, finished=standing.finished_lemma)
    label = _store(standing, answer, late)
    if claim.skipped:
        annotator.claims.filter(assignment__item=item).update(skipped=False)
    if not member.was_just_active:
        update(Membership, [member.pk], active_at=timezone.now())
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


def _store(standing: Standing, answer: Answer, late: LateAnswer | None) -> Label:
    claim, item = standing.claim, standing.item
    if late:
        sense_id = late.sense.pk if late.sense else None
    elif standing.sense_id and not item.campaign.is_audit:
        sense_id = standing.sense_id
    else:
        sense = sense_for_answer(item.lemma, answer.label)
        sense_id = sense.pk if sense else None
    shown = claim.suggestion if answer.shown is None else claim.suggestion and answer.shown
    label = Label(
        item=item,
        annotator_id=claim.annotator_id,
        answer=answer.label,
        sense_id=sense_id,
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
