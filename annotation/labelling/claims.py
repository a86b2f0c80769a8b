"""Handing slots to annotators, and taking idle ones back."""

from collections.abc import Callable
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from annotation.labelling.exercises import mix_in_checks, must_train
from annotation.labelling.pairing import Candidate, in_order_of_preference
from annotation.models import Assignment, Campaign, Claim, Membership
from annotation.rules import offers
from annotation.rules.locks import lock_dealing, locked
from annotation.rules.slots import lock_first_free, lock_free, release_slots, take_slots
from core import limits
from core.prepared import Prepared, update

# How many items beyond those wanted a claim weighs, and may fall back on under contention.
_LOOK_AHEAD = 12


def claim_assignments(member: Membership, count: int) -> list[Assignment]:
    """Return the annotator's unlabelled assignments, topped up to `count`.

    A passage is dealt whole, once they have none left, and the next `count` of it are returned.
    """
    campaign = member.campaign
    if not _is_at_work(member):
        return []
    with transaction.atomic():
        # Two tabs may ask at once; the second waits here, then finds what the first took.
        if not _lock_and_expire_idle_claims(member):
            return []
        stored_rank = member.next_rank
        held = _in_passage(member, count) if campaign.by_text else _topped_up(member, count)
        # A rank that lags a little only makes the next claim pass over a few more slots.
        if not (member.was_just_active and 0 <= member.next_rank - stored_rank < _LOOK_AHEAD):
            member.active_at = timezone.now()
            update(Membership, [member.pk], active_at=member.active_at, next_rank=member.next_rank)
        if version := campaign.senses_version:
            update(Claim, _claims_behind(held, member.user_id, version), senses_version=version)
    slots = _described(held)
    return sorted(slots, key=_place_in_text) if campaign.by_text else slots


def still_held(member: Membership, slot_ids: list[int]) -> list[Any]:
    """Those of these slots that a claim would give the annotator again, each with `ranked`."""
    if not slot_ids or not _is_at_work(member):
        return []
    return _held_among(member.campaign_id, member.user_id, slot_ids)


def _is_at_work(member: Membership) -> bool:
    return member.campaign.status == Campaign.Status.OPEN and not must_train(member)


def _lock_and_expire_idle_claims(member: Membership) -> bool:
    """Return whether the person is still an annotator."""
    long_ago = timezone.now() - timedelta(minutes=member.campaign.idle_minutes)
    idle = member.campaign_id, member.pk, long_ago
    member.next_rank, is_annotator, any_idle = _locked_next_rank.get(*idle)
    if any_idle and release_slots(offers.idle(*idle)):
        member.refresh_from_db(fields=["next_rank"])
    return bool(is_annotator)


def _topped_up(member: Membership, count: int) -> list[int]:
    held = _held_ids(member.campaign_id, member.user_id)
    return held + _top_up(member, count - len(held), _take)


def _in_passage(member: Membership, count: int) -> list[int]:
    person = member.campaign_id, member.user_id
    held = _held_as_read(*person)
    if count and not held and _top_up(member, 1, _take_passage):
        held = _held_as_read(*person)
    return held[: count or None]


def _top_up(
    member: Membership, wanted: int, take: Callable[[Membership, list[Candidate], int], list[int]]
) -> list[int]:
    taken: list[int] = []
    tried: set[int] = set()
    while (missing := wanted - len(taken)) > 0:
        candidates = _candidates(member, missing + _LOOK_AHEAD, tried)
        if not candidates and member.next_rank:
            member.next_rank = 0
            continue
        if not candidates:
            break
        member.next_rank = candidates[0].rank
        taken += take(member, candidates, missing)
        tried.update(candidate.slot_id for candidate in candidates)
    return taken


def _candidates(member: Membership, items: int, tried: set[int]) -> list[Candidate]:
    """One free slot for each of the next items."""
    campaign = member.campaign
    rows = _next_free(
        *(campaign.pk, member.user_id, member.pk, member.next_rank),
        trains=campaign.pass_mark is not None,
        limit=items * campaign.overlap + len(tried),
    )
    by_item: dict[int, Candidate] = {}
    for row in rows:
        if row[0] not in tried:
            by_item.setdefault(row[1], Candidate(*row))
    return list(by_item.values())[:items]


