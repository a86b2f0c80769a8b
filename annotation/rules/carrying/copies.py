"""Following a campaign into its own copy of an inventory."""

from django.db.models import Q

from annotation.models import Campaign, Decision, Label
from core.bulk import batched
from core.lemmas import Word
from senses.models import Inventory, Sense

_NAME = "entry__lemma", "entry__pos", "key"


def point_at_copy(
    campaign: Campaign, former: Inventory, revised: Word, item_ids: list[int] | None = None
) -> None:
    """Have answers refer to the twins that their senses now have in the campaign's inventory.

    This is the one write to a stored label or decision. What was answered stays as it is.
    """
    concerned = Q(item__campaign=campaign) if item_ids is None else Q(item__in=item_ids)
    own = Sense.objects.filter(entry__inventory=campaign.inventory_id)
    if former.pk == campaign.inventory_id:
        own = own.filter(entry__lemma=revised.lemma, entry__pos=revised.pos)
    else:
        decisions = Decision.objects.filter(concerned, inventory=former)
        decisions.update(inventory=campaign.inventory_id)
    twins = {row[1:]: row[0] for row in own.values_list("pk", *_NAME)}
    sources = {former.pk, former.base_id} - {campaign.inventory_id}
    for lemmas in batched({name[0] for name in twins}):
        originals = Sense.objects.filter(entry__inventory__in=sources, entry__lemma__in=lemmas)
        for pk, *name in originals.values_list("pk", *_NAME):
            if twin := twins.get(tuple(name)):
                Label.objects.filter(concerned, sense=pk).update(sense=twin)
