"""Crediting a campaign's inventory and corpora after their import."""

from django.db import transaction

from annotation.models import Campaign, Membership, Role
from annotation.rules.event_log import log_event
from annotation.rules.policies import require_role
from corpora.models import Corpus
from senses.models import Inventory


def sources_of(campaign: Campaign) -> list[Inventory | Corpus]:
    return [campaign.inventory, *campaign.corpora.order_by("pk")]


def may_state(member: Membership, source: Inventory | Corpus, field: str) -> bool:
    """Other campaigns may rely on what is stated, so a manager only fills in blanks."""
    return member.user.is_superuser or not getattr(source, field)


@transaction.atomic
def credit(member: Membership, source: Inventory | Corpus, stated: dict[str, str]) -> None:
    """Store those of `source` and `licence` that differ and that the person may state."""
    require_role(member, Role.MANAGER)
    changes = {
        field: value
        for field, value in stated.items()
        if value != getattr(source, field) and may_state(member, source, field)
    }
    if changes:
        type(source).objects.filter(pk=source.pk).update(**changes)
        log_event(member.campaign, member.user, "source_credited", subject=source.name, **changes)
