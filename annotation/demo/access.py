"""The link that opens the demo. Its accounts have no password."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.core.signing import BadSignature, TimestampSigner

from annotation.accounts.users import can_log_in
from annotation.models import Role
from core.lookups import NotFoundError, find

CAMPAIGN_NAME = "demo"

_LINK_LIFETIME = timedelta(days=7)


def demo_link() -> str:
    return f"{settings.SITE_URL}/demo/{_signer().sign(CAMPAIGN_NAME)}/"


def is_demo_secret(secret: str) -> bool:
    try:
        return _signer().unsign(secret, max_age=_LINK_LIFETIME) == CAMPAIGN_NAME
    except BadSignature:
        return False


def visitor_name(role: Role) -> str:
    return f"demo-{role.value}"


def visitor_account(role: Role) -> User:
    """The demo's account for this role, unless it has since become someone's own."""
    visitors = User.objects.filter(is_active=True, is_staff=False, is_superuser=False)
    user = find(visitors, username=visitor_name(role), memberships__campaign__name=CAMPAIGN_NAME)
    if can_log_in(user):
        raise NotFoundError
    return user


def _signer() -> TimestampSigner:
    return TimestampSigner(salt="polyseme.demo", sep=".")
