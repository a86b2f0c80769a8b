"""How far the work has got. Nothing here depends on an answer that is hidden from the reader."""

from dataclasses import dataclass

from django.db.models import Count, Q

from annotation.labelling.exercises import coming_checks, must_train
from annotation.models import Campaign, Item, Membership
from annotation.rules.offers import eligible_slots, held_slots
from annotation.rules.policies import visible_items


@dataclass(frozen=True)
class OwnProgress:
    """`remaining` items can be labelled now; `reserved` ones may come back from colleagues."""

    state: str
    labelled: int
    remaining: int
    reserved: int


def own_progress(member: Membership) -> OwnProgress:
    campaign = member.campaign
    labelled = campaign.assignments.filter(annotator=member.user, label__isnull=False).count()
    eligible = eligible_slots(member)
    free_items = eligible.free().values("item").distinct()
    remaining = held_slots(member).count() + free_items.count()
    remaining += coming_checks(member, eligible.free())
    reserved = eligible.awaited().exclude(item__in=free_items).values("item").distinct().count()
    if campaign.status != Campaign.Status.OPEN:
        state = campaign.status
    elif must_train(member):
        state = "training"
    elif remaining:
        state = "working"
    else:
        state = "reserved" if reserved else "done"
    return OwnProgress(state, labelled, remaining, reserved)


def visible_counts(member: Membership) -> dict[str, int]:
    """The items that the person may see, by status and in `all`."""
    by_status = {status: Count("pk", filter=Q(status=status)) for status in Item.Status.values}
    return visible_items(member).kept().aggregate(all=Count("pk"), **by_status)
