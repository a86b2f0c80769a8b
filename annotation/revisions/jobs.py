"""A revision of many lemmas rewrites many labels, so pages leave it to a worker."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from annotation.jobs.queueing import enqueue
from annotation.jobs.running import progress_of
from annotation.models import Job, Membership, Revision
from annotation.revisions.applying import apply_revision, costs_of, preview_revision
from core.errors import ConflictError

_DRAFTED = (
    *("number", "kind", "lemma_id", "undoes_id", "only_items"),
    *("successors", "predecessors", "before", "after"),
)


def request_revision(
    member: Membership,
    draft: Revision,
    reason: str,
    *,
    back: str,
    agreed: Mapping[str, int] | None = None,
) -> Job:
    """With `agreed`, the effect that was previewed, the job refuses one that costs otherwise."""
    parameters: dict[str, Any] = {
        "member": member.pk,
        "draft": _drafted(draft),
        "reason": reason,
        "back": back,
    }
    parameters["costs"] = None if agreed is None else costs_of(agreed)
    return enqueue("revise", parameters, requested_by=member.user, campaign=member.campaign)


def run_revision(job: Job) -> dict[str, Any]:
    given = job.parameters
    member = Membership.objects.get(pk=given["member"])
    draft = Revision(campaign=member.campaign, **given["draft"])
    # An earlier try, or the first of two clicks, may have put it in force.
    if _drafted(draft) not in map(_drafted, member.campaign.revisions.filter(number=draft.number)):
        agreed = given.get("costs")
        if agreed is not None and agreed != costs_of(preview_revision(member, draft) or {}):
            raise ConflictError(_("The preview’s figures no longer hold. Preview it again."))
        apply_revision(member, draft, given["reason"], progress_of(job))
    return {"number": draft.number}


def _drafted(revision: Revision) -> dict[str, Any]:
    return {name: getattr(revision, name) for name in _DRAFTED}
