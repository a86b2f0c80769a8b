"""The slots that figures are about."""

from django.db.models import QuerySet

from annotation.models import Assignment, CampaignLemma, Item


def measured_slots(lemmas: QuerySet[CampaignLemma]) -> QuerySet[Assignment]:
    """The lemmas' slots, less those of training items, hidden checks and dropped items."""
    slots = Assignment.objects.filter(item__lemma__in=lemmas, item__purpose=Item.Purpose.REGULAR)
    return slots.kept()
