"""Telling people why suggestions are absent."""

from dataclasses import dataclass

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from annotation.models import Campaign, Job, Queue, Worker
from annotation.suggestions.scheduling import preparation_jobs, preparation_of
from annotation.suggestions.sources import source_of


class State(TextChoices):
    OFF = "off", _("Suggestions are off.")
    WAITING = "waiting", _("No worker is running, so there are no new suggestions for now.")
    LOADING = "loading", _("The model is loading; the first time, it has to be downloaded.")
    ENCODING = "encoding", _("The model is reading the sentences. Some have no suggestion yet.")
    READY = "ready", _("Suggestions are ready.")
    FAILED = "failed", _("The model could not be loaded or run. It will be tried again.")


@dataclass(frozen=True)
class Status:
    """`job` is the latest preparation, whose error is for managers: it may name a folder."""

    state: State
    job: Job | None = None


def suggestion_status(campaign: Campaign) -> Status:
    off = campaign.suggestions == Campaign.Suggestions.OFF
    if off or campaign.status == Campaign.Status.CLOSED:
        return Status(State.OFF)
    preparation = preparation_of(campaign)
    if source_of(campaign).alone or (preparation and not preparation.stale):
        return Status(State.READY)
    job = preparation_jobs(campaign).order_by("pk").last()
    if job and job.error:
        return Status(State.FAILED, job)
    if not Worker.objects.serving(Queue.MODELS).exists():
        return Status(State.WAITING, job)
    return Status(State.ENCODING if preparation else State.LOADING, job)
