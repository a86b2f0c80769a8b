"""Changing the overlap and the suggestions. An item keeps the rules of its first label."""

import random
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from annotation.campaigns.items import overlapping_share, share_of
from annotation.campaigns.lifecycle import check_rules, refuse_audit, require_not_closed
from annotation.models import Campaign, Item
from annotation.rules.automatic import without_slots
from annotation.rules.event_log import log_event
from annotation.rules.locks import halt_work
from annotation.rules.offers import begun
from annotation.rules.slots import never_held, resize
from core.bulk import batched

RULES = "overlap", "overlap_share", "suggestions", "control_share"


@transaction.atomic
def change_rules(campaign: Campaign, rules: Mapping[str, Any], *, actor: User | None) -> None:
    """`rules` has some of RULES. They hold for the items with no label, and those to come."""
    campaign = halt_work(campaign.pk)
    changes = {name: value for name, value in rules.items() if value != getattr(campaign, name)}
    if not changes:
        return
    require_not_closed(campaign)
    if "suggestions" in changes:
        refuse_audit(campaign)
        # A hidden check follows the campaign, or it would stand out.
        labelled = campaign.items.regular().filter(begun(), suggestions="")
        labelled.update(suggestions=campaign.suggestions)
    vars(campaign).update(changes)
    check_rules(campaign)
    campaign.save(update_fields=list(changes))
    apply_rules(campaign, campaign.items.all(), changes)
    log_event(campaign, actor, "rules_changed", **changes)


def apply_rules(campaign: Campaign, items: QuerySet[Item], rules: Collection[str] = RULES) -> None:
    """Bring those with no label under these of the campaign's rules. The campaign is halted."""
    fresh = items.filter(~begun(), purpose=Item.Purpose.REGULAR)
    fresh.exclude(suggestions="").update(suggestions="")
    if {"overlap", "overlap_share"} & {*rules}:
        to_label = fresh.exclude(without_slots()) if campaign.by_text else fresh
        overlapping = _drawn(to_label, partial(overlapping_share, campaign), "overlap")
        for batch in batched(overlapping.items()):
            wanted = {pk: campaign.overlap if chosen else 1 for pk, chosen in batch}
            resize(campaign.pk, wanted, never_held())
    if "control_share" in rules:
        # A suggestion that was sent, or withheld, is on someone's screen already.
        unsent = fresh.exclude(assignments__claims__prediction__gt="")
        controls = _drawn(unsent, lambda n, r: share_of(n, campaign.control_share, r), "control")
        for batch in batched(controls.items()):
            for control in (True, False):
                ids = [pk for pk, chosen in batch if chosen == control]
                Item.objects.filter(pk__in=ids).update(control=control)


def _drawn(
    items: QuerySet[Item], share: Callable[[int, random.Random], set[int]], seed: str
) -> dict[int, bool]:
    """By id, whether each item is among a random share of its unit's."""
    by_unit = defaultdict(list)
    for pk, unit_id in items.order_by("rank").values_list("pk", "unit"):
        by_unit[unit_id].append(pk)
    drawn: dict[int, bool] = {}
    for ids in by_unit.values():
        chosen = share(len(ids), random.Random(f"{seed} {ids[0]}"))
        drawn |= {pk: index in chosen for index, pk in enumerate(ids)}
    return drawn
