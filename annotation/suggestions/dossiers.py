"""Gathering the texts that a lemma's suggestions may learn from."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from django.db.models import F, OuterRef, QuerySet, Subquery

from annotation.answers import expression_in
from annotation.models import Assignment, Campaign, CampaignLemma, Item, Label
from annotation.models.items import ItemQuerySet
from core.lemmas import EVERY_LEMMA
from core.prepared import Prepared
from core.text import sentence_fingerprint
from senses.models import Inventory, Sense
from senses.wsd import Lemma, Marks, Target, Usage, Vectors, gloss_target
from senses.wsd.evidence import Opinions
from senses.wsd.frames import named_prepositions
from senses.wsd.recipes import REMEMBERED_LABELS
from senses.wsd.targets import description_targets, passage_targets

# With room for the copies of an item's sentence, which are set aside when it is ranked.
_MOST_LABELS = REMEMBERED_LABELS + 50
_MOST_EXAMPLES_A_SENSE = 20
MOST_OCCURRENCES = 50
SPAN = ("occurrence__sentence__text", "occurrence__start", "occurrence__end")
# Each claim goes through much the same sentences as the last.
_fingerprint = lru_cache(maxsize=4096)(sentence_fingerprint)


class Mention(NamedTuple):
    """A usage that has yet to get its vector."""

    target: Target
    sense: str = ""
    key: str = ""


@dataclass
class Dossier:
    """A `Lemma` that has yet to get its vectors. A sense's `descriptions` enrich its gloss."""

    name: str
    pos: str = ""
    by_frequency: bool = False
    shared: bool = False
    senses: list[str] = field(default_factory=list)
    sense_ids: list[int] = field(default_factory=list)
    glosses: dict[str, Target] = field(default_factory=dict)
    descriptions: dict[str, list[Target]] = field(default_factory=dict)
    marks: dict[str, Marks] = field(default_factory=dict)
    examples: list[Mention] = field(default_factory=list)
    labels: list[Mention] = field(default_factory=list)
    occurrences: list[Mention] = field(default_factory=list)
    opinions: Opinions = field(default_factory=dict)

    def add_senses(self, senses: Iterable[Sense]) -> None:
        # A tagset's glosses are the same texts for every lemma.
        heading = self.pos if self.shared else self.name
        for sense in senses:
            self.senses.append(sense.key)
            self.sense_ids.append(sense.pk)
            # Dictionaries have glosses that are a bare "…", and a dataset's only repeat its keys.
            if any(map(str.isalpha, sense.gloss)) and not sense.key.endswith(sense.gloss):
                self.glosses[sense.key] = gloss_target(heading, sense.gloss)
                self.descriptions[sense.key] = description_targets(
                    heading, sense.gloss, sense.tags, sense.synonyms, sense.hypernyms
                ) + passage_targets([one["text"] for one in sense.examples if one["start"] is None])
            self.marks[sense.key] = Marks(
                frozenset(tag.casefold() for tag in sense.tags),
                sense.pronominal,
                named_prepositions([sense.gloss, *sense.tags]),
            )
            marked = [example for example in sense.examples if example["start"] is not None]
            self.examples += [
                Mention(Target(example["text"], example["start"], example["end"]), sense.key)
                for example in marked[:_MOST_EXAMPLES_A_SENSE]
            ]

    def essential_targets(self) -> list[Target]:
        return [*self.glosses.values(), *(mention.target for mention in self.examples)]

    def inventory_targets(self) -> list[Target]:
        # A gloss stays beside its descriptions, which may share its pass through the model.
        described = (t for key in self.glosses for t in self._gloss_targets(key))
        return [*described, *(mention.target for mention in self.examples)]

    def targets(self) -> list[Target]:
        mentions = (*self.labels, *self.occurrences)
        return [*self.inventory_targets(), *(mention.target for mention in mentions)]

    def encoded(self, vectors: Mapping[Target, Vectors]) -> Lemma:
        """Whatever has no vector is left out."""
        return Lemma(
            self.name,
            self.senses,
            {
                key: np.mean([vectors[t] for t in self._gloss_targets(key) if t in vectors], axis=0)
                for key, target in self.glosses.items()
                if target in vectors
            },
            usages(self.examples, vectors),
            usages(self.labels, vectors),
            usages(self.occurrences, vectors),
            self.pos,
            self.marks,
            self.by_frequency,
            self.shared,
            self.opinions,
        )

    def _gloss_targets(self, key: str) -> list[Target]:
        return [self.glosses[key], *self.descriptions[key]]


def usages(mentions: Iterable[Mention], vectors: Mapping[Target, Vectors]) -> list[Usage]:
    return [
        Usage(target, vectors[target], _fingerprint(target.text), sense, key)
        for target, sense, key in mentions
        if target in vectors
    ]


