"""Every row lock of the workflow, in its one order: campaign, memberships, dealing, items, slots.

A person's everyday write (a claim, a label, a verdict) begins with their own membership. A change
to the ground that these stand on (senses, roles, status, an import) halts the campaign: it takes
every membership, and so needs no lock further down. Whoever needs a row out of this order takes
it only if it is free.

A statement sees what was committed before it began, not what landed while it waited for a lock.
So read each fact after the lock that guards it.
"""

from typing import TypeVar

from django.db.models import QuerySet

from annotation.models import Campaign, Membership, Unit

Rows = TypeVar("Rows", bound=QuerySet)


def locked(rows: Rows, *, of: str = "self") -> Rows:
    # A stronger lock would block the checks of foreign keys at commit, and deadlock.
    return rows.select_for_update(no_key=True, of=[of])


def if_unlocked(rows: Rows) -> Rows:
    """Those of the rows that nobody has locked, now locked."""
    return rows.select_for_update(no_key=True, of=["self"], skip_locked=True)


def lock_campaign(campaign_id: int) -> Campaign:
    """Enough for adding items: labelling goes on."""
    return locked(Campaign._base_manager.all()).get(pk=campaign_id)


def halt_work(campaign_id: int) -> Campaign:
    """Wait for the writes on their way, and hold back the next ones."""
    campaign = lock_campaign(campaign_id)
    list(locked(campaign.members.order_by("pk")).values_list("pk"))
    return campaign


def lock_member(member: Membership) -> Membership:
    """Return the membership as it now is. Its campaign is read afresh too."""
    return locked(Membership.objects.select_related("user")).get(pk=member.pk)


def lock_dealing(campaign_id: int) -> None:
    """Deal one passage at a time. The campaign's first unit stands for them all."""
    locked(Unit.objects.filter(campaign=campaign_id)).first()
