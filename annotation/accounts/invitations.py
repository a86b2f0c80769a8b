"""One-time links that open an account: invitations, and the administrator's password resets.

Whoever makes a link can use it. So a manager's link opens only an account that holds nothing of
anyone else's, and that is asked again when the link is used.
"""

import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.accounts.users import can_log_in, find_accounts, require_active, secret_digest
from annotation.models import Identity, Invitation
from core.errors import ForbiddenError

_INVITATION_LIFETIME = timedelta(days=14)
_RESET_LIFETIME = timedelta(days=2)


def issue_invitation(user: User, *, by: User | None) -> str:
    """Return a link with which to choose the account's password. `by` is None for a command."""
    require_active(user)
    secret = secrets.token_urlsafe(24)
    Invitation.objects.create(
        user=user,
        issued_by=by,
        digest=secret_digest(secret),
        password_digest=secret_digest(user.password),
        expires_at=timezone.now() + (_RESET_LIFETIME if can_log_in(user) else _INVITATION_LIFETIME),
    )
    return f"{settings.SITE_URL}/invitations/{secret}/"


@transaction.atomic
def renew_invitation(user: User, *, by: User | None) -> str:
    """Return a new link, in place of the unused ones. The password works until it is used."""
    if not may_open(by, user):
        raise ForbiddenError(
            _("This account is in use. Only the site's administrator can open it.")
        )
    _unused(user).delete()
    return issue_invitation(user, by=by)


def may_open(issuer: User | None, user: User) -> bool:
    """Whether a link from this person may open the account."""
    if issuer is None:
        return True
    return issuer.is_active and (issuer.is_superuser or _is_untouched_invitee(issuer, user))


def inviter(user: User) -> User | None:
    """The manager who has held a link to this account, unless an administrator's came after."""
    links = user.invitations.filter(issued_by__is_superuser=False).select_related("issued_by")
    return link.issued_by if (link := links.last()) else None


def find_invitation(secret: str) -> Invitation | None:
    """Return the link's row, unless it is unknown, used, out of date or no longer allowed."""
    return _working(Q(digest=secret_digest(secret)))


@transaction.atomic
def accept_invitation(invitation_id: int, password: str | None) -> User | None:
    """Set the password, or none, and spend the account's links. None if this one no longer works.

    Whoever had the account before loses their sessions, tokens and identity.
    """
    # Of two submissions at once, the second waits here and then finds the password changed.
    User.objects.select_for_update(no_key=True, of=["self"]).filter(
        invitations=invitation_id
    ).first()
    invitation = _working(Q(pk=invitation_id))
    if invitation is None:
        return None
    user = invitation.user
    if can_log_in(user):
        user.api_tokens.all().delete()
        Identity.objects.filter(user=user).delete()
    user.set_password(password)
    user.save(update_fields=["password"])
    user.invitations.exclude(pk=invitation.pk).delete()
    return user


def first_administrator_link() -> str | None:
    """Return an invitation for a new administrator, while the site has none who can log in."""
    administrators = list(User.objects.filter(is_superuser=True, is_active=True))
    if any(map(can_log_in, administrators)):
        return None
    if not administrators:
        name = f"admin-{secrets.token_hex(2)}" if find_accounts(["admin"]) else "admin"
        administrators = [User.objects.create_superuser(name, password=None)]
    return issue_invitation(administrators[0], by=None)


def _working(which: Q) -> Invitation | None:
    links = Invitation.objects.filter(which, expires_at__gt=timezone.now(), user__is_active=True)
    link = links.select_related("user", "issued_by").first()
    unused = link and link.password_digest == secret_digest(link.user.password)
    return link if link and unused and may_open(link.issued_by, link.user) else None


def _unused(user: User) -> QuerySet[Invitation]:
    return user.invitations.filter(password_digest=secret_digest(user.password))


def _is_untouched_invitee(manager: User, user: User) -> bool:
    """Whether managers made the account, nobody has used it, and it is only in this one's teams."""
    if can_log_in(user) or user.last_login or user.is_staff or user.is_superuser:
        return False
    managed = manager.memberships.filter(is_manager=True).values("campaign")
    claims_of_others = (
        user.memberships.exclude(campaign__in=managed),
        user.invitations.exclude(issued_by__is_superuser=False),
        *(user.api_tokens, user.labels, user.decisions, user.groups, user.user_permissions),
    )
    return user.invitations.exists() and not any(rows.exists() for rows in claims_of_others)
