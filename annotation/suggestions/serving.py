"""Ranking senses for an annotator, in the web process.

The ranking is made afresh from stored vectors at each request, so it has every label given so far.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import Exists, F, FilteredRelation, Q, QuerySet

from annotation.models import (
    Assignment,
    Campaign,
    CampaignLemma,
    Claim,
    FoldClassifier,
    Item,
    Membership,
    Preparation,
    VectorSet,
)
from annotation.suggestions.dossiers import (
    Mention,
    own_labels,
    unlabelled_dossier,
    usages,
    with_decisions,
)
from annotation.suggestions.sources import Model, Source, source_of
from annotation.suggestions.vectors import recent_vectors
from core.prepared import Prepared, update_each
from senses.wsd import Lemma, Ranking, Target, Usage, rank
from senses.wsd.evidence import Opinions, deserves_mark, fold_of


@dataclass(frozen=True)
class Suggestion:
    """A ranking as [{key, probability}], and the nearest example of its first sense."""

    ranking: list[dict[str, Any]]
    reason: Target | None

    @property
    def marked(self) -> bool:
        return deserves_mark(self.ranking[0]["probability"])


class Grounds(NamedTuple):
    """All that a ranking needs. `showable` are the usages that the annotator may be shown."""

    vector_set_id: int
    model: Model
    evidence: Lemma
    queries: list[Usage]
    showable: list[Usage]


def suggest_with_claims(member: Membership, slots: Sequence[Assignment]) -> dict[int, Suggestion]:
    """Return, by slot id, what the annotator is shown before choosing."""
    mode = Campaign.Suggestions.SHOWN
    shown = [slot for slot in slots if slot.item.suggestion_mode(member.campaign) == mode]
    return _suggest_and_record(member, shown)


def suggest_after_choice(member: Membership, item: Item, slot_id: int) -> Suggestion | None:
    """Return what the annotator is shown once their first choice is stored."""
    if item.suggestion_mode(member.campaign) != Campaign.Suggestions.AFTER:
        return None
    labelled = Assignment.objects.filter(pk=slot_id, annotator=member.user, label__isnull=False)
    slots = list(labelled.select_related("item__lemma", "item__occurrence__sentence"))
    return _suggest_and_record(member, slots).get(slot_id)


def _suggest_and_record(member: Membership, slots: Sequence[Assignment]) -> dict[int, Suggestion]:
    slots = [slot for slot in slots if slot.item.purpose != Item.Purpose.TRAINING]
    by_lemma: dict[CampaignLemma, list[Assignment]] = defaultdict(list)
    for slot in slots:
        slot.item.lemma.campaign = member.campaign
        by_lemma[slot.item.lemma].append(slot)
    made = {
        slot_id: suggestion
        for lemma, group in by_lemma.items()
        for slot_id, suggestion in _suggest_for_lemma(member, lemma, group).items()
    }
    shown = {slot.pk: made[slot.pk] for slot in slots if slot.pk in made and not slot.item.control}
    _record(member, made, shown)
    return shown


def _suggest_for_lemma(
    member: Membership, lemma: CampaignLemma, slots: list[Assignment]
) -> dict[int, Suggestion]:
    source = source_of(member.campaign)
    if source.alone:
        return dict(_advice(source.opinions(lemma), slots))
    made: dict[int, Suggestion] = {}
    # A newer preparation, which is still being made, serves only what an older one cannot.
    for preparation in _preparations_for(lemma, member.campaign):
        left = [slot for slot in slots if slot.pk not in made]
        if left and (grounds := _grounds(source, preparation, member, lemma, left)):
            made.update(_suggest_from(grounds))
    return made


def _advice(opinions: Opinions, slots: list[Assignment]) -> Iterator[tuple[int, Suggestion]]:
    for slot in slots:
        if opinion := opinions.get(target_of(slot.item)):
            senses = sorted(opinion.items(), key=lambda pair: -pair[1])
            yield slot.pk, Suggestion(_listed(Ranking(senses)), None)


def grounds_for(member: Membership, slot: Assignment) -> Iterator[Grounds]:
    """What this annotator's suggestion for the slot rests on, by each preparation that has it."""
    source, lemma = source_of(member.campaign), slot.item.lemma
    for preparation in _preparations_for(lemma, member.campaign):
        if (grounds := _grounds(source, preparation, member, lemma, [slot])) and grounds.queries:
            yield grounds


