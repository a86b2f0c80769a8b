"""An annotator's own items, and the text round them."""

from collections.abc import Collection
from dataclasses import dataclass, field

from django.contrib.auth.models import User
from django.db.models import Count, Exists, OuterRef, QuerySet

from annotation.labelling.exercises import checks_with
from annotation.models import Assignment, CampaignLemma, Claim, Item, Membership, Role
from annotation.models.items import AssignmentQuerySet
from annotation.rules import offers
from annotation.rules.policies import memberships_of, require_role
from core.lookups import find
from core.prepared import Prepared
from corpora.models import Sentence

_NEIGHBOURS = 2


@dataclass
class LemmaWork:
    """`total` counts the items that the person has labelled, holds, or could take now."""

    guidelines: str
    has_skips: bool
    labelled: list[int] = field(default_factory=list)
    total: int = 0


def own_claim(annotator: User, assignment_id: int) -> tuple[Membership, Claim]:
    """The person's claim on a slot that they hold or once held. DoesNotExist for any other."""
    claim = find(annotator.claims.select_related("assignment__item"), assignment_id=assignment_id)
    member = find(memberships_of(annotator), campaign_id=claim.assignment.campaign_id)
    require_role(member, Role.ANNOTATOR)
    return member, claim


def own_labelled(member: Membership) -> AssignmentQuerySet:
    """The slots that the person has labelled, hidden checks included so that they stay hidden."""
    return _labelled(member.campaign_id, member.user_id)


def work_on_lemmas(member: Membership, lemma_ids: Collection[int]) -> dict[int, LemmaWork]:
    """How far the person has got with each of these lemmas of their campaign."""
    campaign, person = member.campaign, (member.campaign_id, member.user_id)
    work = {pk: LemmaWork(*row) for pk, *row in _lemmas(member.user_id, lemma_ids)}
    for lemma_id, slot_id in _labelled_in(*person, lemma_ids):
        work[lemma_id].labelled.append(slot_id)
        work[lemma_id].total += 1
    counts = _held_in(*person, lemma_ids)
    counts += _free_in(*person, member.pk, lemma_ids, trains=campaign.pass_mark is not None)
    if campaign.has_checks:
        # A count without the checks that come with free slots would show each one.
        free = offers.eligible_slots(member).free().filter(item__lemma__in=lemma_ids)
        counts += checks_with(member, free).values_list("lemma").annotate(Count("pk")).order_by()
    for lemma_id, items in counts:
        work[lemma_id].total += items
    return work


def sentences_around(sentence: Sentence) -> tuple[list[str], list[str]]:
    """The sentences just before this one and just after it, within its document."""
    near = Sentence.objects.filter(
        corpus_id=sentence.corpus_id,
        document=sentence.document,
        position__range=(sentence.position - _NEIGHBOURS, sentence.position + _NEIGHBOURS),
    )
    rows = near.order_by("position").values_list("position", "text")
    return (
        [text for position, text in rows if position < sentence.position],
        [text for position, text in rows if position > sentence.position],
    )


def _labelled(campaign_id: int, user_id: int) -> AssignmentQuerySet:
    slots = Assignment.objects.filter(campaign=campaign_id, annotator=user_id, label__isnull=False)
    return slots.kept().exclude(item__purpose=Item.Purpose.TRAINING)


def _items_by_lemma(slots: AssignmentQuerySet, lemma_ids: Collection[int]) -> QuerySet:
    lemmas = slots.filter(item__lemma__in=lemma_ids).values_list("item__lemma")
    return lemmas.annotate(Count("item", distinct=True)).order_by()


@Prepared
def _lemmas(user_id: int, lemma_ids: Collection[int]) -> QuerySet:
    skips = offers.skips(user_id).filter(assignment__item__lemma=OuterRef("pk"))
    lemmas = CampaignLemma.objects.filter(pk__in=lemma_ids).order_by()
    return lemmas.values_list("pk", "guidelines", Exists(skips))


@Prepared
def _labelled_in(campaign_id: int, user_id: int, lemma_ids: Collection[int]) -> QuerySet:
    slots = _labelled(campaign_id, user_id).filter(item__lemma__in=lemma_ids)
    return slots.values_list("item__lemma", "pk").order_by("pk")


@Prepared
def _held_in(campaign_id: int, user_id: int, lemma_ids: Collection[int]) -> QuerySet:
    return _items_by_lemma(offers.held(campaign_id, user_id), lemma_ids)


@Prepared
def _free_in(
    campaign_id: int, user_id: int, member_id: int, lemma_ids: Collection[int], *, trains: bool
) -> QuerySet:
    slots = offers.eligible(campaign_id, user_id, member_id, trains=trains)
    return _items_by_lemma(slots.free(), lemma_ids)
