"""Dropping a lemma or a draw, and bringing it back, or an item, with its labels and decisions."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _

from annotation.models import Campaign, DroppedItem, Item, Membership, Preparation, Role
from annotation.rules.dropping import follow_drops
from annotation.rules.event_log import log_event
from annotation.rules.locks import lock_member
from annotation.rules.long_acts import Untold, at_once
from annotation.rules.policies import require_may_move_answers, require_role, visible_items
from core.errors import ConflictError
from core.lookups import NotFoundError, find
from core.progress import Progress, ignore_progress


def set_lemma_dropped(
    manager: Membership, lemma_id: int, *, dropped: bool, progress: Progress = ignore_progress
) -> int:
    """Return how many items went, or came back."""
    lemmas = manager.campaign.lemmas.filter(pk=lemma_id)

    def mark(_campaign: Campaign) -> None:
        lemmas.update(dropped=dropped)

    with _following(manager, Q(lemma=lemma_id), mark, progress) as (manager, follow):
        lemma = find(lemmas)
        if lemma.dropped == dropped:
            return 0
        # Imported gold whose sense has gone meanwhile would come back as an item to label.
        revised = lemma.items.filter(dropping__created_at__lt=F("campaign__revisions__created_at"))
        if not dropped and revised.exists():
            require_may_move_answers(manager, lemmas)
        return follow("lemma_dropped" if dropped else "lemma_brought_back", subject=lemma.name)


def set_draw_dropped(
    manager: Membership, number: int, *, dropped: bool, progress: Progress = ignore_progress
) -> int:
    """Draws are numbered from 1. Return how many items went, or came back."""

    def mark(campaign: Campaign) -> None:
        campaign.draws[number - 1]["dropped"] = dropped
        campaign.save(update_fields=["draws"])

    with _following(manager, Q(draw=number), mark, progress) as (manager, follow):
        if not 1 <= number <= len(draws := manager.campaign.draws):
            raise NotFoundError
        if draws[number - 1].get("dropped", False) == dropped:
            return 0
        return follow("draw_dropped" if dropped else "draw_brought_back", number=number)


def dropped_alone(manager: Membership) -> QuerySet[Item]:
    """Those that were dropped or mended after a flag, which is as blind as a label."""
    return visible_items(manager).filter(dropping__alone=True)


def bring_back_item(manager: Membership, item_id: int) -> int:
    """Return 1, or 0 if it is back already or still waits for its lemma or its draw."""

    def mark(_campaign: Campaign) -> None:
        DroppedItem.objects.filter(item=item_id).update(alone=False)

    with _following(manager, Q(pk=item_id), mark) as (manager, follow):
        item = find(visible_items(manager), pk=item_id)
        if not dropped_alone(manager).filter(pk=item_id).exists():
            return 0
        twins = item.lemma.items.filter(occurrence=item.occurrence_id).exclude(dropping__alone=True)
        if twins.filter(purpose=Item.Purpose.REGULAR).exists():
            raise ConflictError(_("The campaign already has that occurrence."))
        return follow("item_brought_back", lemma=item.lemma.name, item=item.key)


@contextmanager
def _following(
    manager: Membership,
    concerned: Q,
    mark: Callable[[Campaign], None],
    progress: Progress = ignore_progress,
) -> Iterator[tuple[Membership, Callable[..., int]]]:
    """Halt the campaign. Give the manager, and what marks, moves the items and logs an action."""
    items = Item.objects.filter(concerned, campaign=manager.campaign_id)

    def work(campaign: Campaign, item_ids: list[int]) -> Untold:
        mark(campaign)
        follow_drops(campaign, Item.objects.filter(pk__in=item_ids))
        return ()

    def follow(action: str, **details: str | int) -> int:
        before = items.regular().kept().count()
        mark(campaign)
        move()
        moved = abs(items.regular().kept().count() - before)
        # Classifiers learn from the gold.
        Preparation.objects.filter(campaign=campaign).update(stale=True)
        log_event(campaign, manager.user, action, **details, items=moved)
        return moved

    item_ids = items.values_list("pk", flat=True).all
    with at_once(manager.campaign_id, item_ids, work, progress) as (campaign, move):
        require_role(manager := lock_member(manager), Role.MANAGER)
        yield manager, follow
