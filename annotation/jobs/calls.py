"""Having a worker call a function, for a page that needs its result and must not wait for it.

The call and the result are pickled into the storage, under the site's key: they may hold accounts,
and nothing is unpickled that this site did not write. No backup holds them.
"""

import pickle
from base64 import urlsafe_b64encode
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any
from uuid import uuid4

from cryptography.fernet import Fernet, InvalidToken
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from annotation.jobs.queueing import enqueue
from annotation.models import Job
from core import limits
from core.disk import store_file
from core.errors import ConflictError

KIND = "call"


def request_call(call: Callable[[], Any], key: str, *, user: User) -> Job:
    name = f"calls/{uuid4()}"
    _store(f"{name}-call", call)
    job = enqueue(KIND, {"name": name}, requested_by=user, key=key)
    if job.parameters["name"] != name:
        default_storage.delete(f"{name}-call")
    return job


def recent_call(key: str, *, user: User) -> Job | None:
    return user.jobs.filter(kind=KIND, key=key, created_at__gt=_long_ago()).order_by("pk").last()


def run_call(job: Job) -> dict[str, Any]:
    name = job.parameters["name"]
    if isinstance(result := _load(f"{name}-call")(), Iterator):
        result = list(result)
    default_storage.delete(f"{name}-result")
    _store(f"{name}-result", result)
    return {}


def result_of(job: Job) -> Any:
    """That of a finished job. A failure is told once, and the next request tries afresh."""
    try:
        if job.status != Job.Status.DONE:
            raise ConflictError(job.error or _("You cancelled this job."))
        return _load(f"{job.parameters['name']}-result")
    except ConflictError:
        Job.objects.filter(pk=job.pk).update(key="", dismissed=True)
        raise


def delete_old_calls() -> None:
    for job in Job.objects.filter(kind=KIND, finished_at__lt=_long_ago()):
        for part in ("call", "result"):
            default_storage.delete(f"{job.parameters['name']}-{part}")
        job.delete()


def _long_ago() -> datetime:
    return timezone.now() - timedelta(minutes=limits.WORKED_OUT_MINUTES)


def _store(name: str, value: Any) -> None:
    store_file(name, ContentFile(_cipher(name).encrypt(pickle.dumps(value))))


def _load(name: str) -> Any:
    with suppress(FileNotFoundError, InvalidToken), default_storage.open(name) as file:
        return pickle.loads(_cipher(name).decrypt(file.read()))
    raise ConflictError(_("What was worked out for this page is no longer kept. Open it again."))


def _cipher(name: str) -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac(__name__, name, algorithm="sha256").digest()))
