"""An annotator's own items, and the text round them."""

from django.contrib.auth.models import User

from annotation.labelling.exercises import coming_checks
from annotation.models import Assignment, CampaignLemma, Claim, Item, Membership, Role
from annotation.models.items import AssignmentQuerySet
from annotation.rules.offers import eligible_slots, held_slots
from annotation.rules.policies import memberships_of, require_role
from core.lookups import find
from corpora.models import Sentence

_NEIGHBOURS = 2


def own_claim(annotator: User, assignment_id: int) -> tuple[Membership, Claim]:
    """The person's claim on a slot that they hold or once held. DoesNotExist for any other."""
    claim = find(annotator.claims.select_related("assignment__item"), assignment_id=assignment_id)
    member = find(memberships_of(annotator), campaign_id=claim.assignment.campaign_id)
    require_role(member, Role.ANNOTATOR)
    return member, claim


def own_labelled(member: Membership) -> AssignmentQuerySet:
    """The slots that the person has labelled, hidden checks included so that they stay hidden."""
    slots = Assignment.objects.filter(
        campaign=member.campaign, annotator=member.user, label__isnull=False
    )
    return slots.kept().exclude(item__purpose=Item.Purpose.TRAINING)


def lemma_total(member: Membership, lemma: CampaignLemma) -> int:
    """How many of the lemma's items the person has labelled, holds, or could take now."""
    free = eligible_slots(member).free()
    slots = own_labelled(member), held_slots(member), free
    items = sum(some.filter(item__lemma=lemma).values("item").distinct().count() for some in slots)
    return items + coming_checks(member, free.filter(item__lemma=lemma))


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
