"""Asking a worker for the studies of attention."""

from annotation.jobs.queueing import enqueue
from annotation.models import Job, Membership
from annotation.models.jobs import JobQuerySet

JOB_KIND = "study_attention"


def request_study(member: Membership, *, back: str) -> Job:
    return own_studies(member).unfinished().first() or enqueue(
        JOB_KIND,
        {"member": member.pk, "back": back},
        requested_by=member.user,
        campaign=member.campaign,
        key=f"{JOB_KIND} {member.pk}",
    )


def own_studies(member: Membership) -> JobQuerySet:
    """A colleague's may tell of lemmas to which this person is blind."""
    return member.campaign.jobs.filter(kind=JOB_KIND, requested_by=member.user).order_by("-pk")
