"""The jobs that a manager starts for a system."""

from typing import Any

from annotation.campaigns.jobs import manager_behind
from annotation.campaigns.lifecycle import require_same_senses
from annotation.gold.releases import release_named
from annotation.jobs.running import progress_of
from annotation.jobs.uploads import upload_paths
from annotation.models import Job
from annotation.rules.policies import visible_units
from annotation.systems.asking import ask_round
from annotation.systems.runs import Run
from annotation.systems.storing import import_predictions, predictions_file
from core.headers import Choices


def run_import(job: Job) -> dict[str, Any]:
    member, given = manager_behind(job), job.parameters
    require_same_senses(member.campaign, given["senses_version"])
    return import_predictions(
        member.campaign,
        given["system"],
        predictions_file(upload_paths(given["upload"])),
        actor=member.user,
        release=release_named(member.campaign, given["release"]) if given["release"] else None,
        choices=Choices(**given["choices"]),
        progress=progress_of(job),
    )


def run_asking(job: Job) -> dict[str, Any] | None:
    seen = visible_units(manager_behind(job))
    return ask_round(Run(**job.parameters["run"]), job.state, seen, progress_of(job))
