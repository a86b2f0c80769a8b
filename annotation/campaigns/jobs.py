"""The jobs that draw a campaign's items, drop them, and change their rules."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.utils.translation import gettext as _

from annotation.campaigns import lifecycle
from annotation.campaigns.dropping import set_draw_dropped, set_lemma_dropped
from annotation.campaigns.rules import change_rules
from annotation.campaigns.sampling import Sampling
from annotation.jobs.running import made_earlier, progress_of
from annotation.models import Campaign, Job, Membership, Role
from annotation.rules.policies import memberships_of, require_role
from core.errors import ConflictError, ForbiddenError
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


def run_drop(job: Job) -> dict[str, Any]:
    """Of the `draw` or the `lemma` that the parameters name."""
    given = job.parameters
    act = set_draw_dropped if "draw" in given else set_lemma_dropped
    manager, number = manager_behind(job), given.get("draw", given.get("lemma"))
    return {"items": act(manager, number, dropped=given["dropped"], progress=progress_of(job))}


def run_rules(job: Job) -> dict[str, Any]:
    manager, rules = manager_behind(job), job.parameters["rules"]
    change_rules(manager.campaign, rules, actor=manager.user, progress=progress_of(job))
    return {}


def manager_behind(job: Job) -> Membership:
    """Whoever asked for a campaign's job, if they still manage it."""
    assert job.requested_by
    member = memberships_of(job.requested_by).filter(campaign=job.campaign).first()
    if member is None:
        raise ForbiddenError(_("You are no longer a member of this campaign."))
    require_role(member, Role.MANAGER)
    return member


def _source(job: Job) -> tuple[list[Corpus], Sampling]:
    corpora = [Corpus.objects.get(pk=pk) for pk in job.parameters["corpora"]]
    return corpora, Sampling(**job.parameters["sampling"])


def _report(campaign: Campaign) -> dict[str, Any]:
    return {"name": campaign.name, "items": campaign.draws[-1]["items"]}
