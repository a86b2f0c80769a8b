"""Copying gold items into a campaign, as a training round or as hidden checks."""

import random
from collections import Counter, defaultdict
from itertools import chain, zip_longest
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _

from annotation.campaigns.lifecycle import refuse_audit, require_not_closed
from annotation.models import Campaign, Exercise, Item, Membership, Preparation
from annotation.rules.event_log import log_event
from annotation.rules.locks import halt_work
from annotation.rules.policies import memberships_of, visible_items
from core.bulk import BATCH_ROWS
from core.errors import PolysemeError

_FINGERPRINT = "occurrence__sentence__fingerprint"


class _Gold(NamedTuple):
    """A decided item, with the id of its lemma in the campaign that will copy it."""

    item_id: int
    occurrence_id: int
    key: str
    lemma_id: int
    answer: str


def gold_sources(manager: Membership) -> QuerySet[Membership]:
    """The manager's places in campaigns whose sense keys mean the same as this one's."""
    same_inventory = {"campaign__inventory": manager.campaign.inventory_id}
    return memberships_of(manager.user).filter(
        is_manager=True, campaign__is_audit=False, **same_inventory
    )


@transaction.atomic
def set_training(manager: Membership, source: Membership, *, size: int, pass_mark: int) -> int:
    """Top the training round up to `size` items, spread over the senses, and return its size.

    Those who have already labelled are excused. A pass mark of 0 holds nobody back.
    """
    campaign = _locked(manager)
    present = campaign.items.filter(purpose=Item.Purpose.TRAINING).count()
    by_sense: dict[tuple[int, str], list[_Gold]] = defaultdict(list)
    for gold in _unused_gold(campaign, source):
        by_sense[gold.lemma_id, gold.answer].append(gold)
    in_turn = [gold for gold in chain(*zip_longest(*by_sense.values())) if gold]
    total = present + _copy(campaign, in_turn[: max(size - present, 0)], Item.Purpose.TRAINING)
    _require_some(total)
    started = campaign.assignments.filter(label__isnull=False).values("annotator")
    campaign.members.filter(user__in=started).update(trained=True)
    Campaign.objects.filter(pk=campaign.pk).update(pass_mark=pass_mark)
    log_event(campaign, manager.user, "training_set", items=total, pass_mark=pass_mark)
    return total


@transaction.atomic
def set_checks(manager: Membership, source: Membership, *, per_lemma: int) -> int:
    """Top each lemma up to this many hidden checks, and return how many there are; 0 stops them."""
    campaign = _locked(manager)
    checks = campaign.items.filter(purpose=Item.Purpose.CHECK)
    counts = Counter(checks.values_list("lemma", flat=True))
    drawn = []
    for gold in _unused_gold(campaign, source):
        if counts[gold.lemma_id] < per_lemma:
            counts[gold.lemma_id] += 1
            drawn.append(gold)
    _copy(campaign, drawn, Item.Purpose.CHECK)
    total = counts.total() if per_lemma else 0
    if per_lemma:
        _require_some(total)
    Campaign.objects.filter(pk=campaign.pk).update(has_checks=bool(total))
    # A check with no vector would stand out by having no suggestion.
    Preparation.objects.filter(campaign=campaign).update(stale=True)
    log_event(campaign, manager.user, "checks_set", items=total)
    return total


def _locked(manager: Membership) -> Campaign:
    campaign = halt_work(manager.campaign_id)
    require_not_closed(campaign)
    refuse_audit(campaign)
    return campaign


def _require_some(total: int) -> None:
    if not total:
        raise PolysemeError(
            _("That campaign has no unused gold for these lemmas, or none that you may see.")
        )


def _unused_gold(campaign: Campaign, source: Membership) -> list[_Gold]:
    """Shuffled. No sentence serves twice, or training would give away the answer to a check."""
    lemmas = {(lemma.lemma, lemma.pos): lemma.pk for lemma in campaign.lemmas.all()}
    exercises = campaign.items.exclude(purpose=Item.Purpose.REGULAR)
    used = set(exercises.values_list("lemma", _FINGERPRINT))
    decided = visible_items(source).filter(status=Item.Status.DECIDED, needs_review=False)
    columns = ("lemma__lemma", "lemma__pos", _FINGERPRINT, "decision__answers")
    found = []
    for lemma, pos, sentence, answers, item_id, occurrence_id, key in decided.values_list(
        *columns, "pk", "occurrence", "key"
    ):
        lemma_id = lemmas.get((lemma, pos))
        if lemma_id and answers and (lemma_id, sentence) not in used:
            used.add((lemma_id, sentence))
            found.append(_Gold(item_id, occurrence_id, key, lemma_id, answers[0]))
    # Unseeded, so that nobody can work out which items were drawn.
    random.shuffle(found)
    return found


def _copy(campaign: Campaign, drawn: list[_Gold], purpose: Item.Purpose) -> int:
    last = campaign.items.aggregate(last=Max("rank", default=0))["last"]
    copies = [
        Item(
            campaign=campaign,
            lemma_id=gold.lemma_id,
            occurrence_id=gold.occurrence_id,
            key=gold.key,
            rank=rank,
            purpose=purpose,
            # A check comes without a suggestion as often as any item does.
            control=random.random() < campaign.control_share,
        )
        for rank, gold in enumerate(drawn, last + 1)
    ]
    Item.objects.bulk_create(copies, batch_size=BATCH_ROWS)
    ties = [Exercise(item=c, source_id=g.item_id) for c, g in zip(copies, drawn, strict=True)]
    Exercise.objects.bulk_create(ties, batch_size=BATCH_ROWS)
    return len(copies)
