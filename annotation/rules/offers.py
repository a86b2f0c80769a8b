"""Which items are within whose reach, and which are out of everyone's."""

from datetime import datetime
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce
from django.db.models.lookups import LessThan

from annotation.models import Assignment, Campaign, Claim, Decision, Item, Label, Membership
from annotation.models.items import AssignmentQuerySet
from annotation.rules.policies import finished_units, labellers, open_units


def held_slots(member: Membership) -> AssignmentQuerySet:
    """The slots that the annotator holds and has yet to label."""
    return held(member.campaign_id, member.user_id)


def held(campaign_id: int, user_id: int) -> AssignmentQuerySet:
    slots = Assignment.objects.awaited().kept().filter(campaign=campaign_id, annotator=user_id)
    # A skip does not free a slot that was sent back.
    return slots.exclude(pk__in=skips(user_id).values("assignment"))


def eligible_slots(member: Membership) -> AssignmentQuerySet:
    """The slots, free or not, of the open items that this annotator could still take on."""
    trains = member.campaign.pass_mark is not None
    return eligible(member.campaign_id, member.user_id, member.pk, trains=trains)


def eligible(campaign_id: int, user_id: int, member_id: int, *, trains: bool) -> AssignmentQuerySet:
    return Assignment.objects.filter(
        _within_reach("item__", campaign_id, user_id, member_id, trains=trains),
        campaign=campaign_id,
        item__status=Item.Status.OPEN,
        item__purpose=Item.Purpose.REGULAR,
    )


def idle(campaign_id: int, member_id: int, long_ago: datetime) -> AssignmentQuerySet:
    """The slots that this member's colleagues lose for having done nothing since then."""
    users = _absent(campaign_id, member_id, long_ago).values("user")
    return _expiring(campaign_id).filter(annotator__in=users)


def any_idle(campaign_id: int, member_id: int, long_ago: datetime) -> Exists:
    # Not a join, which PostgreSQL would start from every held slot.
    slot = Subquery(_expiring(campaign_id).filter(annotator=OuterRef("user")).values("pk")[:1])
    return Exists(_absent(campaign_id, member_id, long_ago).filter(LessThan(Value(0), slot)))


def _absent(campaign_id: int, member_id: int, long_ago: datetime) -> QuerySet[Membership]:
    members = Membership.objects.filter(campaign=campaign_id, active_at__lt=long_ago)
    return members.exclude(pk=member_id)


def _expiring(campaign_id: int) -> AssignmentQuerySet:
    return Assignment.objects.awaited().not_sent_back().filter(campaign=campaign_id, pinned=False)


def movable_slots(manager: Membership) -> AssignmentQuerySet:
    """The unlabelled slots that the manager may count and move.

    On a unit that they still label, a slot that came back would tell what it had held.
    """
    answered = Label.objects.filter(item=OuterRef("item"), annotator=OuterRef("annotator"))
    slots = Assignment.objects.awaited().kept().filter(campaign=manager.campaign_id)
    return slots.exclude(Exists(answered), item__unit__in=open_units(manager))


def takers(campaign: Campaign) -> QuerySet[Membership]:
    """For a query on items: those who could take one of its free slots."""
    user, member, item = (OuterRef(OuterRef(name)) for name in ("user", "pk", "pk"))
    trains = campaign.pass_mark is not None
    reach = _within_reach("", campaign.pk, user, member, trains=trains)
    return labellers().filter(Exists(Item.objects.filter(reach, pk=item)), campaign=campaign)


def stranded(campaign: Campaign) -> Q:
    """For a query on items: it lacks a label that nobody is left to give."""
    lacking = Q(status=Item.Status.OPEN)
    if campaign.status == Campaign.Status.CLOSED:
        return lacking
    in_hand = Assignment.objects.awaited().filter(
        item=OuterRef("pk"), annotator__in=labellers().filter(campaign=campaign).values("user")
    )
    free = Assignment.objects.free().filter(item=OuterRef("pk"))
    return lacking & ~Q(Exists(in_hand)) & ~Q(Exists(free), Exists(takers(campaign)))


def begun() -> Q:
    """For a query on items: someone has answered, here or in a file."""
    decisions = Decision.objects.filter(item=OuterRef("pk")).exclude(kind__in=Decision.DERIVED)
    return Q(Exists(Label.objects.filter(item=OuterRef("pk")))) | Q(Exists(decisions))


def sent_back() -> Q:
    """For a query on items: it waits for labels that an adjudicator asked for again."""
    slots = Assignment.objects.filter(item=OuterRef("pk"), returned_label__isnull=False)
    return Q(Exists(slots), status=Item.Status.OPEN)


def skips(user_id: Any) -> QuerySet[Claim]:
    return Claim.objects.filter(annotator=user_id, skipped=True)


def _within_reach(via: str, campaign_id: int, user_id: Any, member_id: Any, *, trains: bool) -> Q:
    """That a labeller may take a slot of the item to which the path `via` leads."""
    own = Assignment.objects.filter(item=OuterRef(f"{via}pk"), annotator=user_id)
    # Not `Exists`: in a large campaign PostgreSQL takes the person's slots for a handful, and
    # would go through them all for each row.
    reach = Q(LessThan(Coalesce(Subquery(own.values("position")), -1), 0))
    reach &= ~Q((f"{via}pk__in", skips(user_id).values("assignment__item")))
    reach &= ~Q((f"{via}unit__in", finished_units(member_id)))
    if not trains:
        return reach
    answer_was_shown = Item.objects.filter(
        campaign=campaign_id,
        purpose=Item.Purpose.TRAINING,
        lemma=OuterRef(f"{via}lemma"),
        occurrence__sentence__fingerprint=OuterRef(f"{via}occurrence__sentence__fingerprint"),
        labels__annotator=user_id,
    )
    return reach & ~Q(Exists(answer_was_shown))
