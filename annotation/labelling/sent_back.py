"""Why an item has come back to an annotator."""

from collections.abc import Sequence

from annotation.models import Assignment, Membership, Ruling, WithdrawnLabel


def send_back_reasons(member: Membership, slots: Sequence[Assignment]) -> dict[int, str]:
    """For the person's slots that were sent back, the adjudicator's last reason, by item."""
    labels = [slot.returned_label_id for slot in slots if slot.returned_label_id]
    if not labels:
        return {}
    rulings = Ruling.objects.filter(
        returned_labels__in=labels, returned_labels__annotator=member.user
    )
    return dict(rulings.order_by("pk").values_list("item_id", "reason"))


def revised_items(member: Membership, slots: Sequence[Assignment]) -> set[int]:
    """The ids of these slots' items on which a revision took the person's answer away."""
    if not member.campaign.senses_version:
        return set()
    withdrawn = WithdrawnLabel.objects.filter(
        item__in=[slot.item_id for slot in slots], label__annotator=member.user
    )
    return set(withdrawn.values_list("item", flat=True))
