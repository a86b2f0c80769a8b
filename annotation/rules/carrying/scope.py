"""The items that are carried over together, and what each one's lemma says of them."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from django.db.models import QuerySet

from annotation.models import Campaign, CampaignLemma, Item, Revision
from annotation.rules.carrying.lineage import Lineage
from annotation.rules.policies import rights
from senses.models import Sense


class Scope:
    """`revisions` are in order, and lead to the inventory `inventory_id`."""

    def __init__(
        self,
        campaign: Campaign,
        items: QuerySet[Item],
        revisions: Sequence[Revision],
        inventory_id: int,
    ) -> None:
        self.campaign, self.items, self.inventory_id = campaign, items, inventory_id
        rows = list(items.values_list("pk", "lemma", "unit"))
        self._lemma_of: dict[int, int] = {pk: lemma for pk, lemma, _unit in rows}
        self._unit_of: dict[int, int] = {pk: unit for pk, _lemma, unit in rows}
        self._lemma_ids = list(set(self._lemma_of.values()))
        self._able: dict[int, set[int]] = defaultdict(set)
        able = rights().filter(unit__in=set(self._unit_of.values()))
        for unit, user_id in able.values_list("unit", "user"):
            self._able[unit].add(user_id)
        concerning = defaultdict(list)
        for revision in revisions:
            for lemma_id in [revision.lemma_id] if revision.lemma_id else self._lemma_ids:
                concerning[lemma_id].append(revision)
        self._lineages = {pk: Lineage(concerning[pk]) for pk in self._lemma_ids}

    def lineage(self, item_id: int) -> Lineage:
        return self._lineages[self._lemma_of[item_id]]

    def able(self, item_id: int) -> set[int]:
        return self._able[self._unit_of[item_id]]

    def sense_id(self, item_id: int, key: str) -> int | None:
        return self._sense_ids.get((self._lemma_of[item_id], key))

    @cached_property
    def _sense_ids(self) -> dict[tuple[int, str], int]:
        """By lemma as well as by key, since lemmas may share keys."""
        lemmas = CampaignLemma.objects.filter(pk__in=self._lemma_ids)
        words = {(lemma, pos): pk for pk, lemma, pos in lemmas.values_list("pk", "lemma", "pos")}
        senses = Sense.objects.offered(self.inventory_id)
        rows = senses.filter(entry__lemma__in=lemmas.values("lemma")).values_list(
            "entry__lemma", "entry__pos", "key", "pk"
        )
        return {
            (words[lemma, pos], key): pk for lemma, pos, key, pk in rows if (lemma, pos) in words
        }
