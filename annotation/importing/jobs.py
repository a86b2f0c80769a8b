"""The jobs that import what a manager uploaded. Each has the upload's id under `upload`."""

from pathlib import Path
from typing import Any

from annotation.campaigns.jobs import manager_behind
from annotation.campaigns.lifecycle import require_same_senses
from annotation.importing.authors import Authors, team_of
from annotation.importing.dataset import dataset_files, import_dataset
from annotation.importing.table import import_labels, labels_file
from annotation.importing.webanno import import_webanno
from annotation.jobs.running import made_earlier, progress_of
from annotation.jobs.uploads import upload_paths
from annotation.models import Campaign, Job
from annotation.rules.policies import visible_units
from core.headers import Choices
from senses.models import Inventory


def run_dataset(job: Job) -> dict[str, Any]:
    """The other parameters are `name` and `inventory`, which may be empty."""
    return _report_if_done(job) or import_dataset(
        job.parameters["name"], *dataset_files(_paths(job)), **_common_options(job)
    )


def run_webanno(job: Job) -> dict[str, Any]:
    """As for a dataset, with `layer`, `feature`, `pos`, `lemma`, `overlap` and `as_gold`."""
    choices = {
        key: job.parameters[key] for key in ("layer", "feature", "pos", "overlap", "as_gold")
    }
    return _report_if_done(job) or import_webanno(
        job.parameters["name"],
        _paths(job),
        lemma=job.parameters.get("lemma", ""),
        authors=_authors(job),
        **choices,
        **_common_options(job),
    )


def run_labels(job: Job) -> dict[str, Any]:
    member = manager_behind(job)
    if "senses_version" in job.parameters:
        require_same_senses(member.campaign, job.parameters["senses_version"])
    path, units = labels_file(_paths(job)), visible_units(member)
    return import_labels(
        member.campaign,
        path,
        units,
        actor=member.user,
        authors=_authors(job),
        choices=Choices(**job.parameters.get("choices", {})),
        progress=progress_of(job),
    )


def _authors(job: Job) -> Authors:
    team = team_of(job.requested_by, job.campaign) if job.requested_by else None
    return Authors(job.parameters.get("accounts", {}), team)


def _paths(job: Job) -> list[Path]:
    return upload_paths(job.parameters["upload"])


def _common_options(job: Job) -> dict[str, Any]:
    inventory = job.parameters["inventory"]
    return {
        "inventory": Inventory.named(inventory) if inventory else None,
        "manager": job.requested_by,
        "progress": progress_of(job),
    }


def _report_if_done(job: Job) -> dict[str, Any] | None:
    if campaign := made_earlier(job, Campaign):
        return {
            "name": campaign.name,
            "items": campaign.items.count(),
            "lemmas": campaign.lemmas.count(),
        }
    return None
