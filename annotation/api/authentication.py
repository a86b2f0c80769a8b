"""`Authorization: Token …`, checked against stored digests."""

from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from annotation.accounts.users import token_owner


class HashedTokenAuthentication(TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if user := token_owner(key):
            return user, None
        raise AuthenticationFailed(_("This token is not valid."))


def caller(request: Request) -> User:
    """The person behind a request that the permission check has let through."""
    assert isinstance(request.user, User)
    return request.user
