"""Previewing a draft, and putting it in force."""

from collections import Counter
from collections.abc import Callable, Iterator
from copy import copy

from django.db import transaction
from django.db.models import F, Max, Q, QuerySet

from annotation.campaigns.lifecycle import refuse_audit, require_not_closed, require_same_senses
from annotation.models import (
    Campaign,
    CampaignLemma,
    Decision,
    Exercise,
    Item,
    Label,
    Membership,
    Revision,
    Role,
    SenseGroup,
)
from annotation.models.selections import lemmas_of
from annotation.revisions.expressions import host_lemmas
from annotation.rules.automatic import follow_senses, only_senses
from annotation.rules.carrying.copies import point_at_copy
from annotation.rules.carrying.plan import Plan
from annotation.rules.carrying.scope import Scope
from annotation.rules.event_log import log_event
from annotation.rules.locks import halt_work
from annotation.rules.policies import require_may_move_answers, require_role, visible_lemmas
from core import limits
from core.bulk import batched
from core.progress import Progress, ignore_progress
from senses.editing import ListedSense
from senses.models import Inventory
from senses.revising import copy_inventory, read_senses, write_senses


def may_see_effect(member: Membership, revision: Revision) -> bool:
    """A revision's figures tell of colleagues' labels on each lemma that it concerns."""
    return not _touched(revision).exclude(pk__in=visible_lemmas(member)).exists()


def is_long(draft: Revision) -> bool:
    """Whether it rewrites too many labels for a request."""
    items = Item.objects.filter(lemma__in=_lemmas(draft))
    return draft.lemma_id is None or items.count() > limits.REVISED_AT_ONCE


def require_may_apply(member: Membership, draft: Revision) -> None:
    # An undo brings back what its revision withdrew.
    fates = [*draft.successors.values(), *(draft.predecessors.values() if draft.undoes_id else ())]
    if None in fates:
        require_may_move_answers(member, _touched(draft))


def preview_revision(member: Membership, draft: Revision) -> Counter[str] | None:
    """Count what the draft would do. None for someone who must stay blind to it."""
    _check(member, draft, member.campaign)
    if not may_see_effect(member, draft):
        return None
    _mark_time(draft)
    return sum((plan.effect for plan in _plans(draft)), _automatic_ended(draft))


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
    # Copying is long, so it is done before any lock is taken.
    if _needs_a_copy(draft):
        draft.copy = copy_inventory(Inventory.objects.get(pk=_target(draft)), draft.campaign.name)
    try:
        with transaction.atomic():
            _apply(member, draft, reason)
            if then:
                then(draft)
            # The last moment at which a job can be cancelled.
            progress(1, 1)
    except BaseException:
        draft.campaign.refresh_from_db(fields=["inventory", "senses_version"])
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


def _apply(member: Membership, draft: Revision, reason: str) -> None:
    campaign = draft.campaign
    _check(member, draft, halt_work(campaign.pk))
    require_may_apply(member, draft)
    draft.previous_inventory_id = campaign.inventory_id
    if draft.copy and draft.lemma:
        point_at_copy(campaign, draft.copy)
    campaign.inventory_id, campaign.senses_version = draft.copy_id or _target(draft), draft.number
    campaign.save(update_fields=["inventory", "senses_version"])
    _write_senses(draft)
    SenseGroup.objects.filter(lemma__in=_lemmas(draft)).delete()
    SenseGroup.objects.bulk_create(SenseGroup(**group) for group in draft.after["groups"])
    _mark_time(draft)
    effect = _automatic_ended(draft)
    for plan in _plans(draft):
        plan.write()
        effect += plan.effect
    follow_senses(campaign, Item.objects.filter(lemma__in=_lemmas(draft)))
    draft.effect, draft.reason, draft.actor = dict(effect), reason, member.user
    draft.save()
    where = {"lemma": draft.lemma.list_name} if draft.lemma else {}
    log_event(
        campaign, member.user, "senses_revised", number=draft.number, kind=draft.kind, **where
    )


def _check(member: Membership, draft: Revision, current: Campaign) -> None:
    require_role(member, Role.MANAGER)
    refuse_audit(current)
    # Grouping changes no label, and is often done once the labelling is over.
    if (draft.undoes or draft).kind != Revision.Kind.GROUP:
        require_not_closed(current)
    require_same_senses(current, draft.number - 1)


def _lemmas(revision: Revision) -> QuerySet[CampaignLemma]:
    return revision.lemma.peers() if revision.lemma else revision.campaign.lemmas.all()


def _touched(revision: Revision) -> QuerySet[CampaignLemma]:
    """With those whose targets may have been labelled as part of the revised expression."""
    hosts = host_lemmas(revision.lemma) if revision.lemma else []
    return (
        _lemmas(revision) | revision.campaign.lemmas.filter(pk__in=hosts)
        if hosts
        else _lemmas(revision)
    )


def _target(draft: Revision) -> int:
    """The inventory that the campaign will use, or a copy of it."""
    moved = None if draft.lemma_id else draft.after["inventory_id"]
    return int(draft.copy_id or moved or draft.campaign.inventory_id)


def _mark_time(draft: Revision) -> None:
    draft.last_label_id = Label.objects.aggregate(last=Max("pk"))["last"] or 0
    draft.last_decision_id = Decision.objects.aggregate(last=Max("pk"))["last"] or 0


def _plans(draft: Revision) -> Iterator[Plan]:
    """A batch at a time, so that memory stays flat and small lemmas share their queries."""
    revisions = [*draft.campaign.revisions.defer("before", "after"), draft]
    items = Item.objects.filter(lemma__in=_touched(draft))
    for ids in batched(list(items.order_by("pk").values_list("pk", flat=True))):
        batch = items.filter(pk__range=(ids[0], ids[-1]))
        yield Plan(Scope(draft.campaign, batch, revisions, _target(draft)))


def _automatic_ended(draft: Revision) -> Counter[str]:
    """How many words were gold for having one sense, and will have several."""
    campaign = draft.campaign
    if not campaign.by_text:
        return Counter()
    items = campaign.items.filter(decision__kind=Decision.Kind.AUTOMATIC, lemma__in=_lemmas(draft))
    if draft.lemma_id:
        staying = [draft.lemma_id] * (len(draft.after["senses"]) == 1)
    else:
        moved = Campaign(order=campaign.order, inventory_id=_target(draft))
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
        or former_users.exclude(campaign=campaign).exists()
    )


def _write_senses(draft: Revision) -> None:
    inventory_id = draft.campaign.inventory_id
    if draft.lemma and draft.before["senses"] != draft.after["senses"]:
        senses = [ListedSense.from_json(sense) for sense in draft.after["senses"]]
        write_senses(inventory_id, draft.lemma.listed_as, senses)
    for kept in draft.after.get("kept", ()):
        word = kept["lemma"], kept["pos"]
        own = map(ListedSense.from_json, (*kept.get("amended", ()), *kept["senses"]))
        by_key = {sense.key: sense for sense in (*read_senses(inventory_id, [word])[word], *own)}
        write_senses(inventory_id, word, list(by_key.values()))
