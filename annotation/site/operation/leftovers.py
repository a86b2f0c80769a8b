"""What an import or a deletion that was cut short has left hidden."""

from typing import Any

from annotation.campaigns.deleting import KINDS
from annotation.jobs.queueing import enqueue
from annotation.models import Job
from core.staging import Staged


def leftovers() -> list[Staged]:
    """Campaigns come first, since they keep their corpora and inventories from being deleted."""
    return [each for model in KINDS.values() for each in model.leftovers()]


def request_sweep() -> None:
    if leftovers():
        enqueue("sweep", {}, requested_by=None, key="sweep")


def run_sweep(job: Job) -> dict[str, Any]:
    return {"swept": sum(type(each).clear_leftovers(each.name) for each in leftovers())}
