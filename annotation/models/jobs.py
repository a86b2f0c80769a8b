"""Work for the workers, and the workers themselves."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from annotation.models.campaigns import Campaign

# A worker or a job that has given no sign of life for this long is taken for dead.
LEASE = timedelta(seconds=20)


class Queue(models.TextChoices):
    DEFAULT = "default"
    MODELS = "models"


class JobQuerySet(models.QuerySet["Job"]):
    def unfinished(self) -> "JobQuerySet":
        return self.filter(status__in=[Job.Status.QUEUED, Job.Status.RUNNING])

    def due(self) -> "JobQuerySet":
        """Jobs that no living worker holds, and whose time has come."""
        return self.unfinished().filter(available_at__lte=timezone.now())


class Job(models.Model):
    """What a worker must do and how far it has got. The message only wakes a worker."""

    class Status(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", pgettext_lazy("a job", "Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    kind = models.CharField(max_length=40)
    parameters = models.JSONField(default=dict)
    # Waiting jobs with the same key are one job.
    key = models.CharField(max_length=200, blank=True)
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="jobs")
    # None for work that the system asked for itself.
    requested_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="jobs")
    language = models.CharField(max_length=10)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    # What a chunk leaves for the next one.
    state = models.JSONField(default=dict)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    report = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    # A failure that the administrator has taken off the status page.
    dismissed = models.BooleanField(default=False)
    # A worker holds the job by pushing this into the future.
    available_at = models.DateTimeField(default=timezone.now)
    # Drawn at each start, so that a worker taken for dead can never pass for its successor.
    holder = models.UUIDField(null=True)
    sent_at = models.DateTimeField(default=timezone.now)
    # Starts since a chunk last ended: more than one means that a worker died on it.
    attempts = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["status", "available_at"])]
        constraints = [
            models.UniqueConstraint(
                fields=["key"],
                condition=models.Q(status="queued") & ~models.Q(key=""),
                name="one_waiting_job_a_key",
            )
        ]

    @property
    def finished(self) -> bool:
        return self.status not in (Job.Status.QUEUED, Job.Status.RUNNING)


class WorkerQuerySet(models.QuerySet["Worker"]):
    def serving(self, queue: str) -> "WorkerQuerySet":
        return self.filter(queue=queue, seen_at__gt=timezone.now() - LEASE)


class Worker(models.Model):
    """A worker's latest sign of life on a queue."""

    name = models.CharField(max_length=300)
    queue = models.CharField(max_length=10, choices=Queue)
    seen_at = models.DateTimeField()
    # Empty for a worker that computes on the CPU.
    gpu = models.TextField(blank=True)
    key_digest = models.CharField(max_length=16, blank=True)

    objects = WorkerQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "queue"], name="one_worker_a_name")]
