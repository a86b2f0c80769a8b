"""The transitions of slots that change the labels in them. Call them with the item locked."""

from collections.abc import Collection, Iterable, Sequence

from django.db import connection
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Subquery, TextChoices, Value, When

from annotation.models import Assignment, Item, Label, Membership, WithdrawnLabel
from annotation.rules.locks import locked
from annotation.rules.policies import rights
from annotation.rules.slots import let_answer
from core.prepared import update

_STATE = "annotator_id", "label_id", "blind_label_id", "returned_label_id", "unblinded", "pinned"


class NotCounted(TextChoices):
    """Why an answer is kept, and is no vote."""

    TAKEN = "taken"
    REVISED = "revised"
    DROPPED = "dropped"
    SENT_BACK = "sent_back"
    RETRACTED = "retracted"


def slot_of(holder: int | None, slots: Iterable[Assignment]) -> Assignment | None:
    return next((slot for slot in slots if slot.annotator_id == holder), None)


def spare_slot(slots: Iterable[Assignment]) -> Assignment | None:
    """A free slot, or else one that someone merely holds. Their late answer is still kept."""
    spare = (slot for slot in slots if not slot.label_id and not slot.unblinded)
    return min(spare, key=lambda slot: slot.annotator_id is not None, default=None)


def cast_vote(slots: Sequence[Assignment], label: Label, *, first_stands: bool) -> None:
    """Put the label in its author's slot or a free one. With neither, it is no further vote."""
    author = label.annotator_id
    slot = slot_of(author, slots)
    if not slot and (slot := slot_of(None, slots)):
        let_answer({slot.pk: author})
    if slot:
        store(fill(slot, slots, author, label.pk, first_stands=first_stands))


def retract_vote(item: Item, slot: Assignment, *, first_stands: bool) -> None:
    """Empty a slot at its holder's wish. They keep it. Settle the item next."""
    slot.label_id = None
    if not slot.unblinded and not first_stands:
        slot.blind_label_id = None
    # Were it to expire, its coming back or not would tell whether an adjudicator had decided.
    slot.pinned = item.status != Item.Status.OPEN
    store([slot])


def fill(
    slot: Assignment,
    slots: Sequence[Assignment],
    author: int,
    label_id: int,
    *,
    first_stands: bool = False,
) -> list[Assignment]:
    """Put a label in one of an item's slots, in memory, and return those that changed."""
    changed = seat(slot, slots, author)
    slot.label_id = label_id
    if not slot.unblinded and not (first_stands and slot.blind_label_id):
        slot.blind_label_id = label_id
    return changed


def seat(slot: Assignment, slots: Sequence[Assignment], author: int) -> list[Assignment]:
    """Ready the slot for this person's label, in memory, and return the slots that changed.

    Agreement keeps the blind label of someone who gave up a slot that was sent back, until a
    newcomer's replaces it. If they come back themselves, to whichever slot, it is theirs again.
    """
    changed = [slot]
    if not slot.label_id and not slot.unblinded:
        own = next((other for other in slots if _left_by(other) == author), None)
        kept = own.blind_label_id if own else None
        if own and own is not slot:
            own.blind_label_id, own.returned_label_id = slot.blind_label_id, slot.returned_label_id
            changed.append(own)
        slot.blind_label_id, slot.unblinded = kept, bool(own)
    slot.annotator_id, slot.returned_label_id, slot.pinned = author, None, False
    return changed


def _left_by(slot: Assignment) -> int | None:
    if slot.label_id or slot.unblinded:
        return None
    label = slot.blind_label or slot.returned_label
    return label.annotator_id if label else None


def store(slots: Collection[Assignment]) -> None:
    """Write slots that were changed in memory."""
    if len(slots) == 1:
        (slot,) = slots
        update(Assignment, [slot.pk], **{name: getattr(slot, name) for name in _STATE})
        return
    # `bulk_update` builds a CASE over the whole batch, which is many times slower.
    columns = ", ".join(f"{name} = %s" for name in _STATE)
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE annotation_assignment SET {columns} WHERE id = %s",
            [[getattr(slot, name) for name in (*_STATE, "pk")] for slot in slots],
        )


def send_back(item: Item) -> list[int]:
    """Ask again those who may still revise, and return the ids of the labels that they gave.

    Agreement keeps the ones that they gave blind.
    """
    able = rights().filter(unit=item.unit_id).values("user")
    slots = list(locked(item.assignments.filter(label__isnull=False, annotator__in=able)))
    for slot in slots:
        slot.returned_label_id, slot.label_id, slot.unblinded = slot.label_id, None, True
    store(slots)
    let_answer({slot.pk: slot.annotator_id for slot in slots if slot.annotator_id})
    return [slot.returned_label_id for slot in slots if slot.returned_label_id]


def call_off(item: Item, labels: Collection[Label]) -> None:
    """Put back the sent-back labels that nobody has retracted, replaced or is replacing."""
    slots = list(locked(item.assignments.order_by("position")))
    retractions = item.labels.filter(origin=Label.Origin.RETRACTED)
    for label in labels:
        if retractions.filter(annotator=label.annotator_id, pk__gt=label.pk).exists():
            continue
        home = next((slot for slot in slots if slot.returned_label_id == label.pk), None)
        slot = slot_of(label.annotator_id, slots) or home
        if home and slot and not slot.label_id and slot.annotator_id in (None, label.annotator_id):
            store(seat(slot, slots, label.annotator_id))
            slot.label_id, slot.unblinded = label.pk, True
            store([slot])


def uncounted_items(member: Membership) -> QuerySet:
    """The items on which the person's last answer is no vote, each with `why`, a `NotCounted`."""
    user, item = member.user_id, OuterRef("pk")
    slots = Assignment.objects.filter(item=item)
    newest = Label.objects.filter(item=item, annotator=user).order_by("-pk").values("pk")[:1]
    withdrawn = WithdrawnLabel.objects.filter(item=item, label=OuterRef("newest"))
    claimed = member.user.claims.values("assignment__item")
    items = Item.objects.filter(campaign=member.campaign_id, pk__in=claimed)
    dropped = Q(status=Item.Status.DROPPED)
    retracted = Label.objects.filter(pk=OuterRef("newest"), origin=Label.Origin.RETRACTED)
    why = Case(
        When(Exists(retracted), then=Value(NotCounted.RETRACTED)),
        When(dropped, then=Value(NotCounted.DROPPED)),
        When(Exists(slots.filter(returned_label__annotator=user)), Value(NotCounted.SENT_BACK)),
        When(Exists(withdrawn), then=Value(NotCounted.REVISED)),
        default=Value(NotCounted.TAKEN),
    )
    return (
        items.filter(dropped | ~Exists(slots.filter(annotator=user, label__isnull=False)))
        .annotate(newest=Subquery(newest), why=why)
        .filter(newest__isnull=False)
    )
