"""Locking and reading all that a label depends on, in three statements."""

from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, QuerySet

from annotation.models import Assignment, Claim, Item, Label, Membership
from annotation.rules.locks import locked
from annotation.rules.policies import memberships, rights
from annotation.rules.votes import slot_of
from core.lookups import find
from core.prepared import Prepared


@dataclass(frozen=True)
class Situation:
    """Where an annotator is with an item. `history` has their labels, oldest first."""

    member: Membership
    claim: Claim
    item: Item
    slots: list[Assignment]
    history: list[Label]
    may_label: bool

    @property
    def own_slot(self) -> Assignment | None:
        return slot_of(self.member.user_id, self.slots)


def locked_situation(annotator: User, slot_id: int) -> Situation:
    """Lock the membership, the item and its slots, until the end of the transaction."""
    member = find(_locked_member, annotator.pk, slot_id)
    # Two last answers may arrive together; this lock lets one of them see both.
    claim = find(_claim_with_locked_item, slot_id, annotator.pk, member.pk)
    item = claim.assignment.item
    member.user = annotator
    member.campaign = item.lemma.campaign = item.campaign
    slots = _locked_slots(item.pk, annotator.pk)
    history = _history(item.pk, annotator.pk) if slots[0].answered else []
    return Situation(member, claim, item, slots, history, claim.may_label)


def _labels(item_id: int, user_id: int) -> QuerySet[Label]:
    return Label.objects.filter(item=item_id, annotator=user_id)


@Prepared
def _locked_member(user_id: int, slot_id: int) -> QuerySet[Membership]:
    return locked(memberships(user_id).filter(campaign__assignments=slot_id))


@Prepared
def _claim_with_locked_item(slot_id: int, user_id: int, member_id: int) -> QuerySet[Any]:
    item = "assignment__item"
    right = rights().filter(pk=member_id, unit=OuterRef(f"{item}__unit"))
    return (
        locked(Claim.objects.filter(assignment=slot_id, annotator=user_id), of=item)
        .select_related(f"{item}__lemma", f"{item}__campaign")
        .defer(f"{item}__lemma__guidelines", f"{item}__campaign__guidelines")
        .annotate(may_label=Exists(right))
    )


@Prepared
def _locked_slots(item_id: int, user_id: int) -> QuerySet[Any]:
    slots = locked(Assignment.objects.filter(item=item_id))
    return slots.annotate(answered=Exists(_labels(item_id, user_id))).order_by("position")


@Prepared
def _history(item_id: int, user_id: int) -> QuerySet[Label]:
    return _labels(item_id, user_id).order_by("pk")
