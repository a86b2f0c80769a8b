"""What a manager does about the team: inviting people, and moving a leaver's work."""

from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.accounts.invitations import inviter, issue_invitation, may_open, renew_invitation
from annotation.accounts.users import can_log_in, find_accounts, find_or_create_account
from annotation.campaigns.members import add_member
from annotation.labelling.claims import eligible_slots, held_slots
from annotation.models import Assignment, Claim, Membership, Role
from annotation.rules.event_log import log_event
from annotation.rules.policies import memberships_of
from annotation.rules.slots import release_slots
from core.errors import PolysemeError


@transaction.atomic
def invite(manager: Membership, username: str, role: Role) -> tuple[User, str | None]:
    """Add the person. Only a new account comes with a link; its owner logs in to any other."""
    user, created = find_or_create_account(username)
    add_member(manager.campaign, user, role, actor=manager.user)
    return user, issue_invitation(user, by=manager.user) if created else None


def invited_by_others(manager: Membership, usernames: Iterable[str]) -> dict[User, User]:
    """Of the accounts new to this manager's teams, those that another manager invited, with who.

    That manager may have kept the link, and be waiting under a colleague's name to be added.
    """
    managed = manager.user.memberships.filter(is_manager=True).values("campaign")
    return {
        user: other
        for user in find_accounts(usernames).values()
        if (other := inviter(user))
        and other != manager.user
        and not memberships_of(user).filter(campaign__in=managed).exists()
    }


def may_invite_again(manager: Membership, user: User) -> bool:
    """Whether the person has yet to join, and a new link would give the manager nothing."""
    pending = user.is_active and user != manager.user and not can_log_in(user)
    return pending and may_open(manager.user, user)


@transaction.atomic
def invite_again(manager: Membership, user: User) -> str:
    """Return a new link, in place of the earlier ones."""
    link = renew_invitation(user, by=manager.user)
    log_event(manager.campaign, manager.user, "invitation_renewed", user=user.pk)
    return link


@transaction.atomic
def release_work(manager: Membership, leaver: Membership) -> int:
    """Return the leaver's unlabelled slots to the pool."""
    released = release_slots(held_slots(leaver))
    log_event(manager.campaign, manager.user, "work_released", user=leaver.user_id, slots=released)
    return released


@transaction.atomic
def reassign_work(manager: Membership, leaver: Membership, heir: Membership) -> tuple[int, int]:
    """Give the heir the leaver's unlabelled slots; return how many moved, and how many were freed.

    Those of items that the heir has already labelled, skipped or finished go to the pool.
    """
    if not heir.is_annotator or heir == leaver:
        raise PolysemeError(_("Choose another annotator to take over this work."))
    Membership.objects.select_for_update(no_key=True).get(pk=heir.pk)
    movable = eligible_slots(heir).awaited().filter(annotator=leaver.user)
    ids = list(
        movable.select_for_update(no_key=True, skip_locked=True, of=["self"]).values_list(
            "pk", flat=True
        )
    )
    Assignment.objects.filter(pk__in=ids).update(annotator=heir.user, pinned=True)
    Claim.objects.bulk_create(
        (Claim(assignment_id=pk, annotator=heir.user) for pk in ids), ignore_conflicts=True
    )
    details = {"user": leaver.user_id, "to": heir.user_id, "slots": len(ids)}
    log_event(manager.campaign, manager.user, "work_reassigned", **details)
    return len(ids), release_slots(held_slots(leaver))
