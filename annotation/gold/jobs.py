"""Freezing, and exports and kits too large to make while a browser waits."""

from dataclasses import asdict
from datetime import timedelta
from tempfile import TemporaryFile
from typing import IO, Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.exports import Options
from annotation.exports.reasons import explain_left_out
from annotation.gold.exporting import Export, export_to_archive
from annotation.gold.paper.kit import kit_to_archive
from annotation.gold.releases import freeze, readable_releases
from annotation.jobs.running import progress_of
from annotation.models import Job, Membership, Role
from annotation.rules.policies import memberships_of, require_role, visible_units
from core.disk import store_file
from core.errors import ConflictError
from core.lookups import find

_ARCHIVING = "export", "export_tagger", "paper_kit"
_ARCHIVE_LIFETIME = timedelta(days=2)


def export_for(member: Membership, release_name: str, options: Options) -> Export:
    """The export as this person may have it: of a release if one is named, else of live gold."""
    require_role(member, Role.ADJUDICATOR)
    release = readable_releases(member).get(name=release_name) if release_name else None
    return Export(member.campaign, visible_units(member), release, options)


def export_parameters(export: Export) -> dict[str, Any]:
    return {
        "release": export.release.name if export.release else "",
        "options": asdict(export.options),
    }


def archive_name(job: Job) -> str:
    # After a restore, a job's id alone could name the archive of somebody else's job.
    return f"exports/{job.pk}-{job.created_at.timestamp():.6f}.zip"


def keep_archive(job: Job, file: IO[bytes]) -> None:
    _delete_old_archives()
    default_storage.delete(archive_name(job))
    store_file(archive_name(job), File(file))


def open_archive(member: Membership, job_id: int) -> tuple[File, str]:
    """The archive that a job of this person's wrote, and the name that suits it."""
    jobs = member.campaign.jobs.filter(requested_by=member.user, status=Job.Status.DONE)
    job = find(jobs, kind__in=_ARCHIVING, pk=job_id)
    if not default_storage.exists(archive_name(job)):
        raise ConflictError(_("This archive is no longer kept. Export again."))
    return default_storage.open(archive_name(job)), job.report["name"]


def run_export(job: Job) -> dict[str, Any]:
    options = Options(**job.parameters["options"])
    export = export_for(requester(job), job.parameters["release"], options)
    with TemporaryFile() as file:
        name, summary = export_to_archive(export, file, progress_of(job))
        keep_archive(job, file)
    return summary.as_json() | {"name": name, "reasons": explain_left_out(summary.left_out)}


def run_paper_kit(job: Job) -> dict[str, Any]:
    release = readable_releases(requester(job)).get(name=job.parameters["release"])
    with TemporaryFile() as file:
        report = kit_to_archive(release, file, progress_of(job))
        keep_archive(job, file)
    return report


def run_freeze(job: Job) -> dict[str, Any]:
    member, name = requester(job), job.parameters["name"]
    # A worker may have died between storing the release and saying so.
    made = readable_releases(member).filter(
        name=name, created_by=member.user, created_at__gte=job.created_at
    )
    release = made.first() or freeze(
        member.campaign, name, job.parameters["notes"], actor=member.user, progress=progress_of(job)
    )
    return {"name": release.name, "gold_items": release.gold_items}


def requester(job: Job) -> Membership:
    assert job.requested_by
    return memberships_of(job.requested_by).get(campaign=job.campaign)


def _delete_old_archives() -> None:
    long_ago = timezone.now() - _ARCHIVE_LIFETIME
    for job in Job.objects.filter(kind__in=_ARCHIVING, finished_at__lt=long_ago).only("created_at"):
        default_storage.delete(archive_name(job))
