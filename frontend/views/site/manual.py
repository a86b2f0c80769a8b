"""The manual, for anyone: whoever cannot log in needs it too."""

from django.contrib.auth.decorators import login_not_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import path
from django.views.decorators.http import require_safe

from frontend import manual


@login_not_required
@require_safe
def page(request: HttpRequest, topic: str | None = None) -> HttpResponse:
    found = manual.page(topic) if topic else manual.contents()
    if found is None:
        raise Http404
    return TemplateResponse(request, "frontend/manual.html", {"page": found, "topic": topic})


@login_not_required
@require_safe
def picture(request: HttpRequest, picture: str) -> FileResponse:
    if file := manual.picture(picture):
        return FileResponse(file.open("rb"))
    raise Http404


urlpatterns = [
    path("manual/", page, name="manual"),
    path("manual/<slug:topic>/", page, name="manual-page"),
    path("manual/images/<slug:picture>.png", picture, name="manual-picture"),
]