def _take(member: Membership, candidates: list[Candidate], wanted: int) -> list[int]:
    """Take the first `wanted` of the slots that no other claim has taken or is taking."""
    taken: list[int] = []
    for run in _runs_by_rank(in_order_of_preference(member, candidates, wanted)):
        if len(taken) < wanted:
            taken += lock_first_free(run, limit=wanted - len(taken))
    if member.campaign.has_checks:
        taken = mix_in_checks(member, taken, wanted, offers.eligible_slots(member).free())
    take_slots(taken, member.user_id)
    return taken


def _take_passage(member: Membership, candidates: list[Candidate], _wanted: int) -> list[int]:
    """Take a slot of each item on offer in the first of these passages that has any left."""
    # Two people dealt at the same moment would each get a part of the same slots.
    lock_dealing(member.campaign_id)
    free = offers.eligible_slots(member).free().order_by("-position")
    for unit_id in dict.fromkeys(candidate.unit_id for candidate in candidates):
        by_item = dict(free.filter(item__unit=unit_id).values_list("item", "pk"))
        if taken := lock_free(by_item.values()):
            take_slots(taken, member.user_id)
            return taken
    return []


def _place_in_text(slot: Assignment) -> tuple[int, ...]:
    occurrence = slot.item.occurrence
    return slot.item.unit_id, occurrence.sentence.position, occurrence.start, slot.rank


def _runs_by_rank(candidates: list[Candidate]) -> list[list[int]]:
    """Cut the slots where their ranks fall, so that one query can try each run in order."""
    runs = [[candidates[0].slot_id]]
    for before, candidate in pairwise(candidates):
        if candidate.rank < before.rank:
            runs.append([])
        runs[-1].append(candidate.slot_id)
    return runs


@Prepared
def _locked_next_rank(campaign_id: int, member_id: int, long_ago: datetime) -> QuerySet:
    """With whether any colleague holds an idle slot."""
    member = locked(Membership.objects.filter(pk=member_id))
    any_idle = offers.any_idle(campaign_id, member_id, long_ago)
    return member.values_list("next_rank", "is_annotator", any_idle)


@Prepared
def _held_ids(campaign_id: int, user_id: int) -> QuerySet[Assignment, int]:
    held = offers.held(campaign_id, user_id).order_by("rank", "pk")
    return held.values_list("pk", flat=True)[: limits.CLAIM_COUNT]


@Prepared
def _held_as_read(campaign_id: int, user_id: int) -> QuerySet[Assignment, int]:
    # Not by rank: an item that was mended, or added later, has its place in the text.
    place = "item__unit_id", "item__occurrence__sentence__position", "item__occurrence__start"
    held = offers.held(campaign_id, user_id).order_by(*place, "rank")
    return held.values_list("pk", flat=True)[: limits.CLAIM_COUNT]


@Prepared
def _next_free(
    campaign_id: int, user_id: int, member_id: int, rank: int, *, trains: bool, limit: int
) -> QuerySet[Assignment, tuple[int, int, int, int]]:
    slots = offers.eligible(campaign_id, user_id, member_id, trains=trains)
    free = slots.free().filter(rank__gte=rank)
    return free.order_by("rank").values_list("pk", "item_id", "rank", "item__unit_id")[:limit]


@Prepared
def _claims_behind(slot_ids: list[int], user_id: int, version: int) -> QuerySet[Claim, int]:
    claims = Claim.objects.filter(assignment__in=slot_ids, annotator=user_id)
    return claims.exclude(senses_version=version).values_list("pk", flat=True)


@Prepared
def _described(slot_ids: list[int]) -> QuerySet[Assignment]:
    return _with_sentences(Assignment.objects.filter(pk__in=slot_ids))


@Prepared
def _held_among(campaign_id: int, user_id: int, slot_ids: list[int]) -> QuerySet[Assignment]:
    claim = Claim.objects.filter(assignment=OuterRef("pk"), annotator=user_id)
    held = offers.held(campaign_id, user_id).filter(pk__in=slot_ids)
    return _with_sentences(held).annotate(ranked=Exists(claim.exclude(prediction="")))


def _with_sentences(slots: QuerySet[Assignment]) -> QuerySet[Assignment]:
    slots = slots.order_by("rank", "pk").select_related("item__lemma", "item__occurrence__sentence")
    return slots.defer("item__lemma__guidelines", "item__occurrence__sentence__source")
