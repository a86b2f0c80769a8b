"""Django's sessions in the database, read by a prepared statement since each label needs one."""

from datetime import datetime
from typing import Any

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from core.prepared import Prepared


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        if found := _unexpired(self.session_key, timezone.now()):
            return self.decode(found[0])
        return super().load()


@Prepared
def _unexpired(key: str, now: datetime) -> QuerySet[Session, str]:
    sessions = Session.objects.filter(session_key=key, expire_date__gt=now)
    return sessions.values_list("session_data", flat=True)
