"""Bringing slots in line with what their labels mean today."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from django.db.models import F

from annotation.models import Assignment, Claim, Label, WithdrawnLabel
from annotation.rules.carrying.scope import Scope
from annotation.rules.slots import offer_again
from core.bulk import batched


@dataclass
class SlotPlan:
    """The slots in the scope, changed in memory; `write` stores the difference."""

    scope: Scope
    carried: list[Assignment] = field(default_factory=list)
    returned: list[Assignment] = field(default_factory=list)
    restored: list[Assignment] = field(default_factory=list)

    def __post_init__(self) -> None:
        labels = Label.objects.filter(item__in=self.scope.items)
        labels = labels.annotate(inventory_id=F("sense__inventory")).order_by("pk")
        self._labels = {label.pk: label for label in labels}
        self._given: dict[tuple[int, int], list[Label]] = defaultdict(list)
        self._meanings: dict[int, str | None] = {}
        for label in self._labels.values():
            if not label.carried_from_id:
                self._given[label.item_id, label.annotator_id].append(label)
                self._meanings[label.pk] = self.scope.lineage(label.item_id).of_label(label)
        self.slots: dict[int, list[Assignment]] = defaultdict(list)
        for slot in Assignment.objects.filter(item__in=self.scope.items).order_by("position"):
            self.slots[slot.item_id].append(slot)
        self.changed: dict[int, Assignment] = {}
        self._withdrawn: list[WithdrawnLabel] = []
        self._settled: list[int] = []
        for withdrawn in WithdrawnLabel.objects.filter(item__in=self.scope.items).order_by("-pk"):
            self._restore(withdrawn)
        self._restored_ids = {slot.pk for slot in self.restored}
        for slots in self.slots.values():
            for slot in slots:
                self._follow(slot)

    def meaning(self, label_id: int | None) -> str | None:
        return self._meanings[self._original(label_id).pk] if label_id else None

    def write(self) -> None:
        slots = list(self.changed.values())
        self._append_labels([s for s in slots if s.pk in self._restored_ids or self._is_stale(s)])
        Assignment.objects.bulk_create(
            slots,
            update_conflicts=True,
            unique_fields=["id"],
            update_fields=["annotator", "label", "blind_label", "unblinded"],
        )
        # An imported label came with no claim, and answering needs one.
        held = {s.pk: s.annotator_id for s in (*self.restored, *self.returned) if s.annotator_id}
        Claim.objects.bulk_create(
            (Claim(assignment_id=pk, annotator_id=holder) for pk, holder in held.items()),
            update_conflicts=True,
            unique_fields=["assignment", "annotator"],
            update_fields=["skipped"],
        )
        for ids in batched(self._settled):
            WithdrawnLabel.objects.filter(pk__in=ids).delete()
        WithdrawnLabel.objects.bulk_create(self._withdrawn)
        if freed := [slot.rank for slot in self.returned if slot.annotator_id is None]:
            offer_again(self.scope.campaign.pk, min(freed))

    def _original(self, label_id: int) -> Label:
        return self._labels[self._labels[label_id].carried_from_id or label_id]

    def _restore(self, withdrawn: WithdrawnLabel) -> None:
        """Give a label its slot back if its sense is back, unless its author has answered anew."""
        cause = withdrawn.label_id or withdrawn.blind_label_id
        if not cause or not self.meaning(cause):
            return
        self._settled.append(withdrawn.pk)
        label = self._original(cause)
        slots = self.slots[label.item_id]
        slot = next((slot for slot in slots if slot.annotator_id == label.annotator_id), None)
        if withdrawn.label_id and not (slot and slot.label_id) and not self._is_superseded(label):
            vacant = [s for s in slots if not s.label_id and not s.unblinded]
            slot = slot or min(vacant, key=lambda s: s.annotator_id is not None, default=None)
            if slot:
                slot.annotator_id, slot.label_id = label.annotator_id, label.pk
                slot.unblinded |= withdrawn.unblinded
                self.restored.append(slot)
                self.changed[slot.pk] = slot
        if slot and not slot.blind_label_id and (slot.label_id or slot.unblinded):
            slot.blind_label_id = withdrawn.blind_label_id
            self.changed[slot.pk] = slot

    def _is_superseded(self, label: Label) -> bool:
        return any(
            other.sequence is None or label.sequence is None or other.sequence > label.sequence
            for other in self._given[label.item_id, label.annotator_id]
            if other.pk > label.pk
        )

    def _follow(self, slot: Assignment) -> None:
        if slot.label_id and not self.meaning(slot.label_id):
            self._return(slot)
        if slot.blind_label_id and not self.meaning(slot.blind_label_id):
            self._withdrawn.append(
                WithdrawnLabel(item_id=slot.item_id, blind_label_id=slot.blind_label_id)
            )
            slot.blind_label_id = None
            self.changed[slot.pk] = slot
        if self._is_stale(slot):
            self.changed[slot.pk] = slot
            if self._is_outdated(slot.label_id) and slot.pk not in self._restored_ids:
                self.carried.append(slot)

    def _return(self, slot: Assignment) -> None:
        """Ask the same person again if they may still label, and anyone else if not."""
        withdrawn = WithdrawnLabel(
            item_id=slot.item_id, label_id=slot.label_id, unblinded=slot.unblinded
        )
        slot.label_id = None
        if slot.annotator_id not in self.scope.able(slot.item_id):
            slot.annotator_id, slot.unblinded = None, False
        # Someone who has seen a colleague's answer cannot give another blind one.
        if not slot.unblinded:
            withdrawn.blind_label_id, slot.blind_label_id = slot.blind_label_id, None
        self._withdrawn.append(withdrawn)
        self.returned.append(slot)
        self.changed[slot.pk] = slot

    def _is_stale(self, slot: Assignment) -> bool:
        return self._is_outdated(slot.label_id) or self._is_outdated(slot.blind_label_id)

    def _is_outdated(self, label_id: int | None) -> bool:
        if label_id is None:
            return False
        label = self._labels[label_id]
        elsewhere = label.inventory_id not in (None, self.scope.inventory_id)
        return elsewhere or label.answer != self.meaning(label_id)

    def _append_labels(self, slots: Collection[Assignment]) -> None:
        sense_ids = self.scope.sense_ids()
        # The blind one comes first: a person's newest row must be their current answer.
        originals = {
            self._original(label_id).pk: None
            for slot in slots
            for label_id in (slot.blind_label_id, slot.label_id)
            if label_id
        }
        copies = {pk: self._copy(self._labels[pk], sense_ids) for pk in originals}
        Label.objects.bulk_create(copies.values())
        for slot in slots:
            if slot.label_id:
                slot.label_id = copies[self._original(slot.label_id).pk].pk
            if slot.blind_label_id:
                slot.blind_label_id = copies[self._original(slot.blind_label_id).pk].pk

    def _copy(self, label: Label, sense_ids: dict[str, int]) -> Label:
        key = self.meaning(label.pk)
        assert key
        return Label(
            item_id=label.item_id,
            annotator_id=label.annotator_id,
            answer=key,
            sense_id=sense_ids.get(key),
            origin=Label.Origin.REVISION,
            carried_from_id=label.pk,
            unsure=label.unsure,
            comment=label.comment,
            proposed_gloss=label.proposed_gloss,
            milliseconds=label.milliseconds,
            shown=self.scope.lineage(label.item_id).of_suggestion(label),
        )
