"""Some of a campaign's items, named by their units, by their lemmas or one by one."""

from django.db.models import Model, Q, QuerySet

from annotation.models.campaigns import CampaignLemma, Unit
from annotation.models.items import Item

Selection = QuerySet[Unit] | QuerySet[CampaignLemma] | QuerySet[Item]

_FIELDS: dict[type[Model], str] = {Unit: "unit", CampaignLemma: "lemma", Item: "pk"}


def among(selection: Selection, via: str = "") -> Q:
    """That the item to which the path `via` leads is one of them."""
    return Q((f"{via}{_FIELDS[selection.model]}__in", selection))


def lemmas_of(selection: Selection) -> QuerySet[CampaignLemma]:
    """The lemmas that have an item among them."""
    lemmas = CampaignLemma.objects.all()
    if selection.model is CampaignLemma:
        return lemmas.filter(pk__in=selection)
    if selection.model is Item:
        return lemmas.filter(pk__in=selection.values("lemma"))
    # A unit that is a lemma says so itself, which saves going through its items.
    whole = selection.exclude(lemma=None).values("lemma").order_by()
    parts = Item.objects.filter(unit__in=selection.filter(lemma=None)).values("lemma")
    return lemmas.filter(pk__in=whole.union(parts, all=True))
