"""A passage as an annotator reads it, and objecting to a word's only sense."""

from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Case, QuerySet, When
from django.utils.translation import gettext as _

from annotation.labelling.exercises import must_train
from annotation.models import Item, Membership, Role, Unit
from annotation.rules.automatic import make_ordinary, only_senses, without_slots
from annotation.rules.event_log import log_event
from annotation.rules.locks import lock_member, locked
from annotation.rules.offers import held_slots
from annotation.rules.policies import memberships_of, require_may_label, require_role
from annotation.rules.slots import lock_free, take_slots
from core.errors import ConflictError
from core.lookups import find


class Target(NamedTuple):
    """`held` is the id of the reader's slot, if it waits for their label."""

    item: Item
    automatic: bool
    held: int | None


def passages_of(member: Membership) -> QuerySet[Unit]:
    return member.campaign.units.filter(lemma=None)


def targets_in(member: Membership, passage: Unit) -> list[Target]:
    """In reading order. Nothing here depends on what colleagues answered or decided."""
    items = list(
        Item.objects.regular()
        .kept()
        .filter(unit=passage)
        .annotate(bare=Case(When(without_slots(), then=True), default=False))
        .select_related("lemma", "occurrence__sentence")
        .defer("occurrence__sentence__source")
        .order_by("occurrence__sentence__position", "occurrence__start", "rank")
    )
    only = only_senses(member.campaign, (item.lemma for item in items if item.bare))
    held = dict(held_slots(member).filter(item__unit=passage).values_list("item", "pk"))
    return [Target(item, item.bare and item.lemma_id in only, held.get(item.pk)) for item in items]


@transaction.atomic
def object_to(*, annotator: User, item_id: int) -> None:
    """Have a word with one sense labelled like any other, by this person if there is room."""
    member = lock_member(find(memberships_of(annotator), campaign__items=item_id))
    require_role(member, Role.ANNOTATOR)
    campaign = member.campaign
    item = find(locked(Item.objects.regular().select_related("lemma")), pk=item_id)
    require_may_label(member, item)
    if annotator.claims.filter(assignment__item=item).exists():
        return
    if must_train(member):
        raise ConflictError(_("A round of training comes before your first sentence."))
    if item.status == Item.Status.DROPPED:
        raise ConflictError(_("This item has been dropped from the campaign."))
    if not only_senses(campaign, [item.lemma]):
        raise ConflictError(
            _("This word is labelled like any other: there is nothing to object to.")
        )
    if not item.assignments.exists():
        make_ordinary(campaign, [item.pk])
        log_event(campaign, annotator, "item_objected", lemma=item.lemma.name, item=item.key)
    free = item.assignments.filter(annotator=None).values_list("pk", flat=True)
    take_slots(lock_free(list(free))[:1], annotator.pk)
