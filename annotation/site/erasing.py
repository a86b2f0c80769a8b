"""Erasing a person, while their labels and decisions stay under a pseudonym."""

import re
import secrets
from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.models import Session
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.accounts.throttling import name_mark
from annotation.accounts.users import can_log_in, name_key
from annotation.campaigns.members import leave_all_campaigns
from annotation.jobs.queueing import cancel
from annotation.jobs.uploads import delete_upload
from annotation.models import Event, Identity, Job, LoginAttempt, Upload
from core.errors import ConflictError

# Where jobs and events quote files and people. Their other values name lemmas, campaigns and
# formats, and must not change because someone has the same name.
_FREE_TEXT = {"accounts", "file", "notes"}


@transaction.atomic
def erase_account(user: User, *, actor: User | None) -> str:
    """Close the account for good and take its name out of the database. Return the pseudonym."""
    _require_another_administrator(user)
    pseudonym = f"erased-{secrets.token_hex(4)}"
    leave_all_campaigns(user, actor=actor)
    for job in user.jobs.unfinished():
        cancel(job)
    _shut_out(user)
    _forget_name(user, pseudonym)
    user.former_names.all().delete()
    # Every other column goes back to its default. The row stays, for the labels to point at.
    blank = User(pk=user.pk, username=pseudonym, is_active=False)
    blank.set_unusable_password()
    blank.save()
    return pseudonym


def is_erased(user: User) -> bool:
    return not user.is_active and bool(re.fullmatch("erased-[0-9a-f]{8}", user.username))


def _require_another_administrator(user: User) -> None:
    # Locked, so that two administrators cannot erase each other at once.
    administrators = User.objects.filter(is_superuser=True, is_active=True).order_by("pk")
    others = [other for other in administrators.select_for_update(no_key=True) if other != user]
    if user.is_superuser and not any(map(can_log_in, others)):
        raise ConflictError(_("The site keeps at least one administrator. Name another one first."))


def _shut_out(user: User) -> None:
    user.api_tokens.all().delete()
    user.invitations.all().delete()
    user.groups.clear()
    user.user_permissions.clear()
    Identity.objects.filter(user=user).delete()
    LoginAttempt.objects.filter(name=name_mark(user.username)).delete()
    for session in list(Session.objects.all()):
        if session.get_decoded().get(SESSION_KEY) == str(user.pk):
            session.delete()


def _forget_name(user: User, pseudonym: str) -> None:
    names = _Names(user, pseudonym)
    about_user = {"content_type": ContentType.objects.get_for_model(User), "object_id": user.pk}
    LogEntry.objects.filter(**about_user).update(object_repr=pseudonym)
    for event in list(Event.objects.filter(details__has_any_keys=sorted(_FREE_TEXT))):
        if (details := names.out_of_record(event.details)) != event.details:
            Event.objects.filter(pk=event.pk).update(details=details)
    for job in Job.objects.values("pk", "error", "parameters", "report").iterator():
        clean = {field: names.out_of_record(job[field]) for field in ("parameters", "report")}
        clean["error"] = names.out_of(job["error"])
        if job | clean != job:
            Job.objects.filter(pk=job["pk"]).update(**clean)
    for upload in list(Upload.objects.all()):
        if upload.owner_id == user.pk or names.out_of(upload.names) != upload.names:
            delete_upload(upload)


class _Names:
    """Replaces a person's user names, full name and address, as whole words in any case."""

    def __init__(self, user: User, pseudonym: str) -> None:
        names = [user.username, *user.former_names.values_list("name", flat=True)]
        self._keys, self._pseudonym = set(map(name_key, names)), pseudonym
        known = sorted(filter(None, (user.email, user.get_full_name(), *names)), key=len)[::-1]
        # An import turns “Marie Dupont” into Marie_Dupont, and its messages may have either.
        spellings = (r"[\W_]+".join(map(re.escape, re.split("[ _]", name))) for name in known)
        self._pattern = re.compile(rf"(?<![^\W_])({'|'.join(spellings)})(?![^\W_])", re.IGNORECASE)

    def out_of_record(self, record: dict[str, Any]) -> Any:
        clean = record | {key: self.out_of(record[key]) for key in _FREE_TEXT & record.keys()}
        if isinstance(annotators := record.get("annotators"), list):
            clean["annotators"] = [
                self._pseudonym if name_key(name) in self._keys else name for name in annotators
            ]
        return clean

    def out_of(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.out_of(each) for each in value]
        if isinstance(value, dict):
            return {self.out_of(key): self.out_of(each) for key, each in value.items()}
        return self._pattern.sub(self._pseudonym, value) if isinstance(value, str) else value
