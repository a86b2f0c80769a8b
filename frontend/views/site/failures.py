"""The answer to a request that raised, wherever it did: in a page, the API or a middleware."""

import logging
import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.log import log_response
from django.utils.translation import gettext as _
from django.views import defaults

from core.database import OUTAGES
from core.disk import disk_full_message, is_disk_full

_SECONDS_BEFORE_RETRY = 5

_logger = logging.getLogger(__name__)


def server_error(request: HttpRequest) -> HttpResponse:
    """Answer 503 while the database is away or the disk is full, and 500 for a bug."""
    error = sys.exception()
    if is_disk_full(error):
        _logger.error("The disk is full")
        reason = disk_full_message()
    elif isinstance(error, OUTAGES):
        reason = _("The database is not answering. Your saved work is safe. Try again in a moment.")
    else:
        return defaults.server_error(request)
    if request.path.startswith("/api/"):
        response: HttpResponse = JsonResponse({"detail": reason}, status=503)
    else:
        # Without the request, from which a template would ask the database for the user.
        response = HttpResponse(render_to_string("500.html", {"reason": reason}), status=503)
    response["Retry-After"] = _SECONDS_BEFORE_RETRY
    # Django logs a response once, so this line stands in for its traceback.
    log_response("Unavailable: %s", error, request=request, response=response)
    return response
