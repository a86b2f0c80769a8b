"""What an annotator has dealt with and that is no vote: skips, flags and uncounted answers."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from annotation.labelling.own_work import own_labelled
from annotation.labelling.skips import room_for
from annotation.models import Claim, Item, Label, Membership
from annotation.models.selections import Selection, among
from annotation.rules.offers import held_slots
from annotation.rules.votes import NotCounted, uncounted_items
from senses.models import Sense


@dataclass(frozen=True)
class LooseEnd:
    """`filled` if colleagues hold every slot. `label` is one that came too late to have one."""

    assignment_id: int
    item: Item
    filled: bool
    label: Label | None


def uncounted_labels(member: Membership) -> QuerySet[Label]:
    """The answers that the person meant to count and that do not, the last first, with `why`."""
    no_loss = NotCounted.SENT_BACK, NotCounted.RETRACTED
    items = uncounted_items(member).exclude(why__in=no_loss)
    why = uncounted_items(member).filter(pk=OuterRef("item")).values("why")
    labels = Label.objects.filter(pk__in=items.values("newest"))
    return labels.annotate(why=Subquery(why)).order_by("-pk")


def loose_ends(member: Membership, selection: Selection, limit: int | None) -> list[LooseEnd]:
    """The items that the person has skipped, flagged or labelled too late; the latest `limit`."""
    senses = Sense.objects.of(member.campaign.inventory_id).filter(retired=False)
    on_offer = Q(Exists(senses.filter(pk=OuterRef("sense"))))
    late = uncounted_labels(member).filter(on_offer | Q(sense=None), Q(why=NotCounted.TAKEN))
    labels = {label.item_id: label for label in late.filter(among(selection, "item__"))[:limit]}
    own = Claim.objects.filter(assignment__item=OuterRef("pk"), annotator=member.user)
    skipped = member.user.claims.filter(skipped=True).values("assignment__item")
    items = (
        Item.objects.kept()
        .filter(Q(pk__in=skipped) | Q(pk__in=list(labels)), among(selection))
        .exclude(Exists(own_labelled(member).filter(item=OuterRef("pk"))))
        .exclude(Exists(held_slots(member).filter(item=OuterRef("pk"))))
        .annotate(slot=Subquery(own.order_by("-pk").values("assignment")[:1]))
        .annotate(has_room=room_for(member))
        .select_related("lemma", "occurrence__sentence")
        .defer("occurrence__sentence__source")
    )
    return [
        LooseEnd(item.slot, item, not item.has_room, labels.get(item.pk))
        for item in items.order_by("-slot")[:limit]
    ]
