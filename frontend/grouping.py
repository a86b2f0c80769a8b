"""Whether a list goes by lemma or, in running text, by passage."""

from typing import NamedTuple

from django.db.models import QuerySet
from django.http import HttpRequest

from annotation.models import Campaign, CampaignLemma, Unit


class Grouping(NamedTuple):
    """`field` leads from an item to the one of `rows` that it is in."""

    field: str
    rows: QuerySet[CampaignLemma] | QuerySet[Unit]

    @property
    def by_passage(self) -> bool:
        return self.field == "unit"


def grouping_of(request: HttpRequest, campaign: Campaign) -> Grouping:
    if campaign.by_text and request.GET.get("by") != "lemma":
        return Grouping("unit", campaign.units.all())
    return Grouping("lemma", campaign.lemmas.all())
