"""The job that starts an audit from uploaded tags."""

from dataclasses import fields
from typing import Any

from annotation.audits.creating import Plan, create_audit, creation_report
from annotation.jobs.running import made_earlier, progress_of
from annotation.jobs.uploads import upload_paths
from annotation.models import Campaign, Job
from senses.models import Inventory


def run_creation(job: Job) -> dict[str, Any]:
    """The parameters are `upload`, `name`, `inventory`, `overlap` and the fields of a Plan."""
    given = job.parameters
    if campaign := made_earlier(job, Campaign):
        return creation_report(campaign)
    return create_audit(
        given["name"],
        upload_paths(given["upload"]),
        Inventory.named(given["inventory"]),
        Plan(**{field.name: given[field.name] for field in fields(Plan)}),
        overlap=given["overlap"],
        manager=job.requested_by,
        progress=progress_of(job),
    )
