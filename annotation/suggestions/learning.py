"""Choosing the lemmas that a campaign's classifiers learn from, and learning them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from annotation.models import Campaign, CampaignLemma, Item, Label, Preparation
from annotation.models.items import ItemQuerySet
from annotation.suggestions.dossiers import lemma_dossier, teaching_items, unlabelled_dossier
from annotation.suggestions.sources import Model, source_of
from senses.wsd import Lemma, Target, Vectors
from senses.wsd.evidence import fold_of, held_out

_FIRST_LEMMAS = 40


class Bounds(NamedTuple):
    """On the time of learning.

    More are read than used, so that what a fold must set aside has no say in what it keeps.
    """

    lemmas_read: int = 100
    lemmas_used: int = 70
    labels_read: int = 70
    labels_used: int = 50

    def chosen(self, decided: Sequence[Lemma], first: Sequence[Lemma] = ()) -> list[Lemma]:
        by_name: dict[str, Lemma] = {}
        for lemma in [*[one for one in decided if one.labels][: self.lemmas_used], *first]:
            by_name.setdefault(lemma.name, replace(lemma, labels=lemma.labels[-self.labels_used :]))
        return [one for one in by_name.values() if one.occurrences or one.examples or one.labels]


# A tagset's labels are learned from many lemmas, each of which has few items.
TAGSET_BOUNDS = Bounds(lemmas_read=800, lemmas_used=500, labels_read=15, labels_used=10)


class Teachers:
    """The campaign's first lemmas, and lemmas with decisions, here or in other campaigns."""

    def __init__(self, campaign: Campaign, *, all_gold: bool = False) -> None:
        self._source = source_of(campaign)
        self._first = [unlabelled_dossier(lemma) for lemma in campaign.lemmas.all()[:_FIRST_LEMMAS]]
        self._bounds = bounds = TAGSET_BOUNDS if campaign.tagsets else Bounds()
        lemmas = _decided_lemmas(campaign, teaching_items(all_gold=all_gold), bounds.lemmas_read)
        self._decided = [
            lemma_dossier(one, bounds.labels_read, all_gold=all_gold) for one in lemmas
        ]
        if not all_gold:
            # The sentences that a tagger will meet have no adviser.
            self._decided = list(map(self._source.advised, self._decided, lemmas))
        self.labels = sum(len(dossier.labels) for dossier in self._decided)

    def targets(self) -> list[Target]:
        return [target for dossier in self._first + self._decided for target in dossier.targets()]

    def learn(
        self, fold: int, sentences: set[int], vectors: Mapping[Target, Vectors]
    ) -> Model | None:
        """Learn for a fold whose items have these sentences, if anything is encoded yet."""
        decided, first = (
            held_out([dossier.encoded(vectors) for dossier in dossiers], fold, sentences)
            for dossiers in (self._decided, self._first)
        )
        lemmas = self._bounds.chosen(decided, first)
        return self._source.learn(lemmas) if lemmas else None


def store_classifier(
    preparation: Preparation, fold: int, teachers: Teachers, vectors: Mapping[Target, Vectors]
) -> None:
    lemmas = [row for row in preparation.campaign.lemmas.all() if fold_of(row.lemma) == fold]
    items = Item.objects.filter(lemma__in=lemmas)
    sentences = dict(items.values_list("pk", "occurrence__sentence__fingerprint"))
    if classifier := teachers.learn(fold, set(sentences.values()), vectors):
        learned = {
            "data": classifier.to_bytes(),
            "last_item": max(sentences, default=0),
            "learned_at": timezone.now(),
        }
        preparation.classifiers.update_or_create(fold=fold, defaults=learned)


def folds_of(campaign: Campaign) -> list[int]:
    """The folds that have a lemma, in the order of work."""
    return list(dict.fromkeys(map(fold_of, campaign.lemmas.values_list("lemma", flat=True))))


def _decided_lemmas(campaign: Campaign, gold: ItemQuerySet, most: int) -> list[CampaignLemma]:
    simulated = Label.objects.filter(item__campaign=OuterRef("pk"), origin=Label.Origin.SIMULATED)
    others = Campaign.objects.filter(~Exists(simulated), is_audit=False)
    if language := campaign.inventory.language:
        others = others.filter(inventory__language__in=[language, ""])
    lemmas = CampaignLemma.objects.filter(
        Exists(gold.filter(lemma=OuterRef("pk"))),
        Q(campaign=campaign) | Q(campaign__in=list(others.values_list("pk", flat=True))),
    )
    ordered = lemmas.alias(own=Q(campaign=campaign)).order_by("-own", "-campaign_id", "pk")
    return list(ordered.select_related("campaign__inventory")[:most])
