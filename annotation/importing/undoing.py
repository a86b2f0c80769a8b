"""Remembering each import of a table of labels, and undoing one as a whole."""

from collections.abc import Collection
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.fields.json import KT

from annotation.campaigns.rules import apply_rules
from annotation.importing.slots import Stored
from annotation.jobs.queueing import enqueue
from annotation.jobs.running import progress_of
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
from annotation.rules.locks import lock_member
from annotation.rules.long_acts import Untold, at_once
from annotation.rules.policies import open_units, require_may_move_answers, require_role
from annotation.rules.unimporting import decided_at, unseat_imported
from core.bulk import batched
from core.lookups import find
from core.progress import Progress, ignore_progress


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
    _require_may_undo(manager, _Undoing(manager.campaign, import_id).item_ids())
    parameters = {"import": import_id, "member": manager.pk, "back": back}
    return enqueue("undo_import", parameters, requested_by=manager.user, campaign=manager.campaign)


def run_undoing(job: Job) -> dict[str, Any]:
    manager = Membership.objects.get(pk=job.parameters["member"])
    return {"labels": undo_import(manager, job.parameters["import"], progress_of(job))}


def undo_import(manager: Membership, import_id: int, progress: Progress = ignore_progress) -> int:
    """Return how many labels no longer count. They stay stored, marked as undone."""
    undoing = _Undoing(manager.campaign, import_id)
    with at_once(manager.campaign_id, undoing.item_ids, undoing.undo, progress) as (campaign, undo):
        record = find(imports_of(campaign).select_related("event"), pk=import_id)
        if record.undone:
            return 0
        _require_may_undo(lock_member(manager), undoing.item_ids())
        undo()
        imports_of(campaign).filter(pk=import_id).update(undone=True)
        # Classifiers may have learned from its gold.
        Preparation.objects.filter(campaign=campaign).update(stale=True)
        file, count = record.event.details["file"], len(undoing.labels)
        log_event(campaign, manager.user, "import_undone", file=file, labels=count)
    return count


class _Undoing:
    def __init__(self, campaign: Campaign, import_id: int) -> None:
        self._imports, self._id = imports_of(campaign), import_id
        self._read_with: list[tuple[int, bool]] | None = None
        # By id, each one's item.
        self.labels: dict[int, int] = {}
        self._marked: set[int] = set()

    def item_ids(self) -> set[int]:
        """Which labels are undone depends on the other imports, so it follows them."""
        if (imports := list(self._imports.values_list("pk", "undone"))) != self._read_with:
            own = set(find(self._imports, pk=self._id).labels)
            own -= _standing_labels(self._imports.exclude(pk=self._id))
            rows = (Label.objects.filter(pk__in=ids) for ids in batched(own))
            self.labels = dict(row for some in rows for row in some.values_list("pk", "item"))
            marks = self._imports.values_list("marked", flat=True)
            self._marked, self._read_with = {pk for ids in marks for pk in ids}, imports
        return set(self.labels.values())

    def undo(self, campaign: Campaign, item_ids: list[int]) -> Untold:
        with undropped(campaign, item_ids):
            _unmark(campaign, self._marked.intersection(item_ids), self.labels)
            unseat_imported(campaign, item_ids, self.labels)
        imported = self._imports.filter(pk=self._id).values("event")
        if campaign.events.filter(action="rules_changed", pk__gt=imported).exists():
            apply_rules(campaign, item_ids)
        return ()


def _standing_labels(imports: QuerySet[LabelImport]) -> set[int]:
    return {
        pk for ids in imports.filter(undone=False).values_list("labels", flat=True) for pk in ids
    }


def _require_may_undo(manager: Membership, item_ids: Collection[int]) -> None:
    require_role(manager, Role.MANAGER)
    for ids in batched(item_ids) if open_units(manager).exists() else ():
        require_may_move_answers(manager, manager.campaign.lemmas.filter(items__in=ids))


def _unmark(campaign: Campaign, item_ids: set[int], undone: Collection[int]) -> None:
    """Take off the marks for review that imports made, unless something else has called for one."""
    items = campaign.items.filter(pk__in=item_ids, needs_review=True).annotate(taken=decided_at())
    referrals = campaign.events.filter(action="gold_referred", created_at__gt=OuterRef("taken"))
    referred = referrals.alias(name=KT("details__lemma")).filter(name=OuterRef("lemma__name"))
    taken = dict(items.filter(~Exists(referred)).values_list("pk", "taken"))
    labels = Label.objects.filter(item__in=taken, carried_from=None)
    since = [label for label in labels if label.created_at > taken[label.item_id]]
    clear_review({x.item_id for x in since} - {x.item_id for x in since if x.pk not in undone})
