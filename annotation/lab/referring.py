"""Sending gold that looks wrong to the adjudicator."""

from collections.abc import Collection

from django.db import transaction

from annotation.models import CampaignLemma, Item, Membership
from annotation.rules.event_log import log_event
from annotation.rules.policies import visible_items


@transaction.atomic
def refer_gold(member: Membership, lemma: CampaignLemma, item_ids: Collection[int]) -> int:
    """Put decided items in the pile to review, and return how many were not there yet.

    Their gold stands until an adjudicator confirms or replaces it.
    """
    items = visible_items(member).filter(lemma=lemma, pk__in=item_ids, status=Item.Status.DECIDED)
    if referred := items.filter(needs_review=False).update(needs_review=True):
        log_event(member.campaign, member.user, "gold_referred", lemma=lemma.name, items=referred)
    return referred
