"""Workers, queues and failed jobs, as the site's administrator may see them."""

from dataclasses import dataclass
from datetime import datetime

from django.contrib.auth.models import User
from django.db.models import Count, Min, Q
from django.utils import timezone

from annotation.jobs.kinds import KINDS
from annotation.models import Job, Queue, Worker
from annotation.models.jobs import LEASE, JobQuerySet
from annotation.rules.policies import memberships_of
from annotation.site.operation.host import key_digest

JOBS_SHOWN = 50


@dataclass(frozen=True)
class WorkerState:
    host: str
    process: str
    queues: list[str]
    gpu: str
    seen_at: datetime
    alive: bool
    has_our_key: bool


@dataclass(frozen=True)
class QueueState:
    name: str
    workers: int
    running: int
    waiting: int
    waiting_since: datetime | None


@dataclass(frozen=True)
class JobState:
    """`error` is None where it is not for the administrator to read."""

    pk: int
    title: str
    campaign: str | None
    requested_by: str | None
    at: datetime
    error: str | None


def worker_states() -> list[WorkerState]:
    """Workers are forgotten an hour after their last sign of life."""
    states: dict[str, WorkerState] = {}
    for row in Worker.objects.order_by("-seen_at"):
        process, _at, host = row.name.rpartition("@")
        alive, ours = row.seen_at > timezone.now() - LEASE, row.key_digest == key_digest()
        state = WorkerState(host, process, [], row.gpu, row.seen_at, alive, ours)
        states.setdefault(row.name, state).queues.append(row.queue)
    for state in states.values():
        state.queues.sort()
    return sorted(states.values(), key=lambda state: (not state.alive, state.host, state.queues))


def queue_states() -> list[QueueState]:
    """From the jobs' rows: the broker's messages only wake workers, and may be lost or doubled."""
    # A job between two chunks, or whose worker died, is waiting too.
    held = Q(status=Job.Status.RUNNING, holder__isnull=False, available_at__gt=timezone.now())
    states = []
    for queue in Queue.values:
        kinds = [name for name, kind in KINDS.items() if kind.queue == queue]
        jobs = Job.objects.unfinished().filter(kind__in=kinds)
        figures = jobs.aggregate(
            running=Count("pk", filter=held),
            waiting=Count("pk", filter=~held),
            waiting_since=Min("created_at", filter=~held),
        )
        states.append(QueueState(queue, Worker.objects.serving(queue).count(), **figures))
    return states


def failed_jobs(administrator: User) -> list[JobState]:
    """The latest ones, newest first."""
    jobs = Job.objects.filter(status=Job.Status.FAILED, dismissed=False)
    return _states(jobs.order_by("-finished_at"), administrator)


def postponed_jobs(administrator: User) -> list[JobState]:
    """Those that met trouble and will try again by themselves, as when a model cannot be had."""
    return _states(Job.objects.unfinished().exclude(error="").order_by("pk"), administrator)


def _states(jobs: JobQuerySet, administrator: User) -> list[JobState]:
    rows = jobs.select_related("campaign", "requested_by")[:JOBS_SHOWN]
    return [
        JobState(
            job.pk,
            str(KINDS[job.kind].title) if job.kind in KINDS else job.kind,
            job.campaign.name if job.campaign else None,
            job.requested_by.username if job.requested_by else None,
            job.finished_at or job.available_at,
            job.error if _may_read_error(job, administrator) else None,
        )
        for job in rows
    ]


def _may_read_error(job: Job, administrator: User) -> bool:
    # An error may quote a label, and an administrator may be an annotator. The jobs that nobody
    # asked for prepare suggestions, and their errors are about the model.
    if job.requested_by is None:
        return True
    is_member = not job.campaign or memberships_of(administrator).filter(campaign=job.campaign)
    return job.requested_by == administrator and bool(is_member)
