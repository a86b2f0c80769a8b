"""The jobs that draw a campaign's items."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.utils.translation import gettext as _

from annotation.campaigns import lifecycle
from annotation.campaigns.sampling import Sampling
from annotation.jobs.running import made_earlier, progress_of
from annotation.models import Campaign, Job
from core.errors import ConflictError
from corpora.models import Corpus


def draw_parameters(corpora: Sequence[Corpus], sampling: Sampling) -> dict[str, Any]:
    return {"corpora": [corpus.pk for corpus in corpora], "sampling": asdict(sampling)}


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
    since_preview = campaign.draws[job.parameters["draws"] :]
    corpora, sampling = _source(job)
    if not since_preview:
        lifecycle.top_up(
            campaign, corpora, sampling, actor=job.requested_by, progress=progress_of(job)
        )
        campaign.refresh_from_db()
        return _report(campaign)
    # An earlier try may have made the draw.
    asked = {**job.parameters["sampling"], "corpora": [corpus.name for corpus in corpora]}
    if asked.items() <= since_preview[0].items():
        return {"name": campaign.name, "items": since_preview[0]["items"]}
    raise ConflictError(_("Someone else has just added items. Look at the preview again."))


def _source(job: Job) -> tuple[list[Corpus], Sampling]:
    corpora = [Corpus.objects.get(pk=pk) for pk in job.parameters["corpora"]]
    return corpora, Sampling(**job.parameters["sampling"])


def _report(campaign: Campaign) -> dict[str, Any]:
    return {"name": campaign.name, "items": campaign.draws[-1]["items"]}
