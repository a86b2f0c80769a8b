"""The jobs that draw a campaign's items."""

from typing import Any

from annotation.campaigns import lifecycle
from annotation.campaigns.sampling import Sampling
from annotation.jobs.running import made_earlier, progress_of
from annotation.models import Campaign, Job
from corpora.models import Corpus


def create_campaign(job: Job) -> dict[str, Any]:
    given = job.parameters
    campaign = made_earlier(job, Campaign)
    if campaign is None:
        campaign = Campaign(name=given["name"], inventory_id=given["inventory"], **given["rules"])
        lifecycle.create_campaign(
            campaign, *_source(job), manager=job.requested_by, progress=progress_of(job)
        )
    return _report(campaign)


def top_up(job: Job) -> dict[str, Any]:
    campaign = Campaign.objects.get(jobs=job)
    if job.attempts == 1 or len(campaign.draws) == job.parameters["draws"]:
        lifecycle.top_up(campaign, *_source(job), actor=job.requested_by, progress=progress_of(job))
        campaign.refresh_from_db()
    return _report(campaign)


def _source(job: Job) -> tuple[list[Corpus], Sampling]:
    corpora = [Corpus.objects.get(pk=pk) for pk in job.parameters["corpora"]]
    return corpora, Sampling(**job.parameters["sampling"])


def _report(campaign: Campaign) -> dict[str, Any]:
    return {"name": campaign.name, "items": campaign.draws[-1]["items"]}
