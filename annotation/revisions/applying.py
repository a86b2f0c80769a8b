"""Previewing a draft, and putting it in force."""

from collections import Counter
from collections.abc import Callable, Mapping
from copy import copy
from typing import Any

from django.db.models import F, Q
from django.utils.translation import gettext as _

from annotation.campaigns.lifecycle import refuse_audit, require_not_closed, require_same_senses
from annotation.models import (
    Campaign,
    Decision,
    Exercise,
    Item,
    Membership,
    Revision,
    Role,
    SenseGroup,
)
from annotation.models.selections import lemmas_of
from annotation.revisions.carrying import Carrying, revised_lemmas, target_of, touched_lemmas
from annotation.rules.automatic import only_senses
from annotation.rules.event_log import log_event
from annotation.rules.long_acts import at_once
from annotation.rules.policies import require_may_move_answers, require_role, visible_lemmas
from core import limits
from core.errors import ConflictError
from core.progress import Progress, ignore_progress
from core.transactions import short_transaction
from senses.editing import ListedSense
from senses.models import Inventory
from senses.revising import copy_inventory, read_senses, write_senses


def may_see_effect(member: Membership, revision: Revision) -> bool:
    """A revision's figures tell of colleagues' labels on each lemma that it concerns."""
    return not touched_lemmas(revision).exclude(pk__in=visible_lemmas(member)).exists()


def is_long(draft: Revision) -> bool:
    """Whether it rewrites too many labels for a request."""
    items = Item.objects.filter(lemma__in=revised_lemmas(draft))
    return draft.lemma_id is None or items.count() > limits.REVISED_AT_ONCE


def require_may_apply(member: Membership, draft: Revision) -> None:
    # An undo brings back what its revision withdrew.
    fates = [*draft.successors.values(), *(draft.predecessors.values() if draft.undoes_id else ())]
    if None in fates:
        require_may_move_answers(member, touched_lemmas(draft))


def preview_revision(member: Membership, draft: Revision) -> Counter[str] | None:
    """Count what the draft would do. None for someone who must stay blind to it."""
    _check(member, draft, member.campaign)
    if not may_see_effect(member, draft):
        return None
    return Carrying(draft).foreseen() + _automatic_ended(draft)


def costs_of(effect: Mapping[str, Any]) -> dict[str, Any]:
    """The figures that a manager agrees to. What is only carried over grows as people work."""
    return {name: value for name, value in effect.items() if not name.endswith("_carried")}


def apply_revision(
    member: Membership,
    draft: Revision,
    reason: str = "",
    progress: Progress = ignore_progress,
    then: Callable[[Revision], None] | None = None,
) -> Revision:
    """Change the senses, carry the labels over and do what `then` does, or change nothing."""
    _check(member, draft, member.campaign)
    # Or the same draft, sent again, would discard the copy that it had put in force.
    draft = copy(draft)
    if _needs_a_copy(draft):
        draft.copy = copy_inventory(Inventory.objects.get(pk=target_of(draft)), draft.campaign.name)
    carrying = Carrying(draft)
    act = draft.campaign.pk, carrying.item_ids, carrying.carry, progress
    try:
        _write_kept_senses(draft)
        with at_once(*act, prepare=carrying.prepare) as (current, carry):
            _check(member, draft, current)
            require_may_apply(member, draft)
            if not draft.copy and _needs_a_copy(draft):
                raise ConflictError(_("Another campaign has just taken these senses. Try again."))
            carrying.put_in_force()
            _record(member, draft, reason, _automatic_ended(draft) + Counter(carry()))
            if then:
                then(draft)
            # The last moment at which a job can be cancelled.
            progress(1, 1)
    except BaseException:
        draft.campaign.refresh_from_db(fields=["inventory", "senses_version"])
        carrying.give_up()
        if draft.copy:
            draft.copy.discard()
        raise
    return draft


def exercises_cut_off(draft: Revision) -> int:
    """Count the training and check items that need an inventory which the draft stops sharing."""
    if draft.lemma_id and not _needs_a_copy(draft):
        return 0
    shared = Exercise.objects.filter(
        Q(item__campaign=draft.campaign) | Q(source__campaign=draft.campaign),
        item__campaign__inventory=F("source__campaign__inventory"),
    )
    return shared.exclude(item__campaign=F("source__campaign")).count()


def _record(member: Membership, draft: Revision, reason: str, effect: Counter[str]) -> None:
    SenseGroup.objects.filter(lemma__in=revised_lemmas(draft)).delete()
    SenseGroup.objects.bulk_create(SenseGroup(**group) for group in draft.after["groups"])
    draft.effect, draft.reason, draft.actor = dict(effect), reason, member.user
    draft.save()
    where = {"lemma": draft.lemma.list_name} if draft.lemma else {}
    details = {"number": draft.number, "kind": draft.kind, **where}
    log_event(draft.campaign, member.user, "senses_revised", **details)


def _check(member: Membership, draft: Revision, current: Campaign) -> None:
    require_role(member, Role.MANAGER)
    refuse_audit(current)
    # Grouping changes no label, and is often done once the labelling is over.
    if (draft.undoes or draft).kind != Revision.Kind.GROUP:
        require_not_closed(current)
    require_same_senses(current, draft.number - 1)


def _automatic_ended(draft: Revision) -> Counter[str]:
    """How many words were gold for having one sense, and will have several."""
    campaign = draft.campaign
    if not campaign.by_text:
        return Counter()
    items = campaign.items.filter(
        decision__kind=Decision.Kind.AUTOMATIC, lemma__in=revised_lemmas(draft)
    )
    if draft.lemma_id:
        staying = [draft.lemma_id] * (len(draft.after["senses"]) == 1)
    else:
        moved = Campaign(order=campaign.order, inventory_id=target_of(draft))
        staying = [*only_senses(moved, lemmas_of(campaign, items))]
    return +Counter(automatic_ended=items.exclude(lemma__in=staying).count())


def _needs_a_copy(draft: Revision) -> bool:
    """Senses are rewritten only in a copy that was made for this campaign and is its alone."""
    if draft.lemma_id is None:
        return bool(draft.after.get("kept"))
    if draft.before["senses"] == draft.after["senses"]:
        return False
    campaign, inventory_id = draft.campaign, draft.campaign.inventory_id
    users = Campaign._base_manager.filter(inventory=inventory_id).exclude(pk=campaign.pk)
    # A campaign that has moved away may come back.
    former_users = Revision.objects.filter(previous_inventory=inventory_id, lemma=None)
    return (
        not campaign.revisions.filter(copy=inventory_id).exists()
        or users.exists()
        or Inventory._base_manager.filter(base=inventory_id).exists()
        or former_users.exclude(campaign=campaign).exists()
    )


def _write_kept_senses(draft: Revision) -> None:
    """Those of a move, into the copy that no campaign uses yet."""
    inventory_id = target_of(draft)
    for kept in draft.after.get("kept", ()):
        word = kept["lemma"], kept["pos"]
        own = map(ListedSense.from_json, (*kept.get("amended", ()), *kept["senses"]))
        by_key = {sense.key: sense for sense in (*read_senses(inventory_id, [word])[word], *own)}
        with short_transaction():
            write_senses(inventory_id, word, list(by_key.values()))
