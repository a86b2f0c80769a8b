"""Taking imported labels out of their slots again. The campaign is halted."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Coalesce

from annotation.models import (
    Assignment,
    Campaign,
    Claim,
    Item,
    Label,
    Ruling,
    WithdrawnLabel,
)
from annotation.rules import votes
from annotation.rules.automatic import follow_senses
from annotation.rules.carrying.scope import Scope
from annotation.rules.carrying.slots import SlotPlan
from annotation.rules.items import mark_for_review, settle_items
from annotation.rules.slots import VACANT, let_answer, resize


def unseat_imported(campaign: Campaign, item_ids: list[int], label_ids: Collection[int]) -> None:
    """Undo these labels, and their copies, on a batch of items at most.

    Each slot gets what it would hold without them: an earlier label, a later one, or none.
    """
    items = campaign.items.filter(pk__in=item_ids)
    labels = list(Label.objects.filter(item__in=item_ids).select_related("carried_from"))
    undone = {label.pk for label in labels if _original(label).pk in label_ids}
    Label.objects.filter(pk__in=undone).update(undone=True)
    withdrawn = WithdrawnLabel.objects.filter(item__in=item_ids)
    withdrawn.filter(label__undone=True).delete()
    withdrawn.filter(blind_label__undone=True).update(blind_label=None)
    before = _answers(item_ids)
    _reseat(campaign, list(items), labels, undone)
    if revisions := list(campaign.revisions.defer("before", "after")):
        SlotPlan(Scope(campaign, items, revisions, campaign.inventory_id)).write()
    settle_items(list(items), changed=False)
    follow_senses(campaign, items)
    after = _answers(item_ids)
    changed = [label for label in labels if before[label.item_id] != after[label.item_id]]
    _review_later_decisions([label for label in changed if label.pk in label_ids])


def _review_later_decisions(undone: list[Label]) -> None:
    """A decision taken since the import stands, but it rested on labels that are gone."""
    ruled = Item.objects.filter(
        pk__in={label.item_id for label in undone}, decision__adjudicator__isnull=False
    )
    taken = dict(ruled.values_list("pk", decided_at()))
    mark_for_review(
        {x.item_id for x in undone if taken.get(x.item_id, x.created_at) > x.created_at}
    )


def decided_at() -> Coalesce:
    """For a query on items: when its decision was taken, before any revision carried it over."""
    return Coalesce("decision__carried_from__created_at", "decision__created_at")


def _reseat(campaign: Campaign, items: list[Item], labels: list[Label], undone: set[int]) -> None:
    ids = [item.pk for item in items]
    by_item, slots = defaultdict(list), defaultdict(list)
    for label in sorted(labels, key=lambda label: label.pk):
        by_item[label.item_id].append(label)
    for slot in Assignment.objects.filter(item__in=ids).order_by("position"):
        slots[slot.item_id].append(slot)
    asked_again = _asked_again(ids)
    wanted = {}
    for item in items:
        said = _Said(by_item[item.pk], undone)
        first_stands = item.suggestion_mode(campaign) == Campaign.Suggestions.AFTER
        for slot in slots[item.pk]:
            _take_out(slot, said, first_stands=first_stands)
        _seat_latecomers(
            slots[item.pk], said.standing(asked_again), said, first_stands=first_stands
        )
        wanted[item.pk] = _slots_wanted(item, slots[item.pk], said)
    every = [slot for own in slots.values() for slot in own]
    # Someone may move from one slot to another, and no two may have the same holder meanwhile.
    Assignment.objects.filter(item__in=ids).update(label=None, **VACANT)
    votes.store(every)
    let_answer({s.pk: s.annotator_id for s in every if s.annotator_id and s.label_id})
    _forget_claims(campaign, ids)
    resize(campaign.pk, wanted, Assignment.objects.filter(blind_label=None, returned_label=None))
    still = Label.objects.filter(item=OuterRef("pk"), origin=Label.Origin.IMPORTED)
    Item.objects.filter(~Exists(still), pk__in=ids).update(slots_before_import=None)


class _Said:
    """An item's labels, oldest first: whose are undone, and what each person has left."""

    def __init__(self, labels: Iterable[Label], undone: set[int]) -> None:
        self.undone = undone
        self.left: dict[int, list[Label]] = defaultdict(list)
        self.authors: dict[int, int] = {}
        for label in labels:
            self.authors[label.pk] = label.annotator_id
            if label.pk not in undone:
                self.left[label.annotator_id].append(label)

    def imported(self, author: int) -> int | None:
        """The person's last label from another import."""
        own = (label for label in reversed(self.left[author]) if _is_imported(label))
        return next((label.pk for label in own), None)

    def newest(self, author: int) -> Label | None:
        given = [label for label in self.left[author] if not label.carried_from_id]
        # A label that arrived after one with a higher sequence number does not replace it.
        return max(given, key=lambda label: (label.sequence or 0, label.pk), default=None)

    def blind(self, author: int, current: int | None, *, first_stands: bool) -> int | None:
        typed = (label.pk for label in self.left[author] if not _is_imported(label))
        return (self.imported(author) or next(typed, None)) if first_stands else current

    def standing(self, asked_again: set[int]) -> list[Label]:
        """Each person's last answer, unless it was taken back, sent back or revised away."""
        newest = filter(None, map(self.newest, list(self.left)))
        return [x for x in newest if x.origin != Label.Origin.RETRACTED and x.pk not in asked_again]


