"""Remembering each import of a table of labels, and undoing one as a whole."""

from collections.abc import Collection
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.fields.json import KT

from annotation.campaigns.rules import apply_rules
from annotation.importing.slots import Stored
from annotation.jobs.queueing import enqueue
from annotation.models import (
    Campaign,
    Job,
    Label,
    LabelImport,
    Membership,
    Preparation,
    Role,
)
from annotation.rules.dropping import undropped
from annotation.rules.event_log import log_event
from annotation.rules.items import clear_review
from annotation.rules.locks import halt_work, lock_member
from annotation.rules.policies import require_may_move_answers, require_role
from annotation.rules.unimporting import decided_at, unseat_imported
from core.bulk import batched
from core.lookups import find

_BATCH_ITEMS = 1000


def imports_of(campaign: Campaign) -> QuerySet[LabelImport]:
    return LabelImport.objects.filter(event__campaign=campaign).order_by("-pk")


def under_review(campaign: Campaign) -> set[int]:
    return set(campaign.items.filter(needs_review=True).values_list("pk", flat=True))


def remember_import(
    campaign: Campaign, actor: User | None, file: str, stored: Stored, marked: set[int]
) -> None:
    """What it repeats of another table stays until both are undone."""
    event = log_event(campaign, actor, "labels_imported", file=file, labels=len(stored.new))
    labels = stored.new | (stored.repeated & _standing_labels(imports_of(campaign)))
    LabelImport.objects.create(event=event, labels=sorted(labels), marked=sorted(marked))


def request_undoing(manager: Membership, import_id: int, *, back: str) -> Job:
    """A long table takes a while, so pages leave it to a worker."""
    _require_may_undo(manager, _labels_to_undo(manager.campaign, import_id))
    parameters = {"import": import_id, "member": manager.pk, "back": back}
    return enqueue("undo_import", parameters, requested_by=manager.user, campaign=manager.campaign)


def run_undoing(job: Job) -> dict[str, Any]:
    manager = Membership.objects.get(pk=job.parameters["member"])
    return {"labels": undo_import(manager, job.parameters["import"])}


@transaction.atomic
def undo_import(manager: Membership, import_id: int) -> int:
    """Return how many labels no longer count. They stay stored, marked as undone."""
    campaign = halt_work(manager.campaign_id)
    record = find(imports_of(campaign).select_related("event"), pk=import_id)
    if record.undone:
        return 0
    labels = _labels_to_undo(campaign, import_id)
    _require_may_undo(lock_member(manager), labels)
    new_rules = campaign.events.filter(action="rules_changed", pk__gt=record.event_id).exists()
    marked = {pk for ids in imports_of(campaign).values_list("marked", flat=True) for pk in ids}
    for item_ids in batched(sorted(set(labels.values())), _BATCH_ITEMS):
        with undropped(campaign, item_ids):
            _unmark(campaign, marked.intersection(item_ids), labels)
            unseat_imported(campaign, item_ids, labels)
        if new_rules:
            apply_rules(campaign, campaign.items.filter(pk__in=item_ids))
    imports_of(campaign).filter(pk=import_id).update(undone=True)
    # Classifiers may have learned from its gold.
    Preparation.objects.filter(campaign=campaign).update(stale=True)
    file = record.event.details["file"]
    log_event(campaign, manager.user, "import_undone", file=file, labels=len(labels))
    return len(labels)


def _standing_labels(imports: QuerySet[LabelImport]) -> set[int]:
    return {
        pk for ids in imports.filter(undone=False).values_list("labels", flat=True) for pk in ids
    }


def _labels_to_undo(campaign: Campaign, import_id: int) -> dict[int, int]:
    """By id, each one's item."""
    imports = imports_of(campaign)
    own = set(find(imports, pk=import_id).labels) - _standing_labels(imports.exclude(pk=import_id))
    rows = (Label.objects.filter(pk__in=ids).values_list("pk", "item") for ids in batched(own))
    return {pk: item_id for some in rows for pk, item_id in some}


def _require_may_undo(manager: Membership, labels: dict[int, int]) -> None:
    require_role(manager, Role.MANAGER)
    for item_ids in batched(set(labels.values())):
        require_may_move_answers(manager, manager.campaign.lemmas.filter(items__in=item_ids))


def _unmark(campaign: Campaign, item_ids: set[int], undone: Collection[int]) -> None:
    """Take off the marks for review that imports made, unless something else has called for one."""
    items = campaign.items.filter(pk__in=item_ids, needs_review=True).annotate(taken=decided_at())
    referrals = campaign.events.filter(action="gold_referred", created_at__gt=OuterRef("taken"))
    referred = referrals.alias(name=KT("details__lemma")).filter(name=OuterRef("lemma__name"))
    taken = dict(items.filter(~Exists(referred)).values_list("pk", "taken"))
    labels = Label.objects.filter(item__in=taken, carried_from=None)
    since = [label for label in labels if label.created_at > taken[label.item_id]]
    clear_review({x.item_id for x in since} - {x.item_id for x in since if x.pk not in undone})
