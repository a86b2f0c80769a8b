"""Spreading each annotator's items over their colleagues, so that agreement has every pair."""

from collections import Counter, defaultdict
from typing import NamedTuple

from django.db.models import Count, OuterRef, QuerySet, Subquery, Value

from annotation.models import Assignment, Claim, Membership
from core.prepared import Prepared

# How far back to look for whom a person has been paired with, and how uneven that may get.
_RECENT_CLAIMS = 100
_TOLERATED_LEAD = 3


class Candidate(NamedTuple):
    slot_id: int
    item_id: int
    rank: int
    unit_id: int


def in_order_of_preference(
    member: Membership, candidates: list[Candidate], wanted: int
) -> list[Candidate]:
    """Within a lemma, put last the items held by a colleague who is already a frequent pair."""
    holders: dict[int, set[int | None]] = defaultdict(set)
    if member.campaign.overlap > 1:
        for item_id, user_id in _holders([candidate.item_id for candidate in candidates]):
            holders[item_id] |= {user_id} - {None}
    # The order matters only where a held item has an unlike one behind it, of the same lemma.
    if not any(
        holders[first.item_id] - holders[other.item_id]
        for first in candidates[:wanted]
        for other in candidates[wanted:]
        if other.unit_id == first.unit_id
    ):
        return candidates
    frequent = _frequent_pairs(member)
    lemma_order = {c.unit_id: c.rank for c in reversed(candidates)}
    return sorted(
        candidates, key=lambda c: (lemma_order[c.unit_id], bool(holders[c.item_id] & frequent))
    )


def _frequent_pairs(member: Membership) -> set[int]:
    rows = _colleagues_and_pairs(member.campaign_id, member.user_id)
    colleagues = [user_id for user_id, count in rows if not count]
    if len(colleagues) < member.campaign.overlap:
        return set()
    shared = Counter({user_id: count for user_id, count in rows if count})
    fewest = min(shared[colleague] for colleague in colleagues)
    return {c for c in colleagues if shared[c] - fewest >= _TOLERATED_LEAD}


@Prepared
def _holders(item_ids: list[int]) -> QuerySet[Assignment, tuple[int, int | None]]:
    # Free slots are left in: asking for held ones tempts PostgreSQL to read every held slot.
    return Assignment.objects.filter(item__in=item_ids).values_list("item_id", "annotator_id")


@Prepared
def _colleagues_and_pairs(campaign_id: int, user_id: int) -> QuerySet[Assignment, tuple[int, int]]:
    """Each colleague with 0, and whoever holds the person's recent items with their number."""
    annotators = Membership.objects.filter(
        campaign=campaign_id, is_annotator=True, user__is_active=True
    )
    colleagues = annotators.exclude(user=user_id).values_list("user", Value(0))
    slot = Assignment.objects.filter(pk=OuterRef("assignment"), campaign=campaign_id)
    claims = Claim.objects.filter(annotator=user_id).annotate(item=Subquery(slot.values("item")))
    slots = Assignment.objects.filter(
        item__in=claims.order_by("-pk").values("item")[:_RECENT_CLAIMS]
    )
    return (
        slots.values_list("annotator").annotate(Count("pk")).order_by().union(colleagues, all=True)
    )
