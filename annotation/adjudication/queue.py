"""The lists of items that an adjudicator works through."""

from django.db import models
from django.db.models import Count, F, Q
from django.utils.translation import gettext_lazy as _

from annotation.models import (
    Campaign,
    CampaignLemma,
    Decision,
    Item,
    Membership,
    Unit,
)
from annotation.models.items import ItemQuerySet
from annotation.rules.offers import begun, sent_back, stranded
from annotation.rules.policies import decidable_items, met_lemmas, visible_units

# One unanimous item in this many is offered for review. Ranks are random within a lemma.
SAMPLE_STEP = 10


class Pile(models.TextChoices):
    DISPUTED = "disputed", _("Disputes")
    REVIEW = "review", _("To review")
    SAMPLE = "sample", _("Unanimous sample")
    WAITING = "waiting", _("Sent back or incomplete")
    UNLABELLED = "unlabelled", _("Left unlabelled")
    DECIDED = "decided", _("Adjudicated")


def pile_items(member: Membership, pile: str) -> ItemQuerySet:
    return _with_sample_place(decidable_items(member)).filter(_conditions(member.campaign)[pile])


def pile_sizes(member: Membership, by: str = "lemma") -> dict[CampaignLemma | Unit, dict[str, int]]:
    """For each `lemma` or `unit` with a visible item, in order, how many items each pile has."""
    conditions = _conditions(member.campaign)
    counts = {f"in_{pile}": Count("pk", filter=conditions[pile]) for pile in Pile.values}
    rows = _with_sample_place(decidable_items(member)).values(by).annotate(**counts)
    found = {pk: sizes for pk, *sizes in rows.values_list(by, *counts)}
    empty = [0] * len(counts)
    return {
        group: dict(zip(Pile.values, found.get(group.pk, empty), strict=True))
        for group in (visible_units(member) if by == "unit" else met_lemmas(member))
    }


def _with_sample_place(items: ItemQuerySet) -> ItemQuerySet:
    return items.alias(sample_place=F("rank") % SAMPLE_STEP)


def _conditions(campaign: Campaign) -> dict[str, Q]:
    unsettled = Q(status=Item.Status.OPEN)
    return {
        Pile.DISPUTED: Q(status=Item.Status.DISPUTED),
        Pile.REVIEW: Q(status=Item.Status.DECIDED, needs_review=True),
        Pile.SAMPLE: Q(sample_place=1) & Q(decision__kind=Decision.Kind.UNANIMOUS),
        Pile.WAITING: unsettled & begun() & (sent_back() | stranded(campaign)),
        Pile.UNLABELLED: unsettled & ~begun() & stranded(campaign),
        Pile.DECIDED: Q(decision__kind=Decision.Kind.ADJUDICATED),
    }
