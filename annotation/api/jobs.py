"""Starting a job from a request, and following it."""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.authentication import caller
from annotation.api.paging import PageQuerySerializer, page_schema, paged
from annotation.api.payloads import Payload
from annotation.jobs import calls
from annotation.jobs.queueing import cancel, has_worker
from annotation.jobs.repeats import Prepare, enqueue_once
from annotation.models import Campaign, Job
from annotation.rules.policies import own_jobs

# The reports of other kinds are raw material for their pages, which choose what to show.
_REPORTED = {
    *("import_inventory", "import_corpus", "parse_corpus", "import_dataset", "import_labels"),
    *("create_campaign", "freeze", "export", "export_tagger"),
}


class JobSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    kind = serializers.CharField()
    campaign = serializers.CharField(allow_null=True)
    status = serializers.CharField(help_text=", ".join(Job.Status.values))
    finished = serializers.BooleanField()
    done = serializers.IntegerField()
    total = serializers.IntegerField(help_text="0 while it is not known.")
    has_worker = serializers.BooleanField(help_text="False if it waits for one to be started.")
    error = serializers.CharField(help_text="Why it failed, or why it waits.")
    report = serializers.DictField(
        allow_null=True, help_text="Once it is done, if it is of a kind that the API starts."
    )
    created_at = serializers.DateTimeField()


STARTED = {202: JobSerializer}


def start_job(
    request: Request,
    given: Payload,
    prepare: Prepare,
    *,
    campaign: Campaign | None = None,
    makes: QuerySet | None = None,
) -> Response:
    """Answer with the request's job. If it `makes` a named row, it is the same while that lasts."""

    def stands(job: Job) -> bool:
        span = job.created_at, job.finished_at
        return (
            makes is not None
            and makes.filter(name=job.report["name"], created_at__range=span).exists()
        )

    assert request.resolver_match
    route = request.resolver_match.view_name
    job = enqueue_once(
        route, given, prepare, user=caller(request), campaign=campaign, stands=stands
    )
    return Response(_job_payload(job), status=202)


def _job_payload(job: Job) -> Payload:
    plain = "kind", "status", "finished", "done", "total", "error", "created_at"
    is_reported = job.status == Job.Status.DONE and job.kind in _REPORTED
    return {
        "id": job.pk,
        **{name: getattr(job, name) for name in plain},
        "campaign": job.campaign and job.campaign.name,
        "has_worker": job.finished or has_worker(job),
        "report": job.report if is_reported else None,
    }


def _job_payloads(found: Sequence[Job]) -> list[Payload]:
    return list(map(_job_payload, found))


@extend_schema(
    operation_id="jobs_list", parameters=[PageQuerySerializer], responses=page_schema(JobSerializer)
)
@api_view(["GET"])
def jobs(request: Request) -> Response:
    """The jobs that the caller asked for, here or on a page, oldest first."""
    asked_for = own_jobs(caller(request)).exclude(kind=calls.KIND)
    return paged(request, asked_for.select_related("campaign"), _job_payloads)


@extend_schema(methods=["GET"], responses=JobSerializer)
@extend_schema(methods=["DELETE"], responses={200: JobSerializer})
@api_view(["GET", "DELETE"])
def job(request: Request, pk: int) -> Response:
    """A job's progress, and then its report. DELETE cancels it, unless it has finished."""
    found = own_jobs(caller(request)).get(pk=pk)
    if request.method == "DELETE":
        cancel(found)
        found.refresh_from_db()
    return Response(_job_payload(found))


urlpatterns = [path("jobs/", jobs, name="jobs"), path("jobs/<int:pk>/", job, name="job")]
