"""How refusals reach an API client."""

import json
from typing import IO, Any

from django.conf import settings
from django.utils.translation import gettext as _
from rest_framework.exceptions import NotFound, ParseError
from rest_framework.parsers import JSONParser
from rest_framework.response import Response
from rest_framework.views import exception_handler

from core.errors import PolysemeError
from core.lookups import is_not_found


class BoundedJSONParser(JSONParser):
    """Refuses a body that is too large or too deeply nested to be an honest request."""

    def parse(self, stream: IO[Any], media_type: Any = None, parser_context: Any = None) -> Any:
        length = int(parser_context["request"].META.get("CONTENT_LENGTH") or 0)
        if length > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            raise ParseError(_("The request is too large."))
        try:
            return super().parse(stream, media_type, parser_context)
        except RecursionError as error:
            raise ParseError(_("The request is nested too deeply.")) from error


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, PolysemeError):
        return Response({"detail": str(error)}, status=error.http_status)
    missing = is_not_found(error, views="annotation.api.")
    response = exception_handler(NotFound() if missing else error, context)
    if response is not None:
        # A message may quote the request's lone surrogate, which JSON can spell and UTF-8 cannot.
        quoted = json.dumps(response.data, ensure_ascii=False)
        response.data = json.loads(quoted.encode(errors="replace"))
    return response
