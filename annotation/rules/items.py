"""Turning an item's labels into gold or a dispute."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import OuterRef, QuerySet, Subquery

from annotation.models import Assignment, Decision, Item
from core.bulk import refresh_statistics
from core.prepared import Prepared, insert, update


def settle_items(items: Sequence[Item], *, changed: bool = True) -> None:
    """Bring each item's status and unanimous decision in line with its current labels.

    Call it inside the transaction that locked the items and wrote the labels, with a batch at
    most. A person's decision stands, and is marked for review if an answer has `changed`.
    """
    by_id = {
        item.pk: item
        for item in items
        if item.purpose == Item.Purpose.REGULAR and item.status != Item.Status.DROPPED
    }
    decided = _decisions([item.decision_id for item in by_id.values() if item.decision_id])
    decisions = {decision.pk: decision for decision in decided}
    answers: dict[int, set[str | None]] = defaultdict(set)
    for item_id, answer in _answers(by_id):
        answers[item_id].add(answer)

    overtaken, agreed = [], {}
    unsettled: dict[str, list[int]] = defaultdict(list)
    for pk, item in by_id.items():
        decision = decisions.get(item.decision_id or 0)
        if decision and decision.kind != Decision.Kind.UNANIMOUS:
            overtaken.append(pk)
        elif (status := _status_for(answers[pk])) != Item.Status.DECIDED:
            if status != item.status:
                unsettled[status].append(pk)
        elif not decision or set(decision.answers) != answers[pk]:
            agreed[pk] = list(answers[pk])

    if changed:
        update(Item, overtaken, needs_review=True)
    for status, ids in unsettled.items():
        update(Item, ids, status=status, decision_id=None, needs_review=False)
    if agreed:
        inventory_id = items[0].campaign.inventory_id
        put_in_force(
            [
                Decision(
                    item_id=pk, kind=Decision.Kind.UNANIMOUS, answers=a, inventory_id=inventory_id
                )
                for pk, a in agreed.items()
            ]
        )


def put_in_force(decisions: Sequence[Decision]) -> None:
    """Store new decisions, a batch at most, and make each its item's current one."""
    in_force = {"status": Item.Status.DECIDED, "needs_review": False}
    if len(decisions) == 1:
        # As each agreeing label does.
        insert(decisions[0])
        update(Item, [decisions[0].item_id], decision_id=decisions[0].pk, **in_force)
        return
    Decision.objects.bulk_create(decisions)
    refresh_statistics(Decision, len(decisions))
    newest = Decision.objects.filter(item=OuterRef("pk")).order_by("-pk").values("pk")[:1]
    Item.objects.filter(pk__in=[decision.item_id for decision in decisions]).update(
        decision=Subquery(newest), **in_force
    )


def _status_for(answers: set[str | None]) -> str:
    if not answers or None in answers:
        return Item.Status.OPEN
    return Item.Status.DECIDED if len(answers) == 1 else Item.Status.DISPUTED


@Prepared
def _decisions(ids: list[int]) -> QuerySet[Decision]:
    return Decision.objects.filter(pk__in=ids)


@Prepared
def _answers(item_ids: list[int]) -> QuerySet[Assignment, tuple[int, str | None]]:
    return Assignment.objects.filter(item__in=item_ids).values_list("item_id", "label__answer")
