"""The lists of items that an adjudicator works through."""

from django.db import models
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from annotation.models import (
    Assignment,
    Campaign,
    CampaignLemma,
    Decision,
    Item,
    Label,
    Membership,
)
from annotation.models.items import ItemQuerySet
from annotation.rules.policies import visible_items, visible_lemmas

# One unanimous item in this many is offered for review. Ranks are random within a lemma.
SAMPLE_STEP = 10


class Pile(models.TextChoices):
    DISPUTED = "disputed", _("Disputes")
    REVIEW = "review", _("To review")
    SAMPLE = "sample", _("Unanimous sample")
    WAITING = "waiting", _("Sent back or incomplete")
    DECIDED = "decided", _("Adjudicated")


def members_still_labelling(campaign: Campaign) -> QuerySet[Membership]:
    if campaign.status == Campaign.Status.CLOSED:
        return campaign.members.none()
    return campaign.members.filter(is_annotator=True)


def decidable_items(member: Membership) -> ItemQuerySet:
    """The visible items, less those that the person labelled and may not reconcile."""
    allowed = ~Q(Exists(Label.objects.filter(item=OuterRef("pk"), annotator=member.user)))
    if member.campaign.reconciling:
        finished = CampaignLemma.objects.filter(
            pk=OuterRef(OuterRef(OuterRef("lemma"))), finished_by=OuterRef("pk")
        )
        unfinished = members_still_labelling(member.campaign).filter(~Exists(finished))
        at_work = Assignment.objects.filter(
            item=OuterRef("pk"), annotator__in=unfinished.values("user")
        )
        allowed |= ~Q(Exists(at_work))
    return visible_items(member).filter(allowed)


def pile_items(member: Membership, pile: str) -> ItemQuerySet:
    return _with_sample_place(decidable_items(member)).filter(_conditions(member.campaign)[pile])


def pile_sizes(member: Membership) -> dict[CampaignLemma, dict[str, int]]:
    """For each visible lemma, in the order of work, the number of items in each pile."""
    conditions = _conditions(member.campaign)
    counts = {f"in_{pile}": Count("pk", filter=conditions[pile]) for pile in Pile.values}
    rows = _with_sample_place(decidable_items(member)).values("lemma").annotate(**counts)
    by_lemma = {lemma: sizes for lemma, *sizes in rows.values_list("lemma", *counts)}
    empty = [0] * len(counts)
    return {
        lemma: dict(zip(Pile.values, by_lemma.get(lemma.pk, empty), strict=True))
        for lemma in visible_lemmas(member)
    }


def _with_sample_place(items: ItemQuerySet) -> ItemQuerySet:
    return items.alias(sample_place=F("rank") % SAMPLE_STEP)


def _conditions(campaign: Campaign) -> dict[str, Q]:
    slots = Assignment.objects.filter(item=OuterRef("pk"))
    closed = campaign.status == Campaign.Status.CLOSED
    waited_for = slots.filter(blind_label__isnull=False) if closed else slots.filter(unblinded=True)
    return {
        Pile.DISPUTED: Q(status=Item.Status.DISPUTED),
        Pile.REVIEW: Q(status=Item.Status.DECIDED, needs_review=True),
        Pile.SAMPLE: Q(sample_place=1) & Q(decision__kind=Decision.Kind.UNANIMOUS),
        Pile.WAITING: Q(status=Item.Status.OPEN) & Q(Exists(waited_for)),
        Pile.DECIDED: Q(decision__kind=Decision.Kind.ADJUDICATED),
    }
