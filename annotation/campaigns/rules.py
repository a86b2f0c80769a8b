"""Changing the overlap and the suggestions. An item keeps the rules of its first label."""

import random
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from copy import copy
from functools import partial
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet

from annotation.campaigns.items import overlapping_share, share_of
from annotation.campaigns.lifecycle import check_rules, refuse_audit, require_not_closed
from annotation.models import Campaign, Item
from annotation.rules.automatic import without_slots
from annotation.rules.event_log import log_event
from annotation.rules.long_acts import Untold, at_once
from annotation.rules.offers import begun
from annotation.rules.slots import never_held, resize
from core.progress import Progress, ignore_progress

RULES = "overlap", "overlap_share", "suggestions", "control_share"


def change_rules(
    campaign: Campaign,
    rules: Mapping[str, Any],
    *,
    actor: User | None,
    progress: Progress = ignore_progress,
) -> None:
    """`rules` has some of RULES. They hold for the items with no label, and those to come."""
    item_ids = campaign.items.values_list("pk", flat=True).all
    with at_once(campaign.pk, item_ids, partial(_follow, rules), progress) as (current, follow):
        revised, changes = _revised(current, rules)
        if changes:
            follow()
            revised.save(update_fields=list(changes))
            log_event(revised, actor, "rules_changed", **changes)


def _revised(campaign: Campaign, rules: Mapping[str, Any]) -> tuple[Campaign, dict[str, Any]]:
    """An unsaved copy that has the rules, and those of them that differ."""
    changes = {name: value for name, value in rules.items() if value != getattr(campaign, name)}
    vars(revised := copy(campaign)).update(changes)
    if changes:
        require_not_closed(campaign)
        check_rules(revised)
    if "suggestions" in changes:
        refuse_audit(campaign)
    return revised, changes


def _follow(rules: Mapping[str, Any], campaign: Campaign, item_ids: list[int]) -> Untold:
    revised, changes = _revised(campaign, rules)
    if "suggestions" in changes:
        # A hidden check follows the campaign, or it would stand out.
        labelled = Item.objects.regular().filter(begun(), pk__in=item_ids, suggestions="")
        labelled.update(suggestions=campaign.suggestions)
    apply_rules(revised, item_ids, changes)
    return ()


def apply_rules(campaign: Campaign, item_ids: list[int], rules: Collection[str] = RULES) -> None:
    """Bring those with no label, a batch at most, under these rules. The campaign is halted."""
    items = Item.objects.filter(pk__in=item_ids)
    fresh = Item.objects.regular().filter(~begun(), unit__in=items.values("unit"))
    fresh.filter(pk__in=item_ids).exclude(suggestions="").update(suggestions="")
    if {"overlap", "overlap_share"} & {*rules}:
        to_label = fresh.exclude(without_slots()) if campaign.by_text else fresh
        chosen = _drawn(to_label, partial(overlapping_share, campaign), "overlap")
        if wanted := {pk: campaign.overlap if chosen[pk] else 1 for pk in item_ids if pk in chosen}:
            resize(campaign.pk, wanted, never_held())
    if "control_share" in rules:
        # A suggestion that was sent, or withheld, is on someone's screen already.
        unsent = fresh.exclude(assignments__claims__prediction__gt="")
        chosen = _drawn(unsent, lambda n, r: share_of(n, campaign.control_share, r), "control")
        for control in (True, False):
            ids = [pk for pk in item_ids if chosen.get(pk) is control]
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
