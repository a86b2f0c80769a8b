"""Who may call the API at all."""

from typing import Any

from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request

from annotation.api.authentication import caller


def account_name(user: User) -> str:
    return f"{user.pk}-{int(user.date_joined.timestamp())}"


class IsIntendedAccount(IsAuthenticated):
    """A page names the account that it was made for, as `data-account` in base.html does.

    On a shared computer, a tab left open must not send its answers under the next person's login.
    """

    def has_permission(self, request: Request, view: Any) -> bool:
        if not super().has_permission(request, view):
            return False
        account = account_name(caller(request))
        if request.headers.get("X-Polyseme-Account", account) != account:
            raise AuthenticationFailed(_("Someone else is now logged in on this browser."))
        return True
