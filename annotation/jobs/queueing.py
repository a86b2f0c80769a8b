"""Asking for a job, and waking a worker for it."""

import logging
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.utils import timezone, translation
from django.utils.module_loading import import_string

from annotation.jobs.kinds import KINDS
from annotation.models import Campaign, Job, Queue, Worker
from annotation.models.jobs import LEASE

TASK_NAME = "polyseme.run_job"
# The jobs of Queue.MODELS go here instead, for as long as a worker takes them.
GPU_QUEUE = "gpu"

_logger = logging.getLogger(__name__)


def enqueue(
    kind: str,
    parameters: dict[str, Any],
    *,
    requested_by: User | None,
    campaign: Campaign | None = None,
    key: str = "",
) -> Job:
    """Make a job, or return the waiting one that has the same key."""
    job = Job(
        kind=kind,
        parameters=parameters,
        key=key,
        campaign=campaign,
        requested_by=requested_by,
        language=translation.get_language() or settings.LANGUAGE_CODE,
    )
    if key and (waiting := Job.objects.filter(key=key, status=Job.Status.QUEUED).first()):
        return waiting
    try:
        with transaction.atomic():
            job.save()
    except IntegrityError:
        # Another request made it between the look and the insert.
        if not key:
            raise
        return Job.objects.filter(key=key).latest("pk")
    # The job stands even if the database goes away before its message is sent.
    transaction.on_commit(lambda: wake_worker(job), robust=True)
    return job


def cancel(job: Job) -> None:
    """Stop the job at its next report of progress."""
    Job.objects.unfinished().filter(pk=job.pk).update(
        status=Job.Status.CANCELLED, finished_at=timezone.now()
    )


def retry(job: Job) -> bool:
    """Queue a failed job again, in its requester's name. False if it or its like already is."""
    failed, now = Job.objects.filter(pk=job.pk, status=Job.Status.FAILED), timezone.now()
    try:
        with transaction.atomic():
            queued = failed.update(
                status=Job.Status.QUEUED,
                error="",
                dismissed=False,
                finished_at=None,
                available_at=now,
                sent_at=now,
            )
    except IntegrityError:
        return False
    if queued:
        transaction.on_commit(lambda: wake_worker(job), robust=True)
    return bool(queued)


def dismiss(job: Job) -> None:
    """Take a failed job off the status page. Whoever asked for it can still read why it failed."""
    Job.objects.filter(pk=job.pk, status=Job.Status.FAILED).update(dismissed=True)


def wake_worker(job: Job) -> None:
    # Loaded here, so that a command that starts no job does not wait for Celery.
    from kombu.exceptions import OperationalError

    celery = import_string(settings.WORKER_APP)
    arguments = [job.pk, timezone.now().isoformat()]
    try:
        celery.send_task(TASK_NAME, arguments, queue=_queue_for(job), retry=False)
    except (OperationalError, OSError) as error:
        _logger.warning("Job %s will be sent again; the broker did not answer: %s", job.pk, error)


def has_worker(job: Job) -> bool:
    return Worker.objects.serving(_queue_for(job)).exists()


def resend_due_jobs(*, unsent_for: timedelta = LEASE) -> None:
    """Make up for lost messages and dead workers, since brokers cannot be trusted to."""
    now = timezone.now()
    for job in Job.objects.due().filter(sent_at__lte=now - unsent_for).order_by("pk"):
        Job.objects.filter(pk=job.pk).update(sent_at=now)
        wake_worker(job)


def _queue_for(job: Job) -> str:
    queue = KINDS[job.kind].queue
    on_gpu = queue == Queue.MODELS and Worker.objects.serving(GPU_QUEUE).exists()
    return GPU_QUEUE if on_gpu else str(queue)
