"""Naming the state of an item, so that a write can say which one it was made on.

A version is worked out from the state, not counted beside it, so no transition can forget it.
"""

import hashlib
from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Max
from django.utils.translation import gettext as _

from annotation.models import Assignment, Item, Ruling
from core.errors import ConflictError


def item_versions(items: Sequence[Item]) -> dict[int, str]:
    """By id. Call it before reading the labels to show, so that it is never newer than they are."""
    labels = defaultdict(list)
    slots = Assignment.objects.filter(item__in=items, label__isnull=False).order_by("label_id")
    for item_id, label_id in slots.values_list("item", "label"):
        labels[item_id].append(label_id)
    rulings = Ruling.objects.filter(item__in=items, late=False).values_list("item")
    last_ruling = dict(rulings.annotate(Max("pk")))

    def version(item: Item) -> str:
        state = item.pk, str(item.status), item.decision_id, item.needs_review
        named = repr((*state, labels[item.pk], last_ruling.get(item.pk)))
        return hashlib.blake2b(named.encode(), digest_size=8).hexdigest()

    return {item.pk: version(item) for item in items}


def item_version(item: Item) -> str:
    return item_versions([item])[item.pk]


def require_version(item: Item, seen: str) -> None:
    """A client that names no version writes on whatever it finds."""
    if seen and seen != item_version(item):
        raise ConflictError(_("This item has changed since you saw it. Look again, and choose."))