def _take_out(slot: Assignment, said: _Said, *, first_stands: bool) -> None:
    if slot.returned_label_id in said.undone:
        slot.returned_label_id = said.imported(said.authors[slot.returned_label_id or 0])
    if slot.label_id in said.undone:
        slot.label_id = said.imported(said.authors[slot.label_id or 0])
    if slot.blind_label_id in said.undone:
        author = said.authors[slot.blind_label_id or 0]
        if slot.unblinded or slot.annotator_id != author:
            slot.blind_label_id = said.imported(author)
        else:
            slot.blind_label_id = said.blind(author, slot.label_id, first_stands=first_stands)
    holder = slot.annotator_id
    # It was theirs by the import alone.
    if holder and holder in said.authors.values() and not said.left[holder]:
        vars(slot).update(VACANT)


def _seat_latecomers(
    slots: Sequence[Assignment], standing: list[Label], said: _Said, *, first_stands: bool
) -> None:
    """Count the answers that found their slot taken by the import."""
    for label in standing:
        author = label.annotator_id
        if not votes.slot_of(author, slots) and (free := votes.slot_of(None, slots)):
            votes.fill(free, slots, author, label.pk)
            if not free.unblinded:
                free.blind_label_id = said.blind(author, label.pk, first_stands=first_stands)


def _slots_wanted(item: Item, slots: Sequence[Assignment], said: _Said) -> int:
    # As at an import: work that was done twice elsewhere is not asked for a third time.
    if any(map(said.imported, list(said.left))) and sum(bool(s.label_id) for s in slots) >= 2:
        return 0
    return len(slots) if item.slots_before_import is None else item.slots_before_import


def _asked_again(item_ids: list[int]) -> set[int]:
    sent = Ruling.returned_labels.through.objects.filter(label__item__in=item_ids)
    withdrawn = WithdrawnLabel.objects.filter(item__in=item_ids, label__isnull=False)
    columns = "label", "label__carried_from"
    return {pk for rows in (sent, withdrawn) for row in rows.values_list(*columns) for pk in row}


def _forget_claims(campaign: Campaign, item_ids: list[int]) -> None:
    """A member's stay, for an answer that may be on its way."""
    claims = Claim.objects.filter(assignment__item__in=item_ids)
    answered = Label.objects.filter(
        item=OuterRef("assignment__item"), annotator=OuterRef("annotator")
    )
    claims.exclude(Q(annotator__in=campaign.members.values("user")) | Exists(answered)).delete()


def _answers(item_ids: list[int]) -> dict[int, set[tuple[int, str]]]:
    answers = defaultdict(set)
    slots = Assignment.objects.filter(item__in=item_ids, label__isnull=False)
    for item_id, author, answer in slots.values_list("item", "annotator", "label__answer"):
        answers[item_id].add((author, answer))
    return answers


def _original(label: Label) -> Label:
    return label.carried_from or label


def _is_imported(label: Label) -> bool:
    return _original(label).origin == Label.Origin.IMPORTED
