"""The route that tells a supervisor that the server is ready."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.urls import path

from annotation.site.operation.status import queue_states
from core.disk import has_room


@login_not_required
def health(request: HttpRequest) -> JsonResponse:
    """200 for as long as the database answers: restarting the server would mend nothing else."""
    status = "ok" if has_room(settings.HOME) else "disk full"
    try:
        queues = queue_states()
    except Error:
        return JsonResponse({"status": "no database" if status == "ok" else status}, status=503)
    if status == "ok" and any(queue.waiting and not queue.workers for queue in queues):
        status = "no worker"
    return JsonResponse({"status": status, "workers": {q.name: q.workers for q in queues}})


urlpatterns = [path("healthz", health, name="health")]
