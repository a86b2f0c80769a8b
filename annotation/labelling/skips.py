"""Setting an item aside, and taking it up again."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.labelling.own_work import own_claim, own_labelled
from annotation.models import Assignment, Claim, Item, Label, Membership
from annotation.models.items import ItemQuerySet
from annotation.rules.locks import lock_member
from annotation.rules.policies import open_units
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
    """The person's skips that they may take back. A flagged item waits for the manager.

    One whose label they retracted stays skipped: its coming back or not would tell them whether
    an adjudicator had decided it.
    """
    retracted = member.user.labels.filter(item=OuterRef("pk"), origin=Label.Origin.RETRACTED)
    given_up = Q(Exists(retracted)) & ~Q(assignments__annotator=member.user)
    flagged = member.user.flags.filter(resolved=False).values("item")
    items = Item.objects.kept().filter(unit__in=open_units(member)).exclude(given_up)
    items = items if lemma_id is None else items.filter(lemma=lemma_id)
    return (
        member.user.claims.filter(skipped=True, assignment__item__in=items)
        .exclude(assignment__item__in=flagged)
        .exclude(assignment__item__in=own_labelled(member).values("item"))
    )


def room_for(member: Membership) -> Exists:
    """For a query on items: a slot is free, or is the person's."""
    mine_or_free = Q(annotator=member.user) | Q(annotator=None)
    return Exists(Assignment.objects.filter(mine_or_free, item=OuterRef("pk")))


def skipped_items(member: Membership, lemma_id: int | None = None) -> ItemQuerySet:
    """Those that would come back if the person took their skips back now."""
    skipped = skipped_claims(member, lemma_id).values("assignment__item")
    mine = Assignment.objects.filter(item=OuterRef("pk"), annotator=member.user)
    wanted = Q(status=Item.Status.OPEN) | Q(Exists(mine))
    return Item.objects.filter(room_for(member), wanted, pk__in=skipped)


@transaction.atomic
def take_back_skipped(
    member: Membership, lemma_id: int | None = None, *, item: Item | None = None
) -> None:
    """Offer the skipped items again. Those that colleagues have since filled do not come back."""
    Membership.objects.filter(pk=member.pk).update(next_rank=0)
    claims = skipped_claims(member, lemma_id)
    (claims.filter(assignment__item=item) if item else claims).update(skipped=False)
