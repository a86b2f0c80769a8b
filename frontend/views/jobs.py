"""A job's page: its progress, then its report."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.jobs.kinds import KINDS
from annotation.jobs.queueing import cancel, has_worker
from annotation.models import Job
from annotation.rules.policies import own_jobs
from corpora.models import Corpus
from frontend.access import visitor


def job_page(request: HttpRequest, pk: int) -> HttpResponse:
    """A finished job's report is drawn by the template jobs/reports/<kind>.html."""
    job = _own_job(request, pk)
    context = {
        "job": job,
        "title": KINDS[job.kind].title,
        "activity": _activity(job),
        "report": job.report,
        "has_corpus": Corpus.objects.exists,
        "report_template": f"frontend/jobs/reports/{job.kind}.html",
    }
    return TemplateResponse(request, "frontend/jobs/job.html", context)


def job_progress(request: HttpRequest, pk: int) -> HttpResponse:
    job = _own_job(request, pk)
    return JsonResponse(
        {"finished": job.finished, "done": job.done, "total": job.total, "activity": _activity(job)}
    )


@require_POST
def job_cancel(request: HttpRequest, pk: int) -> HttpResponse:
    cancel(_own_job(request, pk))
    return redirect("job", pk)


def _own_job(request: HttpRequest, pk: int) -> Job:
    return own_jobs(visitor(request)).get(pk=pk)


def _activity(job: Job) -> str:
    if not has_worker(job):
        return _("No worker is running. The job will start when one does: run “polyseme worker”.")
    return job.error or job.get_status_display()


urlpatterns = [
    path("jobs/<int:pk>/", job_page, name="job"),
    path("jobs/<int:pk>/progress/", job_progress, name="job-progress"),
    path("jobs/<int:pk>/cancel/", job_cancel, name="job-cancel"),
]
