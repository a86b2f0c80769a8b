"""Sending gold that looks wrong to the adjudicator."""

from collections.abc import Collection

from django.db import transaction

from annotation.models import CampaignLemma, Item, Membership
from annotation.rules.event_log import log_event
from annotation.rules.items import mark_for_review
from annotation.rules.locks import lock_member, locked
from annotation.rules.policies import visible_items


@transaction.atomic
def refer_gold(member: Membership, lemma: CampaignLemma, item_ids: Collection[int]) -> int:
    """Put decided items in the pile to review, and return how many were not there yet.

    Their gold stands until an adjudicator confirms or replaces it.
    """
    gold = visible_items(lock_member(member)).filter(lemma=lemma, status=Item.Status.DECIDED)
    unmarked = locked(gold.filter(pk__in=item_ids, needs_review=False).order_by("pk"))
    if ids := list(unmarked.values_list("pk", flat=True)):
        mark_for_review(ids)
        log_event(member.campaign, member.user, "gold_referred", lemma=lemma.name, items=len(ids))
    return len(ids)
