"""The transitions of items. Call them with the items locked, or the campaign halted."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery

from annotation.models import Assignment, Decision, Item
from core.bulk import batched, create_rows
from core.prepared import Prepared, insert, update


def settle_items(items: Sequence[Item], *, changed: bool = True) -> None:
    """Bring each item's status and unanimous decision in line with its labels, a batch at most.

    A person's decision stands, and is marked for review if an answer has `changed`.
    """
    sample = [
        item
        for item in items
        if item.purpose == Item.Purpose.REGULAR and item.status != Item.Status.DROPPED
    ]
    gold = {d.item_id: d for d in _decisions([i.decision_id for i in sample if i.decision_id])}
    ruled = {pk for pk, decision in gold.items() if decision.kind != Decision.Kind.UNANIMOUS}
    if changed:
        mark_for_review(ruled)
    _follow_labels([item for item in sample if item.pk not in ruled], gold)


def put_in_force(decisions: Sequence[Decision], *, lone: bool = False) -> None:
    """Store new decisions, a batch at most, and make each its item's current one."""
    in_force = {"status": Item.Status.DECIDED, "needs_review": False, "lone": lone}
    if len(decisions) == 1:
        # As each agreeing label does.
        insert(decisions[0])
        update(Item, [decisions[0].item_id], decision_id=decisions[0].pk, **in_force)
        return
    create_rows(Decision, decisions)
    newest = Decision.objects.filter(item=OuterRef("pk")).order_by("-pk").values("pk")[:1]
    Item.objects.filter(pk__in=[decision.item_id for decision in decisions]).update(
        decision=Subquery(newest), **in_force
    )


def mark_for_review(item_ids: Iterable[int]) -> None:
    """Their decisions stand until an adjudicator confirms or replaces them."""
    _set(item_ids, needs_review=True)


def clear_review(item_ids: Iterable[int]) -> None:
    """What marked them for review has been undone."""
    _set(item_ids, needs_review=False)


def reopen(item_ids: Iterable[int]) -> None:
    """Take away any decision. Settle them next, for their labels to say what they are."""
    undecide(item_ids, Item.Status.OPEN)


def refer(item_ids: Iterable[int]) -> None:
    """Leave them to an adjudicator, whatever their labels say."""
    undecide(item_ids, Item.Status.DISPUTED)


def undecide(item_ids: Iterable[int], status: str) -> None:
    _set(item_ids, status=status, decision_id=None, needs_review=False, lone=False)


def _follow_labels(items: Sequence[Item], gold: dict[int, Decision]) -> None:
    answers: dict[int, list[str | None]] = defaultdict(list)
    for item_id, answer in _answers([item.pk for item in items]):
        answers[item_id].append(answer)
    unsettled: dict[str, list[int]] = defaultdict(list)
    agreed: dict[bool, list[Decision]] = defaultdict(list)
    for item in items:
        given, decision = answers[item.pk], gold.get(item.pk)
        status, lone = _status_for(given), len(given) == 1
        if status != Item.Status.DECIDED:
            if status != item.status:
                unsettled[status].append(item.pk)
        elif not decision or (decision.answers, item.lone) != (given[:1], lone):
            unanimous = {"kind": Decision.Kind.UNANIMOUS, "answers": given[:1]}
            inventory_id = items[0].campaign.inventory_id
            agreed[lone].append(Decision(item_id=item.pk, inventory_id=inventory_id, **unanimous))
    for status, ids in unsettled.items():
        undecide(ids, status)
    for lone, decisions in agreed.items():
        put_in_force(decisions, lone=lone)


def _status_for(answers: list[str | None]) -> str:
    if not answers or None in answers:
        return Item.Status.OPEN
    return Item.Status.DECIDED if len(set(answers)) == 1 else Item.Status.DISPUTED


def _set(item_ids: Iterable[int], **values: Any) -> None:
    for ids in batched(item_ids):
        update(Item, ids, **values)


@Prepared
def _decisions(ids: list[int]) -> QuerySet[Decision]:
    return Decision.objects.filter(pk__in=ids)


@Prepared
def _answers(item_ids: list[int]) -> QuerySet[Assignment, tuple[int, str | None]]:
    return Assignment.objects.filter(item__in=item_ids).values_list("item_id", "label__answer")
