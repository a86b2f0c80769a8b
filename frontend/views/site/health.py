"""The route that tells a supervisor that the server is ready."""

from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.urls import path

from annotation.models import Campaign


@login_not_required
def health(request: HttpRequest) -> JsonResponse:
    try:
        Campaign.objects.exists()
    except Error:
        return JsonResponse({"status": "no database"}, status=503)
    return JsonResponse({"status": "ok"})


urlpatterns = [path("healthz", health, name="health")]
