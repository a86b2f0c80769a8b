"""One job for a request, however often it is sent."""

import hashlib
import json
from collections.abc import Callable
from typing import Any

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from annotation.jobs.queueing import enqueue
from annotation.jobs.uploads import delete_upload, file_digest, save_upload
from annotation.models import Campaign, Job

# Checks a request, whose files it finds under `upload`, and gives its job's kind and parameters.
Prepare = Callable[[dict[str, Any]], tuple[str, dict[str, Any]]]
# Whether what a finished job made is still there.
Stands = Callable[[Job], bool]


def enqueue_once(
    subject: str,
    given: dict[str, Any],
    prepare: Prepare,
    *,
    user: User,
    campaign: Campaign | None = None,
    stands: Stands = lambda job: False,
) -> Job:
    """Return this very request's job if it is under way or its work `stands`, or else a new one."""
    given = dict(given)
    files: list[UploadedFile] = given.pop("files", [])
    said = [user.pk, subject, campaign and campaign.pk, given, list(map(file_digest, files))]
    key = hashlib.sha256(json.dumps(said, sort_keys=True).encode()).hexdigest()
    if job := _earlier(user, key, stands):
        return job
    upload = save_upload(user, files) if files else None
    try:
        kind, parameters = prepare({**given, "upload": str(upload.pk)} if upload else given)
    except Exception:
        if upload:
            delete_upload(upload)
        raise
    with transaction.atomic():
        # Of two copies that come at once, the second waits here and finds the first one's job.
        User.objects.select_for_update(no_key=True).get(pk=user.pk)
        return _earlier(user, key, stands) or enqueue(
            kind, parameters, requested_by=user, campaign=campaign, key=key
        )


def _earlier(user: User, key: str, stands: Stands) -> Job | None:
    job = user.jobs.filter(key=key).order_by("pk").last()
    if job is None or not job.finished:
        return job
    return job if job.status == Job.Status.DONE and stands(job) else None
