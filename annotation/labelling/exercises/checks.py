"""Slipping hidden checks in among the slots that an annotator takes.

A check has the lemma and the rank of the item that follows it. Its slot is a new row, so the
regular slots are made anew with it: their ids then run in one sequence, and give nothing away.
"""

import random
from collections import defaultdict

from django.db.models import Count, Exists, OuterRef

from annotation.labelling.exercises.eligibility import usable_exercises
from annotation.models import Assignment, Item, Membership
from annotation.models.items import AssignmentQuerySet, ItemQuerySet
from annotation.rules.locks import if_unlocked
from annotation.rules.slots import check_slot, renumber


def coming_checks(member: Membership, free: AssignmentQuerySet) -> int:
    """How many checks would come with these slots. A count without them would show each one."""
    return checks_with(member, free).count() if member.campaign.has_checks else 0


def checks_with(member: Membership, free: AssignmentQuerySet) -> ItemQuerySet:
    return _unserved(member).filter(lemma__in=free.values("item__lemma"))


def mix_in_checks(
    member: Membership, slot_ids: list[int], wanted: int, free: AssignmentQuerySet
) -> list[int]:
    """Return the ids of at most `wanted` slots: the first of these locked ones, and checks.

    `free` is all that the person could take, over which each lemma's checks are spread evenly.
    """
    slots = Assignment.objects.filter(pk__in=slot_ids).select_related("item").order_by("rank")
    due = _due_by_lemma(member, {slot.item.lemma_id for slot in slots})
    in_lemmas = free.filter(item__lemma__in=list(due)).values_list("item__lemma")
    left = dict(in_lemmas.annotate(items=Count("item", distinct=True)))
    mixed = []
    for slot in slots:
        lemma = slot.item.lemma_id
        checks = due.get(lemma, [])
        while checks and random.random() * (len(checks) + left.get(lemma, 1) - 1) < len(checks):
            mixed.append(check_slot(checks.pop(), slot))
        left[lemma] = left.get(lemma, 1) - 1
        mixed.append(slot)
    return renumber(mixed[:wanted])


def _unserved(member: Membership) -> ItemQuerySet:
    own = Assignment.objects.filter(item=OuterRef("pk"), annotator=member.user)
    skipped = member.user.claims.filter(assignment__item=OuterRef("pk"), skipped=True)
    return usable_exercises(member, Item.Purpose.CHECK).filter(~Exists(own), ~Exists(skipped))


def _due_by_lemma(member: Membership, lemma_ids: set[int]) -> dict[int, list[Item]]:
    due: dict[int, list[Item]] = defaultdict(list)
    # The lock keeps two annotators from giving their slots the same position.
    for check in if_unlocked(_unserved(member).filter(lemma__in=lemma_ids)):
        due[check.lemma_id].append(check)
    for checks in due.values():
        random.shuffle(checks)
    return due
