"""The site's workers, queues, services and failed jobs, for its administrator."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.jobs.queueing import dismiss, retry
from annotation.models import Job
from annotation.site.operation import services, status
from core.disk import has_room
from frontend.access import administrator_page, visitor


@administrator_page
def status_page(request: HttpRequest) -> HttpResponse:
    workers = status.worker_states()
    context = {
        "workers": workers,
        "keys_differ": any(worker.alive and not worker.has_our_key for worker in workers),
        "queues": status.queue_states(),
        "database": services.ask_database(),
        "disk_full": not has_room(settings.HOME),
        "broker": services.ask_broker(),
        "failed": status.failed_jobs(visitor(request)),
        "postponed": status.postponed_jobs(visitor(request)),
        "most": status.JOBS_SHOWN,
    }
    return TemplateResponse(request, "frontend/status.html", context)


@require_POST
@administrator_page
def retry_job(request: HttpRequest, job_id: int) -> HttpResponse:
    if retry(Job.objects.get(pk=job_id)):
        messages.success(request, _("Job %(job)d is waiting for a worker.") % {"job": job_id})
    else:
        messages.info(request, _("That work has already been asked for again."))
    return redirect("status")


@require_POST
@administrator_page
def dismiss_job(request: HttpRequest, job_id: int) -> HttpResponse:
    dismiss(Job.objects.get(pk=job_id))
    return redirect("status")


urlpatterns = [
    path("status/", status_page, name="status"),
    path("status/jobs/<int:job_id>/retry/", retry_job, name="status-retry"),
    path("status/jobs/<int:job_id>/dismiss/", dismiss_job, name="status-dismiss"),
]
