"""Checking a password at a limited rate, and knowing a person's browser again."""

import ipaddress
import secrets
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse

from annotation.accounts.throttling import Source, count_attempt, forgive_attempts, name_mark
from annotation.accounts.users import active_account, find_accounts

_COOKIE = "polyseme_browser"
_COOKIE_LIFETIME = timedelta(days=180)
_PEOPLE_A_BROWSER = 8


class ThrottledBackend(ModelBackend):
    """Every login form ends here, the admin site's too. Past the limit it raises ThrottledError."""

    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **kwargs: Any,
    ) -> User | None:
        if request is None or username is None:
            return None
        # A former name gives no further guesses.
        account = find_accounts([username]).get(username)
        username = account.username if account else username
        source = _source(request, username)
        count_attempt(username, source)
        user = super().authenticate(request, username, password)
        if user:
            forgive_attempts(username, source)
        return user

    def get_user(self, user_id: int) -> User | None:
        return active_account(user_id)


def remember_browser(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Note in a signed cookie that the person who has just logged in uses this browser."""
    browser, *names = _browser(request) or [secrets.token_hex(8)]
    names = list(dict.fromkeys([name_mark(request.user.get_username()), *names]))
    response.set_signed_cookie(
        _COOKIE,
        ".".join([browser, *names[:_PEOPLE_A_BROWSER]]),
        max_age=_COOKIE_LIFETIME,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def _browser(request: HttpRequest) -> list[str]:
    """The browser's id, then the marks of those who have logged in with it."""
    cookie = request.get_signed_cookie(_COOKIE, "", max_age=_COOKIE_LIFETIME)
    return cookie.split(".") if cookie else []


def _source(request: HttpRequest, username: str) -> Source:
    browser = _browser(request)
    if name_mark(username) in browser[1:]:
        return Source(browser[0], known=True)
    return Source(_address(request), known=False)


def _address(request: HttpRequest) -> str:
    peer = str(request.META.get("REMOTE_ADDR", ""))
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.BEHIND_TLS_PROXY else ""
    try:
        # The proxy writes the last entry; the client may have written the others.
        address = ipaddress.ip_address(forwarded.rpartition(",")[2].strip() or peer)
    except ValueError:
        return peer
    if isinstance(address, ipaddress.IPv6Address):
        # One subscriber has a whole /64 to choose addresses from.
        return str(address.ipv4_mapped or address.packed[:8].hex())
    return str(address)
