"""The labels on items, as an adjudicator may see them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.utils.crypto import salted_hmac

from annotation.models import Assignment, Campaign, Item, Label
from annotation.rules.carrying.late import labels_today


class Vote(NamedTuple):
    """`annotator` is None unless the campaign names its annotators."""

    label: Label
    annotator: str | None


def votes_on(campaign: Campaign, items: Iterable[Item]) -> dict[int, list[Vote]]:
    """Each item's current labels, by its id. One that was sent back stands until it is replaced."""
    lemmas = {item.pk: item.lemma for item in items}
    labels, returned = [], defaultdict(list)
    slots = Assignment.objects.filter(item__in=lemmas)
    for slot in slots.select_related("label__annotator", "returned_label__annotator"):
        if slot.label:
            labels.append(slot.label)
        elif slot.returned_label:
            returned[lemmas[slot.item_id]].append(slot.returned_label)
    for lemma, older in returned.items():
        labels += labels_today(lemma, older)
    votes: dict[int, list[Vote]] = defaultdict(list)
    for label in labels:
        name = label.annotator.username if campaign.named_annotators else None
        votes[label.item_id].append(Vote(label, name))
    for listed in votes.values():
        listed.sort(key=lambda vote: vote.annotator or _shuffled_place(vote.label))
    return votes


def _shuffled_place(label: Label) -> str:
    """Stable for an item, and unrelated to who answered first."""
    value = f"{label.item_id} {label.annotator_id}"
    return salted_hmac(__name__, value, algorithm="sha256").hexdigest()
