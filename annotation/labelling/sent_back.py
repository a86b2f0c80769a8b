"""Why an item has come back to an annotator."""

from collections.abc import Sequence

from annotation.models import Assignment, Membership, Ruling


def send_back_reasons(member: Membership, slots: Sequence[Assignment]) -> dict[int, str]:
    """For the person's slots that were sent back, the adjudicator's last reason, by item."""
    items = [slot.item_id for slot in slots if slot.unblinded]
    if not items:
        return {}
    rulings = Ruling.objects.filter(item__in=items, returned_labels__annotator=member.user)
    return dict(rulings.order_by("pk").values_list("item_id", "reason"))