def _grounds(
    source: Source,
    preparation: Any,
    member: Membership,
    lemma: CampaignLemma,
    slots: list[Assignment],
) -> Grounds | None:
    campaign = member.campaign
    served = [slot for slot in slots if _is_served(slot.item, preparation.last_item)]
    if not served:
        _report_gap(preparation)
        return None
    version = campaign.inventory_id, campaign.senses_version, preparation.learned_at
    basis = _basis(lemma, preparation.vector_set, version)
    among = None if preparation.has_neighbours else {lemma.pk}
    gold = with_decisions(basis.dossier, lemma, among=among).labels
    own = own_labels(lemma, member.user_id, basis.dossier)
    asked = [Mention(target_of(slot.item), key=str(slot.pk)) for slot in served]
    wanted = {mention.target for mention in (*gold, *own, *asked)}
    unlabelled, vectors = basis.evidence(), recent_vectors(preparation.vector_set, wanted)
    if not basis.is_whole or len(vectors) < len(wanted) or len(served) < len(slots):
        _report_gap(preparation)
    if unlabelled is None:
        return None
    model = _model(source.load, preparation.pk, fold_of(lemma.lemma), preparation.learned_at)
    if model is None:
        return None
    labels = usages([*gold, *_undecided(own, gold)], vectors)
    evidence = replace(unlabelled, labels=labels, opinions=source.opinions(lemma))
    showable = [*evidence.examples, *usages(own, vectors)]
    return Grounds(preparation.vector_set_id, model, evidence, usages(asked, vectors), showable)


def _suggest_from(grounds: Grounds) -> Iterator[tuple[int, Suggestion]]:
    _set, model, evidence, queries, showable = grounds
    for query, ranking in zip(queries, rank(model, evidence, queries), strict=True):
        if ranking:
            yield int(query.key), _explained(model, query, ranking, showable)


def _explained(model: Model, query: Usage, ranking: Ranking, showable: list[Usage]) -> Suggestion:
    alike = [u for u in showable if u.sense == ranking.sense and u.sentence != query.sentence]
    return Suggestion(_listed(ranking), model.nearest(query, alike).target if alike else None)


def _listed(ranking: Ranking) -> list[dict[str, Any]]:
    return [{"key": key, "probability": round(chance, 6)} for key, chance in ranking.senses]


def _undecided(own: list[Mention], gold: list[Mention]) -> list[Mention]:
    decided = {label.target for label in gold}
    return [label for label in own if label.target not in decided]


def _is_served(item: Item, last_item: int | None) -> bool:
    # A check is a copy of an older item.
    return last_item is not None and (item.pk <= last_item or item.purpose == Item.Purpose.CHECK)


def target_of(item: Item) -> Target:
    return Target(item.occurrence.sentence.text, item.occurrence.start, item.occurrence.end)


def _report_gap(preparation: Preparation) -> None:
    if not preparation.stale:
        Preparation.objects.filter(pk=preparation.pk).update(stale=True)


class _Basis:
    """A lemma's senses and occurrences, which are encoded once they all have their vectors."""

    def __init__(self, lemma: CampaignLemma, vector_set: VectorSet) -> None:
        self.dossier, self._vector_set = unlabelled_dossier(lemma), vector_set
        self._whole: Lemma | None = None

    @property
    def is_whole(self) -> bool:
        return self._whole is not None

    def evidence(self) -> Lemma | None:
        if self._whole:
            return self._whole
        vectors = recent_vectors(self._vector_set, wanted := set(self.dossier.targets()))
        if not all(target in vectors for target in self.dossier.essential_targets()):
            # A sense whose examples are not encoded yet would lose for that reason alone.
            return None
        evidence = self.dossier.encoded(vectors)
        self._whole = evidence if len(vectors) == len(wanted) else None
        return evidence


@lru_cache(maxsize=128)
def _basis(
    lemma: CampaignLemma, vector_set: VectorSet, _version: tuple[int, int, datetime]
) -> _Basis:
    """Only a revision changes it, or a top-up, after which classifiers are learned anew."""
    return _Basis(lemma, vector_set)


@lru_cache(maxsize=64)
def _model(
    load: Callable[[bytes], Model], preparation_id: int, fold: int, learned_at: datetime
) -> Model | None:
    # A worker may have just replaced the preparation.
    stored = FoldClassifier.objects.filter(preparation=preparation_id, fold=fold).first()
    return load(bytes(stored.data)) if stored else None


def _record(member: Membership, made: dict[int, Suggestion], shown: dict[int, Suggestion]) -> None:
    rows = [
        (pk, member.user_id, shown[pk].ranking if pk in shown else None, made[pk].ranking[0]["key"])
        for pk in sorted(made)
    ]
    update_each(Claim, ("assignment_id", "annotator_id"), ("suggestion", "prediction"), rows)


def _preparations_for(lemma: CampaignLemma, campaign: Campaign) -> list[Any]:
    return _preparations(campaign.pk, campaign.inventory_id, fold_of(lemma.lemma))


@Prepared
def _preparations(campaign_id: int, inventory_id: int, fold: int) -> QuerySet[Any]:
    """With the `last_item` and `learned_at` of the fold's classifier, or None for both.

    `has_neighbours` saves a statement where no other campaign is on the inventory.
    """
    others = Campaign.objects.filter(inventory=inventory_id).exclude(pk=campaign_id)
    return (
        Preparation.objects.filter(campaign=campaign_id)
        .order_by("pk")
        .select_related("vector_set")
        .annotate(own=FilteredRelation("classifiers", condition=Q(classifiers__fold=fold)))
        .annotate(last_item=F("own__last_item"), learned_at=F("own__learned_at"))
        .annotate(has_neighbours=Exists(others))
    )
