"""Dropping a lemma or a draw, and bringing it back, or an item, with its labels and decisions."""

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from annotation.models import DroppedItem, Item, Membership, Preparation, Role
from annotation.rules.dropping import follow_drops
from annotation.rules.event_log import log_event
from annotation.rules.locks import halt_work, lock_member
from annotation.rules.policies import require_may_move_answers, require_role, visible_items
from core.errors import ConflictError
from core.lookups import NotFoundError, find


@transaction.atomic
def set_lemma_dropped(manager: Membership, lemma_id: int, *, dropped: bool) -> int:
    """Return how many items went, or came back."""
    manager = _halted(manager)
    lemmas = manager.campaign.lemmas.filter(pk=lemma_id)
    lemma = find(lemmas)
    if lemma.dropped == dropped:
        return 0
    # Imported gold whose sense has gone meanwhile would come back as an item to label.
    revised = lemma.items.filter(dropping__created_at__lt=F("campaign__revisions__created_at"))
    if not dropped and revised.exists():
        require_may_move_answers(manager, lemmas)
    lemmas.update(dropped=dropped)
    return _follow(
        manager, "lemma_dropped" if dropped else "lemma_brought_back", subject=lemma.name
    )


@transaction.atomic
def set_draw_dropped(manager: Membership, number: int, *, dropped: bool) -> int:
    """Draws are numbered from 1. Return how many items went, or came back."""
    manager = _halted(manager)
    campaign = manager.campaign
    if not 1 <= number <= len(campaign.draws):
        raise NotFoundError
    draw = campaign.draws[number - 1]
    if draw.get("dropped", False) == dropped:
        return 0
    draw["dropped"] = dropped
    campaign.save(update_fields=["draws"])
    return _follow(manager, "draw_dropped" if dropped else "draw_brought_back", number=number)


def dropped_alone(manager: Membership) -> QuerySet[Item]:
    """Those that were dropped or mended after a flag, which is as blind as a label."""
    return visible_items(manager).filter(dropping__alone=True)


@transaction.atomic
def bring_back_item(manager: Membership, item_id: int) -> int:
    """Return 1, or 0 if it is back already or still waits for its lemma or its draw."""
    manager = _halted(manager)
    item = find(visible_items(manager), pk=item_id)
    if not dropped_alone(manager).filter(pk=item_id).exists():
        return 0
    twins = item.lemma.items.filter(occurrence=item.occurrence_id).exclude(dropping__alone=True)
    if twins.filter(purpose=Item.Purpose.REGULAR).exists():
        raise ConflictError(_("The campaign already has that occurrence."))
    DroppedItem.objects.filter(item=item).update(alone=False)
    return _follow(manager, "item_brought_back", lemma=item.lemma.name, item=item.key)


def _halted(manager: Membership) -> Membership:
    halt_work(manager.campaign_id)
    require_role(manager := lock_member(manager), Role.MANAGER)
    return manager


def _follow(manager: Membership, action: str, **details: str | int) -> int:
    campaign = manager.campaign
    before = campaign.items.regular().kept().count()
    follow_drops(campaign)
    moved = abs(campaign.items.regular().kept().count() - before)
    # Classifiers learn from the gold.
    Preparation.objects.filter(campaign=campaign).update(stale=True)
    log_event(campaign, manager.user, action, **details, items=moved)
    return moved
