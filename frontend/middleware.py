"""How refusals, and the need to wait, reach a person's browser."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from core.errors import PolysemeError
from core.lookups import is_not_found
from frontend.waiting import NotReadyError, waiting_page


class RefusalMiddleware(MiddlewareMixin):
    """A row outside the person's scope is not found; a domain error is shown in its words."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, NotReadyError):
            return waiting_page(request, error)
        if is_not_found(error, views="frontend."):
            return render(request, "404.html", status=404)
        if isinstance(error, PolysemeError):
            context = {"reason": str(error)}
            return render(request, "frontend/refusal.html", context, status=error.http_status)
        return None
