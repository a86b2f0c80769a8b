"""Some of a campaign's items, named by their units, by their lemmas or one by one."""

from typing import Any

from django.db.models import F, Model, Q, QuerySet
from django.db.models.lookups import In

from annotation.models.campaigns import Campaign, CampaignLemma, Unit
from annotation.models.items import Item

Selection = QuerySet[Unit] | QuerySet[CampaignLemma] | QuerySet[Item]

_FIELDS: dict[type[Model], str] = {Unit: "unit", CampaignLemma: "lemma", Item: "pk"}


def among(selection: Selection, via: str = "") -> Q:
    """That the item to which the path `via` leads is one of them."""
    return Q((f"{via}{_FIELDS[selection.model]}__in", selection))


def lemmas_of(campaign: Campaign, selection: Selection) -> QuerySet[CampaignLemma]:
    """The lemmas that have an item among them."""
    if selection.model is Unit:
        return campaign.lemmas.filter(met_in(campaign, selection))
    ids = selection.values("lemma" if selection.model is Item else "pk")
    return campaign.lemmas.filter(pk__in=ids)


def met_in(campaign: Campaign, unit_ids: QuerySet[Any]) -> Q:
    """For a query on lemmas: it has an item in one of these units."""
    if campaign.by_text:
        return Q(pk__in=Item.objects.filter(unit__in=unit_ids).values("lemma"))
    # Given the bare column, SQLite would go through all the ids for each lemma.
    return Q(In(F("unit") + 0, unit_ids.all().query))
