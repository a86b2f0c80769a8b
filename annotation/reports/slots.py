"""The slots that figures are about."""

from django.db.models import OuterRef, QuerySet, Subquery, Sum

from annotation.models import Assignment, CampaignLemma, Item, Label
from annotation.models.items import AssignmentQuerySet


def measured_slots(lemmas: QuerySet[CampaignLemma]) -> AssignmentQuerySet:
    """The lemmas' slots, less those of training items, hidden checks and dropped items."""
    slots = Assignment.objects.filter(item__lemma__in=lemmas, item__purpose=Item.Purpose.REGULAR)
    return slots.kept()


def time_spent() -> Subquery:
    """For a slot that has a blind label, its author's milliseconds on the item, in all.

    A label has the time since the one before it. One that a revision carried over repeats it.
    """
    given = Label.objects.filter(
        item=OuterRef("item"), annotator=OuterRef("blind_label__annotator"), carried_from=None
    )
    return Subquery(given.values("item").annotate(total=Sum("milliseconds")).values("total"))
