"""What to call an answer in a table or a chart."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from annotation.answers import MISSING_SENSE, OTHER_POS, expression_in
from annotation.models import Campaign, SenseGroup
from annotation.models.campaigns import tagset_name
from annotation.revisions.groups import groups_by_word
from core.lemmas import EVERY_LEMMA, Word
from senses.models import Sense

_TITLE_CHARACTERS = 48
_AFTER_OWN = 1_000_000


class SenseName(NamedTuple):
    """`place` sorts answers into the dictionary's order."""

    number: str
    gloss: str
    place: int

    @property
    def is_word(self) -> bool:
        """Whether it has a name for a number, as a tagset's labels do."""
        return self.number[:2].isalpha() and self.number not in (OTHER_POS, MISSING_SENSE)

    @property
    def titled(self) -> str:
        """The number and the start of the gloss, to fit in a cell."""
        title = f"{self.number}. {self.gloss}"
        return Truncator(title).chars(_TITLE_CHARACTERS) if self.gloss else self.number


def sense_names(
    campaign: Campaign, lemmas: Collection[str], *, coarse: bool
) -> dict[str, dict[str, SenseName]]:
    """Name the answers of these lemmas or tagsets, by name and key: lemmas may share keys."""
    chosen = campaign.lemmas.filter(name__in=lemmas).values_list("name", "lemma", "pos")
    words = {name: campaign.listed_as(lemma, pos) for name, lemma, pos in chosen}
    words |= {tagset_name(pos): Word(EVERY_LEMMA, pos) for pos in campaign.tagsets}
    offered = Sense.objects.offered(campaign.inventory_id)
    senses = offered.by_word((word.lemma for word in words.values()), "key", "number", "gloss")
    groups = groups_by_word(campaign) if coarse else {}
    return {name: named_senses(senses[word], groups.get(word, ())) for name, word in words.items()}


def expression_names(campaign: Campaign, answers: Iterable[str]) -> dict[str, SenseName]:
    """Name those of the answers that are about an expression. They come after a lemma's own."""
    readings = {answer: said for answer in answers if (said := expression_in(answer))}
    if not readings:
        return {}
    offered = Sense.objects.offered(campaign.inventory_id)
    senses = offered.by_word((said.lemma for said in readings.values()), "key", "number", "gloss")
    names = {}
    for answer, said in readings.items():
        own = named_senses(senses[said.word], ())
        number, gloss, place = own.get(said.key, SenseName(said.key, "", 0))
        names[answer] = SenseName(f"{said.lemma} {number}", gloss, _AFTER_OWN + place)
    return names


def named_senses(
    senses: Iterable[Sequence[str]], groups: Iterable[SenseGroup]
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
