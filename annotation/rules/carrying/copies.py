"""Following a campaign into its own copy of an inventory."""

from django.db.models import Exists, OuterRef, Subquery

from annotation.models import Campaign, Decision, Label
from senses.models import Inventory, Sense


def point_at_copy(campaign: Campaign, copy: Inventory) -> None:
    """Have answers refer to the twins of their senses, which will be reworded.

    This is the one write to a stored label or decision. What was answered stays as it is.
    """
    same_word = Sense.objects.filter(
        pk=OuterRef(OuterRef("sense")),
        entry__lemma=OuterRef("entry__lemma"),
        entry__pos=OuterRef("entry__pos"),
    )
    # Not the label's answer, which may also hold an extent.
    key = Sense.objects.filter(pk=OuterRef(OuterRef("sense"))).values("key")
    twin = Sense.objects.filter(Exists(same_word), inventory=copy, key=Subquery(key)).values("pk")
    labels = Label.objects.filter(item__campaign=campaign, sense__inventory=campaign.inventory_id)
    labels.update(sense=Subquery(twin))
    decisions = Decision.objects.filter(item__campaign=campaign, inventory=campaign.inventory_id)
    decisions.update(inventory=copy)
