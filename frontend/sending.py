"""Sending a form twice gives the first result, whatever the form.

Django masks the CSRF token anew for each page that it draws, so two requests with the same token
and the same values are one form, sent twice.
"""

import logging
from collections.abc import Callable
from functools import partial
from time import monotonic, sleep
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.template.response import SimpleTemplateResponse
from django.utils import translation
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _
from django.views.i18n import set_language

from annotation.jobs.uploads import file_digest
from annotation.site.sent_forms import Sending
from core import limits
from core.database import OUTAGES
from frontend.seen import fingerprint

_POLL_SECONDS = 0.05

_logger = logging.getLogger(__name__)


class SendOnceMiddleware:
    """Stands outside sessions and messages, so that a result is kept with their cookies."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        from_a_page = request.method == "POST" and settings.CSRF_COOKIE_NAME in request.COOKIES
        if not from_a_page or "csrfmiddlewaretoken" not in request.POST:
            return self.get_response(request)
        browser = _browser(request.COOKIES)
        if secret := request.POST.get("kept_page"):
            return _in_another_language(request, Sending(secret, browser))
        sending = Sending(_secret(request), browser)
        deadline = monotonic() + limits.FORM_WAIT_SECONDS
        while not sending.begin():
            if result := sending.result():
                return _response(result, result["content"], result["cookies"])
            if sending.is_anothers():
                return self.get_response(request)
            if monotonic() >= deadline:
                request.META["polyseme.still_running"] = True
                return self.get_response(request)
            sleep(_POLL_SECONDS)
        return self._carry_out(request, sending)

    def process_view(self, request: HttpRequest, *_view: Any) -> HttpResponse | None:
        if "polyseme.still_running" not in request.META:
            return None
        reason = _(
            "You have already sent this form, and it is still being carried out. "
            "Reload this page in a moment to see the result."
        )
        return render(request, "frontend/refusal.html", {"reason": reason}, status=409)

    def process_template_response(
        self, request: HttpRequest, response: SimpleTemplateResponse
    ) -> SimpleTemplateResponse:
        """No address gives again a page that answers a form, so it is drawn in every language."""
        if (secret := request.META.get("polyseme.sending")) and response.status_code == 200:
            response.context_data = {**(response.context_data or {}), "kept_page": secret}
            response.add_post_render_callback(_draw_translations)
        return response

    def _carry_out(self, request: HttpRequest, sending: Sending) -> HttpResponse:
        request.META["polyseme.sending"] = sending.secret
        response = None
        try:
            response = self.get_response(request)
            return response
        finally:
            try:
                _keep(request, sending, response)
            except OUTAGES as error:
                _logger.warning("The result of a form was not kept: %s", error)


def _keep(request: HttpRequest, sending: Sending, response: HttpResponse | None) -> None:
    # A refusal or a download has changed nothing, and another try may fare better.
    if response is None or response.streaming or response.status_code >= 400:
        sending.give_up()
        return
    result = {
        "status": response.status_code,
        "headers": dict(response.headers),
        "cookies": [cookie.OutputString() for cookie in response.cookies.values()],
        # Latin-1 maps each byte to one character, and back.
        "content": response.content.decode("latin-1"),
        "translations": getattr(response, "translations", {}),
    }
    after = request.COOKIES | {name: cookie.value for name, cookie in response.cookies.items()}
    sending.end(result, _browser(after))


def _draw_translations(response: Any) -> None:
    response.translations = {}
    for code, _name in settings.LANGUAGES:
        if code != translation.get_language():
            with translation.override(code):
                response.translations[code] = response.rendered_content.encode().decode("latin-1")


def _in_another_language(request: HttpRequest, sending: Sending) -> HttpResponse:
    chosen = set_language(request)
    cookies = [cookie.OutputString() for cookie in chosen.cookies.values()]
    if result := sending.result():
        language = request.POST.get("language", "")
        response = _response(
            result, result["translations"].get(language, result["content"]), cookies
        )
        del response["Content-Language"]
    else:
        # The browser stays where it is, and loses nothing. Its next page is in the new language.
        response = _response({"status": 204, "headers": {}}, "", cookies)
    add_never_cache_headers(response)
    return response


def _response(result: dict[str, Any], content: str, cookies: list[str]) -> HttpResponse:
    onward = result["headers"].get("Location")
    kind = partial(HttpResponseRedirect, onward) if onward else HttpResponse
    response = kind(
        content=content.encode("latin-1"), status=result["status"], headers=result["headers"]
    )
    response["Content-Length"] = len(response.content)
    for cookie in cookies:
        response.cookies.load(cookie)
    return response


def _secret(request: HttpRequest) -> str:
    files = [(field, list(map(file_digest, uploads))) for field, uploads in request.FILES.lists()]
    return fingerprint([request.get_full_path(), list(request.POST.lists()), files])


def _browser(cookies: dict[str, str]) -> str:
    names = settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME
    return fingerprint([cookies.get(name, "") for name in names])
