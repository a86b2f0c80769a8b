"""Locking and reading all that a label depends on, in three statements.

A statement sees what was committed before it began, not what landed while it waited for a lock.
So each fact is read by a statement that comes after the lock that guards it.
"""

from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, QuerySet, Subquery

from annotation.models import Assignment, Claim, Item, Label, Membership
from annotation.rules.policies import finished_lemma, locked_member
from core.prepared import Prepared
from senses.models import Sense


@dataclass(frozen=True)
class Standing:
    """Where an annotator stands with an item. `history` has their labels, oldest first."""

    member: Membership
    claim: Claim
    item: Item
    slots: list[Assignment]
    history: list[Label]
    finished_lemma: bool
    # The sense on offer that the answer names, if any.
    sense_id: int | None


def locked_standing(annotator: User, slot_id: int, answer: str) -> Standing:
    """Lock the membership, the item and its slots, until the end of the transaction."""
    # Revisions, and finishing a lemma, take this lock too.
    member = locked_member(annotator, slot_id)
    # Two last answers may arrive together; this lock lets one of them see both.
    claim = _claim_with_locked_item.get(slot_id, annotator.pk, member.pk, answer)
    item = claim.assignment.item
    member.campaign = item.lemma.campaign = item.campaign
    slots = _locked_slots(item.pk, annotator.pk)
    history = _history(item.pk, annotator.pk) if slots[0].answered else []
    return Standing(member, claim, item, slots, history, claim.finished, claim.sense_id)


def _labels(item_id: int, user_id: int) -> QuerySet[Label]:
    return Label.objects.filter(item=item_id, annotator=user_id)


@Prepared
def _claim_with_locked_item(slot_id: int, user_id: int, member_id: int, key: str) -> QuerySet[Any]:
    item = "assignment__item"
    sense = Sense.objects.offered(OuterRef(f"{item}__campaign__inventory")).filter(
        key=key,
        entry__lemma=OuterRef(f"{item}__lemma__lemma"),
        entry__pos=OuterRef(f"{item}__lemma__pos"),
    )
    return (
        Claim.objects.filter(assignment=slot_id, annotator=user_id)
        .select_for_update(no_key=True, of=[item])
        .select_related(f"{item}__lemma", f"{item}__campaign")
        .defer(f"{item}__lemma__guidelines", f"{item}__campaign__guidelines")
        .annotate(
            finished=Exists(finished_lemma(member_id, OuterRef(f"{item}__lemma"))),
            sense_id=Subquery(sense.order_by().values("pk")),
        )
    )


@Prepared
def _locked_slots(item_id: int, user_id: int) -> QuerySet[Any]:
    slots = Assignment.objects.select_for_update(no_key=True).filter(item=item_id)
    return slots.annotate(answered=Exists(_labels(item_id, user_id))).order_by("position")


@Prepared
def _history(item_id: int, user_id: int) -> QuerySet[Label]:
    return _labels(item_id, user_id).order_by("pk")
