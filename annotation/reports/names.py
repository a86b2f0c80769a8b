"""What to call an answer in a table or a chart."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from annotation.answers import MISSING_SENSE, OTHER_POS
from annotation.models import Campaign, SenseGroup
from senses.models import Sense

_TITLE_CHARACTERS = 48


class SenseName(NamedTuple):
    """`place` sorts answers into the dictionary's order."""

    number: str
    gloss: str
    place: int

    @property
    def titled(self) -> str:
        """The number and the start of the gloss, to fit in a cell."""
        title = f"{self.number}. {self.gloss}"
        return Truncator(title).chars(_TITLE_CHARACTERS) if self.gloss else self.number


def sense_names(
    campaign: Campaign, lemmas: Collection[str], *, coarse: bool
) -> dict[str, dict[str, SenseName]]:
    """Name the answers that these lemmas can take, by lemma and key: lemmas may share keys."""
    chosen = campaign.lemmas.filter(name__in=lemmas)
    offered = Sense.objects.offered(campaign.inventory_id)
    rows = offered.filter(entry__lemma__in=chosen.values("lemma")).values_list(
        "entry__lemma", "entry__pos", "key", "number", "gloss"
    )
    senses, groups = defaultdict(list), defaultdict(list)
    for lemma, pos, key, number, gloss in rows:
        senses[lemma, pos].append((key, number, gloss))
    for group in SenseGroup.objects.filter(lemma__in=chosen) if coarse else ():
        groups[group.lemma_id].append(group)
    return {one.name: named_senses(senses[one.lemma, one.pos], groups[one.pk]) for one in chosen}


def named_senses(
    senses: Iterable[tuple[str, str, str]], groups: Iterable[SenseGroup]
) -> dict[str, SenseName]:
    group_of = {key: group for group in groups for key in group.senses}
    names: dict[str, SenseName] = {}
    taken: dict[str, int] = {}
    for key, number, gloss in senses:
        # Each entry of a lemma numbers its senses from 1.
        repeats = taken[number] = taken.get(number, -1) + 1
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
