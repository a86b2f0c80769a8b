"""Copying gold items into a campaign, as a training round or as hidden checks."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from itertools import chain, zip_longest
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, Max, QuerySet
from django.utils.translation import gettext as _

from annotation.answers import expression_in
from annotation.campaigns.lifecycle import refuse_audit, require_not_closed
from annotation.labelling.exercises import checks_with
from annotation.models import Campaign, Decision, Exercise, Item, Membership, Preparation
from annotation.models.items import ItemQuerySet
from annotation.rules.event_log import log_event
from annotation.rules.locks import halt_work
from annotation.rules.offers import eligible_slots
from annotation.rules.policies import labellers, memberships_of, visible_items, visible_units
from core.bulk import BATCH_ROWS, batched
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


def exercises_of(campaign: Campaign, purpose: Item.Purpose) -> ItemQuerySet:
    """Those that the manager has set and not removed, oldest first."""
    items = Item.objects.filter(campaign=campaign, purpose=purpose, exercise__retired=False)
    in_use = purpose == Item.Purpose.TRAINING or campaign.has_checks
    return items.kept().order_by("pk") if in_use else items.none()


def receivable_checks(manager: Membership) -> int:
    """How many checks some annotator has yet to get, in the units that the manager may see."""
    receivable: set[int] = set()
    if Campaign.objects.filter(pk=manager.campaign_id, has_checks=True).exists():
        for member in labellers().filter(campaign=manager.campaign_id):
            checks = checks_with(member, eligible_slots(member).free())
            receivable.update(
                checks.filter(unit__in=visible_units(manager)).values_list("pk", flat=True)
            )
    return len(receivable)


@transaction.atomic
def set_training(
    manager: Membership,
    source: Membership,
    *,
    size: int,
    pass_mark: int,
    remove: Collection[Item] = (),
) -> int:
    """Bring the round to `size` items, spread over the senses, less `remove`; return its size.

    Those who have already labelled are excused. A pass mark of 0 holds nobody back.
    """
    campaign, purpose = _locked(manager), Item.Purpose.TRAINING
    by_sense: dict[tuple[int, str], list[_Gold]] = defaultdict(list)
    for gold in _unused_gold(campaign, source):
        by_sense[gold.lemma_id, gold.answer].append(gold)
    in_turn = [gold for gold in chain(*zip_longest(*by_sense.values())) if gold]
    _bring_to(size, campaign, source, purpose, in_turn, group=lambda lemma_id: 0)
    Exercise.objects.filter(item__in=remove).update(retired=True)
    total = exercises_of(campaign, purpose).count()
    started = campaign.assignments.filter(label__isnull=False).values("annotator")
    campaign.members.filter(user__in=started).update(trained=True)
    Campaign.objects.filter(pk=campaign.pk).update(pass_mark=pass_mark)
    log_event(campaign, manager.user, "training_set", items=total, pass_mark=pass_mark)
    return total


@transaction.atomic
def set_checks(manager: Membership, source: Membership, *, per_lemma: int) -> int:
    """Bring each lemma to this many hidden checks, and return how many there are."""
    campaign, purpose = _locked(manager), Item.Purpose.CHECK
    if campaign.by_text and per_lemma:
        raise PolysemeError(_("In reading order a check could not be hidden, so there are none."))
    unused = _unused_gold(campaign, source)
    total = _bring_to(per_lemma, campaign, source, purpose, unused, group=lambda lemma_id: lemma_id)
    Campaign.objects.filter(pk=campaign.pk).update(has_checks=bool(total))
    # A check with no vector would stand out by having no suggestion.
    Preparation.objects.filter(campaign=campaign).update(stale=True)
    log_event(campaign, manager.user, "checks_set", items=total)
    return total


def _bring_to(
    wanted: int,
    campaign: Campaign,
    source: Membership,
    purpose: Item.Purpose,
    unused: list[_Gold],
    *,
    group: Callable[[int], int],
) -> int:
    """Have this many in each group of lemmas: those in use, then new ones, then removed ones."""
    counts: Counter[int] = Counter()

    def fits(lemma_id: int) -> bool:
        has_room = counts[group(lemma_id)] < wanted
        counts[group(lemma_id)] += has_room
        return has_room

    present = exercises_of(campaign, purpose)
    # Those whose gold no longer holds are the first to go.
    by_worth = present.order_by(F("exercise__source__decision").desc(nulls_last=True))
    staying = [pk for pk, lemma_id in by_worth.values_list("pk", "lemma") if fits(lemma_id)]
    drawn = [gold for gold in unused if fits(gold.lemma_id)]
    every = Exercise.objects.filter(item__campaign=campaign, item__purpose=purpose)
    every = every.exclude(item__status=Item.Status.DROPPED)
    removed = every.exclude(item__in=present).filter(source__in=_gold_of(source))
    staying += [pk for pk, lemma_id in removed.values_list("item", "item__lemma") if fits(lemma_id)]
    every.update(retired=True)
    for ids in batched(staying):
        every.filter(item__in=ids).update(retired=False)
    _copy(campaign, drawn, purpose)
    if wanted and not counts.total():
        raise PolysemeError(
            _("That campaign has no unused gold for these lemmas, or none that you may see.")
        )
    return counts.total()


def _locked(manager: Membership) -> Campaign:
    campaign = halt_work(manager.campaign_id)
    require_not_closed(campaign)
    refuse_audit(campaign)
    return campaign


def _gold_of(source: Membership) -> ItemQuerySet:
    return (
        visible_items(source)
        .filter(status=Item.Status.DECIDED, needs_review=False)
        .exclude(decision__kind=Decision.Kind.AUTOMATIC)
    )


def _unused_gold(campaign: Campaign, source: Membership) -> list[_Gold]:
    """Shuffled. No sentence serves twice, or training would give away the answer to a check."""
    lemmas = {(lemma.lemma, lemma.pos): lemma.pk for lemma in campaign.lemmas.filter(dropped=False)}
    exercises = campaign.items.exclude(purpose=Item.Purpose.REGULAR)
    used = set(exercises.values_list("lemma", _FINGERPRINT))
    columns = ("lemma__lemma", "lemma__pos", _FINGERPRINT, "decision__answers")
    found = []
    for lemma, pos, sentence, answers, item_id, occurrence_id, key in _gold_of(source).values_list(
        *columns, "pk", "occurrence", "key"
    ):
        lemma_id = lemmas.get((lemma, pos))
        is_plain = answers and not expression_in(answers[0])
        if lemma_id and is_plain and (lemma_id, sentence) not in used:
            used.add((lemma_id, sentence))
            found.append(_Gold(item_id, occurrence_id, key, lemma_id, answers[0]))
    # Unseeded, so that nobody can work out which items were drawn.
    random.shuffle(found)
    return found


def _units_for(campaign: Campaign, drawn: list[_Gold]) -> dict[_Gold, int]:
    """A copy is as blind as its lemma; in running text, as its own passage or else the first."""
    if not campaign.by_text:
        units = dict(campaign.units.values_list("lemma", "pk"))
        return {gold: units[gold.lemma_id] for gold in drawn}
    twins = campaign.items.filter(occurrence__in=[gold.occurrence_id for gold in drawn])
    units, first = dict(twins.values_list("occurrence", "unit")), campaign.units.earliest("pk")
    return {gold: units.get(gold.occurrence_id, first.pk) for gold in drawn}


def _copy(campaign: Campaign, drawn: list[_Gold], purpose: Item.Purpose) -> None:
    last = campaign.items.aggregate(last=Max("rank", default=0))["last"]
    units = _units_for(campaign, drawn)
    copies = [
        Item(
            campaign=campaign,
            lemma_id=gold.lemma_id,
            unit_id=units[gold],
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
