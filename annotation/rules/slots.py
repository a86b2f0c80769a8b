"""The transitions of slots that change who holds them: making, taking, freeing, handing over."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet

from annotation.models import Assignment, Claim, Item, Membership
from annotation.models.items import AssignmentQuerySet
from annotation.rules.locks import if_unlocked
from core.bulk import batched, delete_in_batches, insert_rows
from core.prepared import Prepared, insert_missing, update

# What a slot keeps of a holder who has gone: only their labels, until another's replace them.
VACANT = {"annotator_id": None, "unblinded": False, "pinned": False}
_NEW_SLOT = "campaign_id", "item_id", "rank", "position"


def add_slots(campaign_id: int, wanted: Iterable[tuple[int, int, int]]) -> None:
    """Give free slots to items that have none. Each row is an item's id, its rank and how many."""
    insert_rows(
        Assignment,
        _NEW_SLOT,
        [(campaign_id, pk, rank, place) for pk, rank, count in wanted for place in range(count)],
    )


def resize(campaign_id: int, wanted: Mapping[int, int], removable: AssignmentQuerySet) -> None:
    """Bring each item, a batch at most, to its number of slots, as far as `removable` allows."""
    positions = defaultdict(list)
    for item_id, place in Assignment.objects.filter(item__in=wanted).values_list(
        "item", "position"
    ):
        positions[item_id].append(place)
    surplus, going = Counter({pk: len(positions[pk]) - wanted[pk] for pk in wanted}), []
    spare = removable.free().filter(item__in=wanted).order_by("-position")
    for slot_id, item_id in spare.values_list("pk", "item"):
        if surplus[item_id] > 0:
            surplus[item_id] -= 1
            going.append(slot_id)
    for ids in batched(going):
        Assignment.objects.filter(pk__in=ids).delete()
    ranks = dict(Item.objects.filter(pk__in=wanted).values_list("pk", "rank"))
    coming = [
        (campaign_id, pk, ranks[pk], max(positions[pk], default=-1) + 1 + n)
        for pk in wanted
        for n in range(-surplus[pk])
    ]
    insert_rows(Assignment, _NEW_SLOT, coming)
    offer_again(campaign_id, min(ranks.values()))


def never_held() -> AssignmentQuerySet:
    """The slots for which no answer can be on its way."""
    return Assignment.objects.filter(~Exists(Claim.objects.filter(assignment=OuterRef("pk"))))


def remove_needless_slots(campaign_id: int) -> None:
    """Imported gold needs no label."""
    free = Assignment.objects.free().filter(campaign=campaign_id)
    delete_in_batches(free.filter(item__status=Item.Status.DECIDED))


@Prepared
def lock_first_free(slot_ids: list[int], *, limit: int) -> QuerySet[Assignment, int]:
    free = Assignment.objects.free().filter(pk__in=slot_ids).order_by("rank")
    return if_unlocked(free).values_list("pk", flat=True)[:limit]


def lock_free(slot_ids: Collection[int]) -> list[int]:
    free = Assignment.objects.free().filter(pk__in=slot_ids).order_by("rank")
    return list(if_unlocked(free).values_list("pk", flat=True))


def take_slots(slot_ids: list[int], user_id: int) -> None:
    """The slots are free, and locked."""
    update(Assignment, slot_ids, annotator_id=user_id)
    insert_missing(Claim(annotator_id=user_id), "assignment_id", slot_ids)


def check_slot(check: Item, following: Assignment) -> Assignment:
    """An unsaved slot on a hidden check, which is locked so that no two get one position."""
    last = check.assignments.aggregate(last=Max("position", default=-1))["last"]
    return Assignment(
        item=check, position=last + 1, campaign_id=check.campaign_id, rank=following.rank
    )


def renumber(slots: Sequence[Assignment]) -> list[int]:
    """Store free slots, new and locked ones, under ids that run in one sequence.

    A slot that someone has held keeps its id, for the sake of their late answer.
    """
    untouched = never_held().filter(pk__in=[slot.pk for slot in slots if slot.pk])
    items = list(if_unlocked(Item.objects.filter(pk__in=untouched.values("item"))))
    renewed = set(untouched.filter(item__in=items).values_list("pk", flat=True))
    Assignment.objects.filter(pk__in=renewed).delete()
    for slot in slots:
        if slot.pk in renewed:
            slot.pk = None
    Assignment.objects.bulk_create([slot for slot in slots if slot.pk is None])
    return [slot.pk for slot in slots]


@transaction.atomic
def release_slots(slots: AssignmentQuerySet) -> int:
    """Return to the pool those of the slots that are held and unlabelled."""
    # A locked slot is being labelled at this moment, so it is not idle.
    freed = list(if_unlocked(slots.awaited()).values_list("pk", "campaign_id", "rank"))
    if freed:
        Assignment.objects.filter(pk__in=[pk for pk, _, _ in freed]).update(**VACANT)
        offer_again(freed[0][1], min(rank for _, _, rank in freed))
    return len(freed)


def hand_over(slots: AssignmentQuerySet, heir: Membership) -> int:
    """Give unlabelled slots to the heir, for whom they do not expire. The campaign is halted."""
    ids = list(slots.awaited().values_list("pk", flat=True))
    handed = {**VACANT, "annotator_id": heir.user_id, "pinned": True}
    Assignment.objects.filter(pk__in=ids).update(**handed)
    let_answer(dict.fromkeys(ids, heir.user_id))
    return len(ids)


def let_answer(holders: dict[int, int]) -> None:
    """By slot id, give each holder the claim that an answer needs, and forget any skip."""
    Claim.objects.bulk_create(
        # In the order in which a claim writes its suggestions to them.
        (Claim(assignment_id=pk, annotator_id=holders[pk]) for pk in sorted(holders)),
        update_conflicts=True,
        unique_fields=["assignment", "annotator"],
        update_fields=["skipped"],
    )


def offer_again(campaign_id: int, rank: int) -> None:
    """Have everyone's next claim look from this rank, where a slot has become free."""
    # A member who is in mid-claim is passed over, and finds the slot at the end.
    ahead = Membership.objects.filter(campaign_id=campaign_id, next_rank__gt=rank)
    ids = list(if_unlocked(ahead).values_list("pk", flat=True))
    Membership.objects.filter(pk__in=ids).update(next_rank=rank)
