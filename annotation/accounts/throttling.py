"""Limiting guesses at passwords, across all web processes.

A try counts against its name from its address, against its address, and against its name. A try
from a browser in which that person has logged in counts against that browser alone, so nobody
elsewhere can lock them out of it.
"""

from datetime import timedelta
from typing import NamedTuple

from django.db.models import Count, Q
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from annotation.accounts.users import name_key
from annotation.models import LoginAttempt
from core import limits
from core.errors import ThrottledError


class Source(NamedTuple):
    """Where a try comes from: an address or, if `known`, a browser of the account's owner."""

    key: str
    known: bool


def count_attempt(username: str, source: Source) -> None:
    """Count a try before its password is checked, so that guesses sent at once all count."""
    window = timedelta(minutes=limits.LOGIN_MINUTES)
    LoginAttempt.objects.filter(created_at__lt=timezone.now() - window).delete()
    attempt = LoginAttempt.objects.create(
        name=name_mark(username), source=_mark(source.key), known=source.known
    )
    if _is_one_too_many(attempt):
        # A refused try is no guess. Counting it would let one typist use up a whole lab's share.
        attempt.delete()
        raise ThrottledError(
            _("Too many wrong passwords. Try again in %d minutes.") % limits.LOGIN_MINUTES
        )


def forgive_attempts(username: str, source: Source) -> None:
    """The password was right."""
    LoginAttempt.objects.filter(name=name_mark(username), source=_mark(source.key)).delete()


def name_mark(username: str) -> str:
    """What is stored for a typed name, which may be a password typed in the wrong field."""
    return _mark(name_key(username))


def _is_one_too_many(attempt: LoginAttempt) -> bool:
    name, source = Q(name=attempt.name), Q(source=attempt.source)
    tries = LoginAttempt.objects.filter(name | source, known=attempt.known).aggregate(
        of_both=Count("pk", filter=name & source),
        of_name=Count("pk", filter=name),
        of_source=Count("pk", filter=source),
    )
    if tries["of_both"] > limits.LOGINS_A_NAME_AND_SOURCE:
        return True
    return not attempt.known and bool(
        tries["of_name"] > limits.LOGINS_A_NAME or tries["of_source"] > limits.LOGINS_AN_ADDRESS
    )


def _mark(text: str) -> str:
    return salted_hmac("polyseme.throttling", text, algorithm="sha256").hexdigest()[:32]
