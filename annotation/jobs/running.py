"""Running one chunk of a job."""

import logging
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any, TypeVar

from django.db.models import F
from django.utils import timezone, translation
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from annotation.jobs.kinds import KINDS
from annotation.jobs.queueing import wake_worker
from annotation.models import Job
from annotation.models.jobs import LEASE, JobQuerySet
from core.database import OUTAGES
from core.disk import disk_full_message, is_disk_full
from core.errors import PolysemeError
from core.progress import Progress
from core.staging import NameInUseError, Staged

S = TypeVar("S", bound=Staged)

_MOST_ATTEMPTS = 5
_WAIT_FOR_A_NAME = timedelta(seconds=10)
_SECONDS_BETWEEN_REPORTS = 0.5

_logger = logging.getLogger(__name__)
_held: set[uuid.UUID | None] = set()


class JobCancelledError(Exception):
    """Raised inside a handler, so that it cleans up as it would after any failure."""


class RetryLaterError(Exception):
    """The job cannot go on now. Its message is shown meanwhile."""

    def __init__(self, message: str, delay: timedelta) -> None:
        super().__init__(message)
        self.delay = delay


def run_chunk(job_id: int, sent: str | None = None) -> None:
    """Run the job's next chunk, unless it is finished or another worker has it.

    `sent` is when the message was sent, in ISO 8601.
    """
    try:
        if job := _take(job_id, sent):
            started = time.monotonic()
            with translation.override(job.language):
                outcome = _run(job)
            _log_chunk(job, outcome, time.monotonic() - started)
    except OUTAGES as error:
        # The lease runs out, and the job is sent again.
        _logger.warning("Job %s waits for the database: %s", job_id, error)


def progress_of(job: Job) -> Progress:
    """Return a callback that stores the job's progress, and raises once it is to stop."""
    next_report = 0.0

    def report(done: int, total: int) -> None:
        nonlocal next_report
        job.done, job.total = done, total
        if time.monotonic() >= next_report:
            next_report = time.monotonic() + _SECONDS_BETWEEN_REPORTS
            if not _still_ours(job).unfinished().update(done=done, total=total):
                raise JobCancelledError

    return report


def made_earlier(job: Job, model: type[S]) -> S | None:
    """What the job was to make, if a worker died between making it and saying so."""
    made = model.called(job.parameters["name"]) if job.attempts > 1 else None
    return made if made and made.created_at >= job.created_at else None


def renew_leases() -> None:
    """Keep hold of the jobs that this process is running."""
    held = Job.objects.unfinished().filter(holder__in=list(_held))
    held.update(available_at=timezone.now() + LEASE)


def _take(job_id: int, sent: str | None = None) -> Job | None:
    row, holder = Job.objects.filter(pk=job_id), uuid.uuid4()
    # A job that waits is sent several times. If each copy ran a chunk and sent the next,
    # a long job would take as many turns for one turn of a short job.
    unserved = row.filter(available_at__lte=datetime.fromisoformat(sent)) if sent else row
    taken = unserved.due().update(
        status=Job.Status.RUNNING,
        available_at=timezone.now() + LEASE,
        attempts=F("attempts") + 1,
        holder=holder,
    )
    return row.filter(holder=holder).first() if taken else None


def _run(job: Job) -> str:
    """Return the outcome, for the log."""
    try:
        with _holding(job):
            report = _call_handler(job)
    except JobCancelledError:
        return "cancelled"
    except RetryLaterError as error:
        _hand_back(job, error=str(error), available_at=timezone.now() + error.delay)
        return "postponed"
    except NameInUseError as error:
        # Perhaps by this job's last worker, which has yet to learn that it must stop.
        later = timezone.now() + _WAIT_FOR_A_NAME
        _hand_back(job, attempts=job.attempts - 1, error=str(error), available_at=later)
        return "postponed"
    except Exception as error:
        return _fail(job, error)
    _conclude_chunk(job, report)
    return "continued" if report is None else "done"


def _fail(job: Job, error: Exception) -> str:
    if is_disk_full(error):
        _logger.error("Job %s failed: the disk is full", job.pk)
        outcome, message = "refused", disk_full_message()
    elif isinstance(error, PolysemeError):
        outcome, message = "refused", str(error)
    elif isinstance(error, OUTAGES):
        raise error
    else:
        _logger.exception("Job %s failed", job.pk, extra={"job": job.pk, "kind": job.kind})
        outcome = "failed"
        message = _("An unexpected error stopped this job. The worker's log has the details.")
    _finish(job, status=Job.Status.FAILED, error=message)
    return outcome


def _log_chunk(job: Job, outcome: str, seconds: float) -> None:
    fields = {"job": job.pk, "kind": job.kind, "outcome": outcome, "seconds": round(seconds, 3)}
    _logger.info("Job %s (%s): %s", job.pk, job.kind, outcome, extra={"event": "job", **fields})


def _still_ours(job: Job) -> JobQuerySet:
    # A worker that was only cut off may come back to a job that another has taken since.
    return Job.objects.filter(pk=job.pk, holder=job.holder)


@contextmanager
def _holding(job: Job) -> Iterator[None]:
    _held.add(job.holder)
    try:
        yield
    finally:
        _held.discard(job.holder)


def _call_handler(job: Job) -> dict[str, Any] | None:
    if job.attempts > _MOST_ATTEMPTS:
        raise PolysemeError(_("The worker stopped each time it tried. It may lack memory."))
    report: dict[str, Any] | None = import_string(KINDS[job.kind].handler)(job)
    return report


def _conclude_chunk(job: Job, report: dict[str, Any] | None) -> None:
    if report is None:
        _hand_back(job, error="", available_at=timezone.now(), sent_at=timezone.now())
        wake_worker(job)
    else:
        _finish(job, status=Job.Status.DONE, error="", report=report)


def _hand_back(job: Job, attempts: int = 0, **changes: Any) -> None:
    reached = {"state": job.state, "done": job.done, "total": job.total}
    _still_ours(job).update(attempts=attempts, holder=None, **reached, **changes)


def _finish(job: Job, **changes: Any) -> None:
    # Even over a cancellation that came too late: the work is done, and the row must say so.
    _hand_back(job, finished_at=timezone.now(), **changes)
