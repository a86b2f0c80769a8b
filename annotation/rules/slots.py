"""Returning slots to the pool."""

from django.db import transaction

from annotation.models import Assignment, Membership
from annotation.models.items import AssignmentQuerySet


@transaction.atomic
def release_slots(slots: AssignmentQuerySet) -> int:
    """Return to the pool those of the slots that are held and unlabelled."""
    # A locked slot is being labelled at this moment, so it is not idle.
    locked = slots.awaited().select_for_update(no_key=True, skip_locked=True, of=["self"])
    freed = list(locked.values_list("pk", "campaign_id", "rank"))
    if freed:
        Assignment.objects.filter(pk__in=[pk for pk, _, _ in freed]).update(
            pinned=False, annotator=None
        )
        offer_again(freed[0][1], min(rank for _, _, rank in freed))
    return len(freed)


def offer_again(campaign_id: int, rank: int) -> None:
    """Have everyone's next claim look from this rank, where a slot has become free."""
    # Waiting for a member who is in mid-claim could deadlock; they find the slot at the end.
    ahead = Membership.objects.filter(campaign_id=campaign_id, next_rank__gt=rank)
    locked = list(
        ahead.select_for_update(no_key=True, skip_locked=True).values_list("pk", flat=True)
    )
    Membership.objects.filter(pk__in=locked).update(next_rank=rank)
