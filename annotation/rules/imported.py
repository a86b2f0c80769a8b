"""Giving slots to imported labels, in bulk. The campaign is halted, or still hidden."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from django.utils.translation import gettext as _

from annotation.models import Assignment, Campaign, Claim, Item
from annotation.rules import votes
from annotation.rules.items import settle_items
from core import limits
from core.bulk import insert_rows
from core.errors import PolysemeError

_NEW_SLOT = "campaign_id", "item_id", "rank", "position", "annotator_id"


def seat_imported(campaign: Campaign, labels: Mapping[int, Mapping[int, int]]) -> None:
    """Put stored labels in slots, and settle. `labels` has their ids by item and by author."""
    items = list(Item.objects.filter(pk__in=labels))
    slots: dict[int, list[Assignment]] = defaultdict(list)
    for slot in Assignment.objects.filter(item__in=labels).order_by("position"):
        slots[slot.item_id].append(slot)
    changed: dict[int, Assignment] = {}
    added, needless = [], []
    _remember_overlap(items, slots)
    for item in items:
        item.campaign = campaign
        given, own = labels[item.pk], slots[item.pk]
        position, count = own[-1].position if own else -1, len(own)
        for author, label_id in given.items():
            if place := _place_for(author, own, given):
                changed |= {s.pk: s for s in votes.fill(place, own, author, label_id)}
            else:
                position, count = position + 1, count + 1
                check_room(item.pk, count)
                added.append((campaign.pk, item.pk, item.rank, position, author, *[label_id] * 2))
        needless += _needless(own, given)
    votes.store(changed.values())
    insert_rows(Assignment, (*_NEW_SLOT, "label_id", "blind_label_id"), added)
    Assignment.objects.filter(pk__in=needless).delete()
    _add_claims(list(labels))
    settle_items(items)


def check_room(item_id: int, annotators: int) -> None:
    if annotators > limits.ANNOTATORS_AN_ITEM:
        message = _("An item may have %(most)d annotators at most, and %(id)s would have more.")
        key = Item.objects.get(pk=item_id).key
        raise PolysemeError(message % {"most": limits.ANNOTATORS_AN_ITEM, "id": key})


def _place_for(author: int, own: list[Assignment], authors: Collection[int]) -> Assignment | None:
    others = (slot for slot in own if slot.annotator_id not in authors)
    return votes.slot_of(author, own) or votes.spare_slot(others)


def _needless(own: list[Assignment], authors: Collection[int]) -> list[int]:
    """Work that was done twice elsewhere is not asked for a third time."""
    if len({*authors, *(slot.annotator_id for slot in own if slot.label_id)}) < 2:
        return []
    return [slot.pk for slot in own if not (slot.annotator_id or slot.blind_label_id)]


def _remember_overlap(items: Sequence[Item], slots: Mapping[int, list[Assignment]]) -> None:
    by_count = defaultdict(list)
    for item in (item for item in items if item.slots_before_import is None):
        by_count[len(slots[item.pk])].append(item.pk)
    for count, ids in by_count.items():
        Item.objects.filter(pk__in=ids).update(slots_before_import=count)


def _add_claims(item_ids: Sequence[int]) -> None:
    """A claim lets the author revise the label, should they join the campaign."""
    claims = Claim.objects.filter(assignment__item__in=item_ids)
    known = set(claims.values_list("assignment_id", "annotator_id"))
    labelled = Assignment.objects.filter(item__in=item_ids, label__isnull=False)
    held = labelled.values_list("pk", "annotator_id")
    insert_rows(Claim, ("assignment_id", "annotator_id"), [row for row in held if row not in known])
