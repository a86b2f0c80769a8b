"""What a revision does to some items. The preview and the revision share this one plan."""

from collections.abc import Iterable

from django.db.models import Count, Subquery

from annotation.models import Assignment, Decision, Item
from annotation.rules.carrying.gold import DecisionPlan
from annotation.rules.carrying.scope import Scope
from annotation.rules.carrying.slots import SlotPlan
from annotation.rules.items import refer, settle_items
from annotation.rules.offers import takers
from annotation.rules.slots import add_slots
from core.bulk import batched


class Plan:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._slots, self._gold = scope, SlotPlan(scope), DecisionPlan(scope)
        sample = Item.objects.regular().kept().filter(pk__in=scope.items)
        self._statuses = dict(sample.values_list("pk", "status"))
        self._touched = self._statuses.keys() & {
            *(slot.item_id for slot in self._slots.changed.values()),
            *self._gold.item_ids,
        }
        undecided = {row.decision.item_id for row in self._gold.withdrawn} & self._touched
        self._without_slots = {pk for pk in undecided if not self._slots.slots[pk]}
        # Labels that an adjudicator overruled must not become gold because the ruling is gone.
        overruled = (undecided - self._without_slots) | (self._gold.waiting & self._touched)
        self._to_decide = set(filter(self._is_complete, overruled))
        # What it does, as an item's id and the name of a figure that counts it.
        self.effects = self._effects()

    def write(self) -> None:
        self._slots.write()
        self._gold.write()
        campaign = self._scope.campaign
        for ids in batched(self._touched - self._to_decide):
            items = list(Item.objects.filter(pk__in=ids))
            items[0].campaign = campaign
            settle_items(items, changed=False)
            bare = (item for item in items if item.pk in self._without_slots)
            add_slots(campaign.pk, ((item.pk, item.rank, campaign.overlap) for item in bare))
        refer(self._to_decide)

    def _answers(self, item_id: int) -> set[str | None]:
        return {self._slots.meaning(slot.label_id) for slot in self._slots.slots[item_id]}

    def _is_complete(self, item_id: int) -> bool:
        return None not in self._answers(item_id)

    def _effects(self) -> list[tuple[int, str]]:
        def sampled(rows: Iterable[Assignment | Decision]) -> list[int]:
            return [row.item_id for row in rows if row.item_id in self._statuses]

        returned = {slot.item_id for slot in self._slots.returned} & self._touched
        returned |= self._without_slots
        unsettled = self._touched - self._gold.standing - self._to_decide - self._without_slots
        distinct = {pk: len(self._answers(pk)) for pk in unsettled if self._is_complete(pk)}
        disputed = {pk for pk in distinct if self._statuses[pk] == Item.Status.DISPUTED}
        differing = {pk for pk in distinct if distinct[pk] > 1}
        counted: dict[str, Iterable[int]] = {
            "labels_carried": sampled(self._slots.carried),
            "labels_restored": sampled(self._slots.restored),
            "labels_withdrawn": sampled(self._slots.returned),
            "items_returned": returned,
            "items_stranded": self._stranded(returned - self._gold.standing),
            "decisions_carried": sampled(self._gold.carried),
            "decisions_withdrawn": [row.decision.item_id for row in self._gold.withdrawn],
            "disputes_ended": [pk for pk in disputed if distinct[pk] == 1],
            "disputes_begun": (differing - disputed) | (self._to_decide - self._gold.waiting),
        }
        return [(pk, name) for name, item_ids in counted.items() for pk in item_ids]

    def _stranded(self, item_ids: set[int]) -> list[int]:
        """Those that will have more free slots than people who could take one."""
        campaign = self._scope.campaign
        people = takers(campaign).values("campaign").annotate(count=Count("pk")).values("count")
        rows = Item.objects.filter(pk__in=item_ids).values_list("pk", Subquery(people))
        holders = {pk: [slot.annotator_id for slot in self._slots.slots[pk]] for pk in item_ids}
        return [
            pk
            for pk, count in rows
            if (holders[pk].count(None) if holders[pk] else campaign.overlap) > (count or 0)
        ]
