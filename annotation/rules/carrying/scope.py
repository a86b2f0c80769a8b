"""The items that are carried over together, and what each one's lemma says of them."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from django.db.models import QuerySet

from annotation.answers import expression_in
from annotation.models import Campaign, CampaignLemma, Item, Revision
from annotation.rules.carrying.lineage import Lineage, word_lineages
from annotation.rules.extents import lemma_of
from annotation.rules.policies import rights
from core.lemmas import Word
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
        places = list(items.values_list("pk", "lemma", "unit"))
        self._lemma_of: dict[int, int] = {pk: lemma for pk, lemma, _unit in places}
        self._unit_of: dict[int, int] = {pk: unit for pk, _lemma, unit in places}
        self._lemma_ids = list(set(self._lemma_of.values()))
        self._able: dict[int, set[int]] = defaultdict(set)
        able = rights().filter(unit__in=set(self._unit_of.values()))
        for unit, user_id in able.values_list("unit", "user"):
            self._able[unit].add(user_id)
        revised = {revision.lemma_id for revision in revisions}
        lemmas = CampaignLemma.objects.filter(pk__in={*self._lemma_ids, *revised})
        rows = lemmas.values_list("pk", "lemma", "pos")
        self._words = {pk: campaign.listed_as(lemma, pos) for pk, lemma, pos in rows}
        self._lineages = self._trace(revisions)

    def _trace(self, revisions: Sequence[Revision]) -> dict[Word, Lineage]:
        concerning: dict[Word, list[Revision]] = {word: [] for word in self._words.values()}
        for revision in revisions:
            for word in [self._words[revision.lemma_id]] if revision.lemma_id else concerning:
                concerning[word].append(revision)
        of_word = word_lineages(self.campaign, [each for each in revisions if each.pk is None])
        return {word: Lineage(concerning[word], of_word) for word in concerning}

    def lineage(self, item_id: int) -> Lineage:
        return self._lineages[self._words[self._lemma_of[item_id]]]

    def able(self, item_id: int) -> set[int]:
        return self._able[self._unit_of[item_id]]

    def sense_id(self, item_id: int, key: str) -> int | None:
        if said := expression_in(key):
            sense = lemma_of(self.campaign, said).sense_on_offer(said.key)
            return sense.pk if sense else None
        return self._sense_ids[self._words[self._lemma_of[item_id]]].get(key)

    @cached_property
    def _sense_ids(self) -> dict[Word, dict[str, int]]:
        """By word as well as by key, since lemmas may share keys."""
        senses = Sense.objects.offered(self.inventory_id)
        rows = senses.by_word((word.lemma for word in self._lineages), "key", "pk")
        return {word: dict(rows[word]) for word in self._lineages}
