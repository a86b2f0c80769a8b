"""Remembering what a form answered, in a way that only its sender can read.

A form's `secret` is made from all that was sent, the page's random token included. It is never
stored, so the links and tokens in a result cannot be read from the database, even with the site's
secret key.
"""

from base64 import urlsafe_b64encode
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import orjson
from cryptography.fernet import Fernet
from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotation.models import SentForm
from core import limits


@dataclass(frozen=True)
class Sending:
    """One form, with the values that it had, from one browser."""

    secret: str
    browser: str

    def begin(self) -> bool:
        """Take the right to carry the form out, which one request gets, in whatever process."""
        if (sent := self._row()) and not _is_old(sent):
            return False
        # Once its sender has gone on to another form, the same values may mean something new.
        superseded = Q(browser=self.browser) | Q(browser_after=self.browser)
        superseded &= ~Q(result="") & ~Q(digest=self._digest)
        SentForm.objects.filter(superseded | Q(sent_at__lte=_oldest_kept())).delete()
        mine = {"browser": self.browser, "browser_after": self.browser}
        return SentForm.objects.get_or_create(digest=self._digest, defaults=mine)[1]

    def end(self, result: dict[str, Any], browser_after: str) -> None:
        sealed = self._seal.encrypt(orjson.dumps(result)).decode()
        SentForm.objects.filter(pk=self._digest).update(result=sealed, browser_after=browser_after)

    def give_up(self) -> None:
        SentForm.objects.filter(pk=self._digest).delete()

    def is_anothers(self) -> bool:
        sent = self._row()
        return sent is not None and not self._owns(sent)

    def result(self) -> dict[str, Any] | None:
        sent = self._row()
        if sent is None or _is_old(sent) or not sent.result or not self._owns(sent):
            return None
        return dict(orjson.loads(self._seal.decrypt(sent.result)))

    def _owns(self, sent: SentForm) -> bool:
        return self.browser in (sent.browser, sent.browser_after)

    def _row(self) -> SentForm | None:
        return SentForm.objects.filter(pk=self._digest).first()

    @property
    def _digest(self) -> str:
        return self._derived("digest").hex()

    @property
    def _seal(self) -> Fernet:
        return Fernet(urlsafe_b64encode(self._derived("seal")))

    def _derived(self, purpose: str) -> bytes:
        return salted_hmac(f"sent form: {purpose}", self.secret, algorithm="sha256").digest()


def _is_old(sent: SentForm) -> bool:
    return sent.sent_at <= _oldest_kept()


def _oldest_kept() -> datetime:
    return timezone.now() - timedelta(minutes=limits.FORM_RESULT_MINUTES)
