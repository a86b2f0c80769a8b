"""Deciding when a campaign's suggestions need a worker."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q
from django.utils import timezone

from annotation.jobs.queueing import cancel, enqueue
from annotation.models import Campaign, Decision, Job, Preparation
from annotation.models.jobs import JobQuerySet
from annotation.rules.event_log import log_event
from annotation.suggestions.sources import encoder_of, source_of

JOB_KIND = "prepare_suggestions"
_REST_AFTER_FAILURE = timedelta(minutes=15)


def preparation_of(campaign: Campaign) -> Preparation | None:
    """What is stored, or being made, for the campaign's present source."""
    return campaign.preparations.filter(**source_of(campaign).identity()).order_by("pk").last()


def preparation_jobs(campaign: Campaign) -> JobQuerySet:
    return Job.objects.filter(campaign=campaign, kind=JOB_KIND)


def request_preparation(campaign: Campaign) -> Job:
    key = f"{JOB_KIND} {campaign.pk}"
    parameters = {"encoder": encoder_of(campaign)}
    return enqueue(JOB_KIND, parameters, requested_by=None, campaign=campaign, key=key)


def request_due_preparations() -> None:
    """Called by the heartbeat of workers that run models, so that no request waits on it."""
    lately = timezone.now() - _REST_AFTER_FAILURE
    jobs = Job.objects.filter(kind=JOB_KIND, campaign=OuterRef("pk"))
    busy = jobs.filter(Q(finished_at=None) | Q(status=Job.Status.FAILED, finished_at__gt=lately))
    campaigns = (
        Campaign.objects.filter(~Exists(busy))
        .exclude(status=Campaign.Status.CLOSED)
        .exclude(suggestions=Campaign.Suggestions.OFF)
    )
    newest = last_decision_id()
    for campaign in campaigns.defer("guidelines"):
        done = preparation_of(campaign)
        if not source_of(campaign).alone and (
            done is None
            or done.stale
            or done.draws != len(campaign.draws)
            or newest >= done.next_decision
        ):
            request_preparation(campaign)


def last_decision_id() -> int:
    return Decision.objects.aggregate(last=Max("pk"))["last"] or 0


@transaction.atomic
def change_encoder(campaign: Campaign, encoder: str, *, actor: User | None) -> None:
    """Use this hub name or folder, or the site's default if blank, and start on it at once."""
    before, campaign.encoder = encoder_of(campaign), encoder.strip()
    campaign.save(update_fields=["encoder"])
    if before != encoder_of(campaign):
        log_event(campaign, actor, "encoder_changed", before=before, after=encoder_of(campaign))
        campaign.preparations.exclude(encoder=encoder_of(campaign)).delete()
    for job in preparation_jobs(campaign).unfinished():
        cancel(job)
    if campaign.suggestions != Campaign.Suggestions.OFF:
        request_preparation(campaign)