def entry_dossier(inventory: Inventory, lemma: str, pos: str) -> Dossier:
    senses = _senses(inventory.pk, lemma, pos)
    shared = any(sense.listed_as == EVERY_LEMMA for sense in senses)
    dossier = Dossier(lemma, pos, inventory.ordered_by == Inventory.Order.FREQUENCY, shared)
    dossier.add_senses(senses)
    return dossier


def inventory_dossier(lemma: CampaignLemma) -> Dossier:
    return entry_dossier(lemma.campaign.inventory, lemma.lemma, lemma.pos)


def unlabelled_dossier(lemma: CampaignLemma) -> Dossier:
    """The lemma's senses and some of its occurrences."""
    dossier = inventory_dossier(lemma)
    dossier.occurrences = [Mention(Target(*span)) for span in _first_occurrences(lemma.pk)]
    return dossier


def lemma_dossier(
    lemma: CampaignLemma, most_labels: int = _MOST_LABELS, *, all_gold: bool = False
) -> Dossier:
    return with_decisions(unlabelled_dossier(lemma), lemma, most_labels, all_gold=all_gold)


def teaching_items(*, all_gold: bool) -> ItemQuerySet:
    """One person's lone label is gold, but only for a model that no annotator is shown."""
    items = Item.objects.regular()
    return items.filter(decision__isnull=False) if all_gold else items.corroborated()


def with_decisions(
    dossier: Dossier,
    lemma: CampaignLemma,
    most_labels: int = _MOST_LABELS,
    *,
    all_gold: bool = False,
    among: Collection[int] | None = None,
) -> Dossier:
    """A copy that has the lemma's newest decisions, in any campaign on this inventory.

    `among` has the ids of the only campaign lemmas whose decisions may be read.
    """
    word = lemma.campaign.inventory_id, lemma.lemma, lemma.pos
    rows = [
        row
        for pk in ([lemma.pk] if among == {lemma.pk} else _same_lemmas(*word))
        if among is None or pk in among
        for row in _newest_decisions(pk, limit=most_labels, all_gold=all_gold)
    ]
    newest: dict[Target, str] = {}
    for _id, answers, *span in sorted(rows, reverse=True)[:most_labels]:
        if answers and answers[0] in dossier.senses:
            newest.setdefault(Target(*span), answers[0])
    return replace(dossier, labels=[Mention(*pair) for pair in reversed(newest.items())])


def own_labels(lemma: CampaignLemma, annotator_id: int, dossier: Dossier) -> list[Mention]:
    """The annotator's current labels that name one of the dossier's senses, oldest first."""
    rows = _own_labels(annotator_id, lemma.pk, dossier.sense_ids, shared=dossier.shared)
    return [Mention(Target(*span), key) for key, *span in reversed(rows) if not expression_in(key)]


def item_targets(items: QuerySet[Item]) -> Iterator[Target]:
    return (Target(*span) for span in items.values_list(*SPAN))


@Prepared
def _senses(inventory_id: int, lemma: str, pos: str) -> QuerySet[Any]:
    senses = Sense.objects.offered(inventory_id).of_word(lemma, pos)
    return senses.annotate(listed_as=F("entry__lemma")).defer("number", "position", "parent")


@Prepared
def _first_occurrences(lemma_id: int) -> QuerySet:
    items = Item.objects.regular().filter(lemma=lemma_id)
    return items.order_by("rank").values_list(*SPAN)[:MOST_OCCURRENCES]


@Prepared
def _same_lemmas(inventory_id: int, lemma: str, pos: str) -> QuerySet[CampaignLemma, int]:
    campaigns = Campaign.objects.filter(inventory=inventory_id, is_audit=False)
    lemmas = CampaignLemma.objects.filter(campaign__in=campaigns, lemma=lemma, pos=pos)
    return lemmas.values_list("pk", flat=True)


@Prepared
def _newest_decisions(lemma_id: int, *, limit: int, all_gold: bool) -> QuerySet:
    decided = teaching_items(all_gold=all_gold).filter(lemma=lemma_id)
    return decided.order_by("-decision").values_list("decision", "decision__answers", *SPAN)[:limit]


@Prepared
def _own_labels(
    annotator_id: int, lemma_id: int, sense_ids: list[int], *, shared: bool
) -> QuerySet:
    # Through the senses' index, unless all lemmas share them. Given a join or a bare column,
    # PostgreSQL would choose, and might start from every slot.
    lemma, sense = F("item__lemma"), F("sense")
    labels: Any = Label.objects
    keys = {"lemma": lemma, "meant": sense + 0} if shared else {"lemma": lemma + 0, "meant": sense}
    slot = Subquery(Assignment.objects.filter(label=OuterRef("pk")).values("pk"))
    current: QuerySet = (
        labels.alias(slot=slot, **keys)
        .filter(meant__in=sense_ids, annotator=annotator_id)
        .filter(slot__isnull=False, lemma=lemma_id, item__purpose=Item.Purpose.REGULAR)
        .exclude(item__status=Item.Status.DROPPED)
        .order_by("-pk")
    )
    return current.values_list("answer", *(f"item__{column}" for column in SPAN))[:_MOST_LABELS]
