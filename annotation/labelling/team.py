"""What a manager does about the team: inviting people, and moving a leaver's work."""

from collections import Counter
from collections.abc import Collection, Iterable

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _

from annotation.accounts.invitations import inviter, issue_invitation, may_open, renew_invitation
from annotation.accounts.users import can_log_in, find_accounts, find_or_create_account
from annotation.campaigns.members import add_member, consequences, set_roles
from annotation.models import Item, Label, Membership, Role
from annotation.rules.event_log import log_event
from annotation.rules.locks import halt_work
from annotation.rules.offers import eligible_slots, movable_slots
from annotation.rules.policies import labellers, memberships_of, open_units
from annotation.rules.slots import hand_over, release_slots
from core.errors import ConflictError, PolysemeError
from core.lookups import find


@transaction.atomic
def invite(manager: Membership, username: str, role: Role) -> tuple[User, str | None]:
    """Add the person. Only a new account comes with a link; its owner logs in to any other."""
    user, created = find_or_create_account(username)
    add_member(manager.campaign, user, role, actor=manager.user)
    return user, issue_invitation(user, by=manager.user) if created else None


@transaction.atomic
def enrol(
    manager: Membership, username: str, roles: Collection[Role], *, confirmed: bool
) -> tuple[Membership, str | None]:
    """Invite the person or change their roles, in one step. What warrants a warning is refused."""
    halt_work(manager.campaign_id)
    places = manager.campaign.members.filter(user__in=find_accounts([username]).values())
    person, link = places.first(), None
    if not confirmed and (warnings := _warnings(manager, username, person, roles)):
        raise ConflictError(" ".join([*warnings, _("To go on, send it again as confirmed.")]))
    if roles and not (person and person.roles):
        # Annotator first: whoever has overseen a campaign can no longer label it blind.
        user, link = invite(manager, username, next(r for r in Role if r in roles))
        places = manager.campaign.members.filter(user=user)
    return set_roles(find(places), roles, actor=manager.user), link


def _warnings(
    manager: Membership, username: str, person: Membership | None, roles: Collection[Role]
) -> list[str]:
    doubt = _("%(name)s was invited by %(by)s, who may have kept the link to that account.")
    doubts = invited_by_others(manager, [username] if roles else []).items()
    return [
        *(doubt % {"name": user, "by": by} for user, by in doubts),
        *(consequences(person, roles, manager.user) if person else ()),
    ]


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
    halt_work(manager.campaign_id)
    released = release_slots(movable_slots(manager).filter(annotator=leaver.user))
    log_event(manager.campaign, manager.user, "work_released", user=leaver.user_id, slots=released)
    return released


@transaction.atomic
def reassign_work(manager: Membership, leaver: Membership, heir: Membership) -> tuple[int, int]:
    """Give the heir the leaver's unlabelled slots; return how many moved, and how many were freed.

    Those of items that the heir has already labelled, skipped or finished go to the pool.
    """
    halt_work(manager.campaign_id)
    if heir == leaver or not labellers().filter(pk=heir.pk).exists():
        raise PolysemeError(_("Choose another annotator to take over this work."))
    work = movable_slots(manager).filter(annotator=leaver.user)
    moved = hand_over(work.filter(pk__in=eligible_slots(heir)), heir)
    details = {"user": leaver.user_id, "to": heir.user_id, "slots": moved}
    log_event(manager.campaign, manager.user, "work_reassigned", **details)
    return moved, release_slots(work)


def work_counts(manager: Membership) -> tuple[Counter[int], Counter[int]]:
    """By person's id, the items that they have labelled, and those that they hold.

    On a unit that the manager still labels, an answer that was withdrawn still counts.
    """
    blind = open_units(manager)
    slots = manager.campaign.assignments.filter(label__isnull=False).exclude(item__unit__in=blind)
    given = Label.objects.filter(item__unit__in=blind).exclude(item__purpose=Item.Purpose.TRAINING)
    return _items_each(slots) + _items_each(given), _items_each(movable_slots(manager))


def _items_each(rows: QuerySet) -> Counter[int]:
    return Counter(dict(rows.values_list("annotator").annotate(Count("item", distinct=True))))
