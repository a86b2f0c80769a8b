"""Bringing slots in line with what their labels mean today."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from django.db.models import Exists, OuterRef

from annotation.models import Assignment, Label, WithdrawnLabel
from annotation.rules import votes
from annotation.rules.carrying.scope import Scope
from annotation.rules.slots import VACANT, let_answer, offer_again
from core.bulk import batched
from senses.models import Sense


@dataclass
class SlotPlan:
    """The slots in the scope, changed in memory; `write` stores the difference."""

    scope: Scope
    carried: list[Assignment] = field(default_factory=list)
    returned: list[Assignment] = field(default_factory=list)
    restored: list[Assignment] = field(default_factory=list)

    def __post_init__(self) -> None:
        labels = Label.objects.filter(item__in=self.scope.items)
        here = Sense.objects.of(self.scope.inventory_id).filter(pk=OuterRef("sense"))
        labels = labels.annotate(is_here=Exists(here)).order_by("pk")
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
        votes.store(slots)
        moved = (*self.restored, *self.returned)
        let_answer({slot.pk: slot.annotator_id for slot in moved if slot.annotator_id})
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
        slot = votes.slot_of(label.annotator_id, self.slots[label.item_id])
        if withdrawn.label_id and not self._is_superseded(label):
            slot = self._put_back(label, slot, unblinded=withdrawn.unblinded)
        if slot and not slot.blind_label_id and (slot.label_id or slot.unblinded):
            slot.blind_label_id = withdrawn.blind_label_id
            self.changed[slot.pk] = slot

    def _put_back(
        self, label: Label, own: Assignment | None, *, unblinded: bool
    ) -> Assignment | None:
        """Into its author's slot, a free one, or one that someone merely holds."""
        slots = self.slots[label.item_id]
        slot = own or votes.spare_slot(slots)
        if slot and not slot.label_id:
            self.changed |= {s.pk: s for s in votes.seat(slot, slots, label.annotator_id)}
            slot.label_id, slot.unblinded = label.pk, slot.unblinded or unblinded
            self.restored.append(slot)
        return slot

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
        # Someone who has had the item sent back cannot give another blind answer.
        if not slot.unblinded:
            withdrawn.blind_label_id, slot.blind_label_id = slot.blind_label_id, None
        if slot.annotator_id not in self.scope.able(slot.item_id):
            vars(slot).update(VACANT)
        self._withdrawn.append(withdrawn)
        self.returned.append(slot)
        self.changed[slot.pk] = slot

    def _is_stale(self, slot: Assignment) -> bool:
        return self._is_outdated(slot.label_id) or self._is_outdated(slot.blind_label_id)

    def _is_outdated(self, label_id: int | None) -> bool:
        if label_id is None:
            return False
        label = self._labels[label_id]
        elsewhere = label.sense_id is not None and not label.is_here
        return elsewhere or label.answer != self.meaning(label_id)

    def _append_labels(self, slots: Collection[Assignment]) -> None:
        # The blind one comes first: a person's newest row must be their current answer.
        originals = {
            self._original(label_id).pk: None
            for slot in slots
            for label_id in (slot.blind_label_id, slot.label_id)
            if label_id
        }
        copies = {pk: self._copy(self._labels[pk]) for pk in originals}
        Label.objects.bulk_create(copies.values())
        for slot in slots:
            if slot.label_id:
                slot.label_id = copies[self._original(slot.label_id).pk].pk
            if slot.blind_label_id:
                slot.blind_label_id = copies[self._original(slot.blind_label_id).pk].pk

    def _copy(self, label: Label) -> Label:
        key = self.meaning(label.pk)
        assert key
        return Label(
            item_id=label.item_id,
            annotator_id=label.annotator_id,
            answer=key,
            sense_id=self.scope.sense_id(label.item_id, key),
            origin=Label.Origin.REVISION,
            carried_from_id=label.pk,
            unsure=label.unsure,
            comment=label.comment,
            proposed_gloss=label.proposed_gloss,
            milliseconds=label.milliseconds,
            shown=self.scope.lineage(label.item_id).of_suggestion(label),
            quiet=label.quiet,
        )
