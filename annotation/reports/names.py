"""What to call an answer in a table or a chart."""

from collections.abc import Collection
from typing import NamedTuple

from django.utils.translation import gettext as _

from annotation.answers import MISSING_SENSE, OTHER_POS
from annotation.models import Campaign, SenseGroup
from senses.models import Sense


class SenseName(NamedTuple):
    """`place` sorts answers into the dictionary's order."""

    number: str
    gloss: str
    place: int


def sense_names(
    campaign: Campaign, lemmas: Collection[str], *, coarse: bool
) -> dict[str, SenseName]:
    """Name, by key, the answers that these lemmas can take."""
    chosen = campaign.lemmas.filter(name__in=lemmas)
    senses = Sense.objects.offered(campaign.inventory_id)
    senses = senses.filter(entry__lemma__in=chosen.values("lemma"))
    groups = SenseGroup.objects.filter(lemma__in=chosen) if coarse else []
    group_of = {key: group for group in groups for key in group.senses}
    names: dict[str, SenseName] = {}
    taken: dict[tuple[str, str, str], int] = {}
    columns = "key", "number", "gloss", "entry__lemma", "entry__pos"
    for key, number, gloss, lemma, pos in senses.values_list(*columns):
        # Each entry of a lemma numbers its senses from 1.
        repeats = taken[lemma, pos, number] = taken.get((lemma, pos, number), -1) + 1
        name = SenseName(number + "′" * repeats, gloss, len(names))
        if group := group_of.get(key):
            earlier = names.get(group.key)
            numbers = f"{earlier.number}+{name.number}" if earlier else name.number
            names[group.key] = SenseName(numbers, group.gloss, (earlier or name).place)
        else:
            names[key] = name
    return names | {
        OTHER_POS: SenseName(OTHER_POS, _("Another part of speech"), len(names)),
        MISSING_SENSE: SenseName(
            MISSING_SENSE, _("A sense that the inventory lacks"), len(names) + 1
        ),
    }
