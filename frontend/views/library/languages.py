"""The languages in which raw text can be parsed, and getting the pipeline of another."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.views.decorators.http import require_POST

from annotation.jobs.queueing import enqueue
from corpora.pipelines import PUBLISHED, installed_pipelines
from frontend.access import administrator_page, library_page, visitor
from frontend.languages import pipeline_choices


@library_page
def languages(request: HttpRequest) -> HttpResponse:
    here = set(installed_pipelines())
    context = {
        "here": pipeline_choices(here),
        "missing": pipeline_choices(set(PUBLISHED.values()) - here),
    }
    return TemplateResponse(request, "frontend/corpora/languages.html", context)


@require_POST
@administrator_page
def download(request: HttpRequest) -> HttpResponse:
    back = redirect("languages")
    if (pipeline := request.POST.get("pipeline")) not in PUBLISHED.values():
        return back
    parameters = {"pipeline": pipeline, "back": back.url}
    job = enqueue("download_pipeline", parameters, requested_by=visitor(request))
    return redirect("job", job.pk)


urlpatterns = [
    path("languages/", languages, name="languages"),
    path("languages/download/", download, name="languages-download"),
]
