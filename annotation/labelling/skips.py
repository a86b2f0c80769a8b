"""Setting an item aside, and taking it up again."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from annotation.labelling.own_work import own_claim, own_labelled
from annotation.models import Claim, Item, Membership
from annotation.rules.locks import lock_member
from annotation.rules.policies import open_lemmas
from annotation.rules.slots import release_slots


@transaction.atomic
def skip_item(*, annotator: User, assignment_id: int) -> None:
    """Stop offering the item to this person, and leave its slot to a colleague.

    An item that they have labelled stays as it is, so a skip that arrives late undoes nothing.
    """
    member, claim = own_claim(annotator, assignment_id)
    lock_member(member)
    own_slot = claim.assignment.item.assignments.filter(annotator=annotator)
    if own_slot.filter(label__isnull=False).exists():
        return
    annotator.claims.filter(assignment__item=claim.assignment.item).update(skipped=True)
    release_slots(own_slot.not_sent_back())


def skipped_claims(member: Membership, lemma_id: int | None = None) -> QuerySet[Claim]:
    """The person's skips that they may take back. A flagged item waits for the manager."""
    flagged = member.user.flags.filter(resolved=False).values("item")
    lemmas = open_lemmas(member) if lemma_id is None else open_lemmas(member).filter(pk=lemma_id)
    items = Item.objects.kept().filter(lemma__in=lemmas)
    return (
        member.user.claims.filter(skipped=True, assignment__item__in=items)
        .exclude(assignment__item__in=flagged)
        .exclude(assignment__item__in=own_labelled(member).values("item"))
    )


@transaction.atomic
def take_back_skipped(member: Membership, lemma_id: int | None = None) -> None:
    """Offer the skipped items again. Those that colleagues have since filled do not come back."""
    Membership.objects.filter(pk=member.pk).update(next_rank=0)
    skipped_claims(member, lemma_id).update(skipped=False)
