"""Accounts that an OpenID Connect provider vouches for.

An identity is an issuer and a subject. Names and e-mail addresses are never compared: whoever
chooses theirs at the provider, or invites that name here, could become someone else.
"""

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from annotation.accounts.invitations import accept_invitation
from annotation.models import Identity
from core.errors import ConflictError


def identity_owner(issuer: str, subject: str) -> User | None:
    owners = User.objects.filter(identity__issuer=issuer, identity__subject=subject)
    return owners.filter(is_active=True).first()


def link_identity(user: User, issuer: str, subject: str) -> None:
    """Let this identity open the account, in place of any other."""
    try:
        Identity.objects.update_or_create(
            user=user, defaults={"issuer": issuer, "subject": subject}
        )
    except IntegrityError as error:
        raise ConflictError(_("This identity already opens another account here.")) from error


@transaction.atomic
def accept_with_identity(invitation_id: int, issuer: str, subject: str) -> User | None:
    """Spend the link on an identity instead of a password. None if it no longer works."""
    if user := accept_invitation(invitation_id, None):
        link_identity(user, issuer, subject)
    return user


def unlink_identity(user: User) -> None:
    if not user.has_usable_password():
        raise ConflictError(_("This account has no password, so nothing else would open it."))
    Identity.objects.filter(user=user).delete()
