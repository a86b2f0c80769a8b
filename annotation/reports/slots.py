"""The slots that figures are about."""

from django.db.models import OuterRef, Subquery, Sum

from annotation.models import Assignment, Item, Label
from annotation.models.items import AssignmentQuerySet
from annotation.models.selections import Selection, among


def measured_slots(selection: Selection) -> AssignmentQuerySet:
    """Their slots, less those of training items, hidden checks and dropped items."""
    slots = Assignment.objects.filter(
        among(selection, "item__"), item__purpose=Item.Purpose.REGULAR
    )
    return slots.kept()


def time_spent() -> Subquery:
    """For a slot that has a blind label, its author's milliseconds on the item, in all.

    A label has the time since the one before it. One that a revision carried over repeats it.
    """
    given = Label.objects.filter(
        item=OuterRef("item"), annotator=OuterRef("blind_label__annotator"), carried_from=None
    )
    return Subquery(given.values("item").annotate(total=Sum("milliseconds")).values("total"))
