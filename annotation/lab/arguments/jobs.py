"""Naming a campaign's pipeline, and the job that parses its sentences."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.jobs.queueing import enqueue
from annotation.lab.arguments.parses import SENTENCES_A_STEP, parse_missing
from annotation.models import Assignment, Campaign, Item, Job
from annotation.rules.event_log import log_event
from core.text import digest
from corpora.models import Sentence
from corpora.pipelines import check_pipeline

_KIND = "parse_sentences"
_REST_AFTER_FAILURE = timedelta(minutes=15)


@transaction.atomic
def change_pipeline(campaign: Campaign, pipeline: str, *, actor: User | None) -> None:
    """Use this spaCy name or folder, or none if blank, and start on it at once."""
    if pipeline:
        check_pipeline(pipeline)
    if pipeline != campaign.pipeline:
        log_event(campaign, actor, "pipeline_changed", before=campaign.pipeline, after=pipeline)
        campaign.pipeline = pipeline
        campaign.save(update_fields=["pipeline"])
        # An encoder may read the parses.
        campaign.preparations.update(stale=True)
    if pipeline:
        _request_parsing(campaign)


def latest_parsing(campaign: Campaign) -> Job | None:
    """The last job for the campaign's present pipeline."""
    jobs = campaign.jobs.filter(kind=_KIND, parameters__pipeline=campaign.pipeline)
    return jobs.order_by("pk").last()


def ensure_parsing(campaign: Campaign) -> Job:
    """Have new items parsed, unless a job is at it or has just failed. Return that job."""
    job, lately = latest_parsing(campaign), timezone.now() - _REST_AFTER_FAILURE
    if job and (not job.finished_at or (job.error and job.finished_at > lately)):
        return job
    return _request_parsing(campaign)


def run_parsing(job: Job) -> dict[str, Any] | None:
    campaign = Campaign.objects.get(pk=job.campaign_id or 0)
    if campaign.pipeline != job.parameters["pipeline"]:
        return {}
    items = campaign.items.filter(pk__gt=job.state.get("item", 0)).order_by("pk")
    page = list(items.values_list("pk", flat=True)[:SENTENCES_A_STEP])
    # What annotators hold goes with every step, wherever they are in the campaign.
    slots = Assignment.objects.awaited().filter(campaign=campaign).order_by("rank")
    held = list(slots.values_list("item", flat=True)[:SENTENCES_A_STEP])
    parse_missing(_sentences(Item.objects.filter(pk__in=page + held)), campaign.pipeline)
    job.done, job.total = job.done + len(page), job.total or campaign.items.count()
    if len(page) < SENTENCES_A_STEP:
        return {}
    job.state["item"] = page[-1]
    return None


def _request_parsing(campaign: Campaign) -> Job:
    parameters = {"pipeline": campaign.pipeline}
    key = f"{_KIND} {campaign.pk} {digest(campaign.pipeline)}"
    return enqueue(_KIND, parameters, requested_by=None, campaign=campaign, key=key)


def _sentences(items: QuerySet[Item]) -> list[Sentence]:
    return list(Sentence.objects.filter(pk__in=items.values("occurrence__sentence")))
