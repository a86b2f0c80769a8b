"""A page leaves long work to a worker, and the browser asks for it again once that is done.

A program is answered at once, however long that takes, and so is a site that has no worker.
"""

from collections.abc import Iterable
from functools import partial
from secrets import token_hex
from typing import Any, TypeVar

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.encoding import escape_uri_path
from django.utils.translation import get_language

from annotation.jobs.calls import recent_call, request_call, result_of
from annotation.models import Campaign, Queue, Worker
from core import limits
from corpora.models import Corpus
from frontend.access import visitor
from frontend.seen import fingerprint, forget_stamps
from senses.models import Inventory

T = TypeVar("T")

# Tells one look at changing figures from the next. Turned pages and a preview's form keep it.
LOOK = "look"


class NotReadyError(Exception):
    """Ends the view. The job is asked for afterwards, outside any transaction of the view's."""

    def __init__(self, title: Any, call: partial, key: str, look: str) -> None:
        self.title, self.call, self.key, self.look = title, call, key, look


def can_wait(request: HttpRequest) -> bool:
    """Whether it comes from a browser, and a worker is there to wait for."""
    return _is_from_a_browser(request) and Worker.objects.serving(Queue.DEFAULT).exists()


def worked_out(
    request: HttpRequest, title: Any, call: "partial[T]", *, is_long: bool, state: Any = None
) -> T:
    """The call's result. If it depends on its arguments and a `state` alone, it is used again."""
    if not (is_long and _is_from_a_browser(request)):
        return call()
    user, look = visitor(request), ""
    if state is None:
        look = (request.POST or request.GET).get(LOOK) or token_hex(4)
    key = fingerprint([user, get_language(), call.func, call.args, call.keywords, state, look])
    job = recent_call(key, user=user)
    if job and job.finished:
        if look and request.method == "GET":
            request.META["polyseme.worked_out"] = job.finished_at
        result: T = result_of(job)
        return result
    if not can_wait(request):
        return call()
    raise NotReadyError(title, call, key, look)


def waiting_page(request: HttpRequest, error: NotReadyError) -> HttpResponse:
    user = visitor(request)
    job = recent_call(error.key, user=user) or request_call(error.call, error.key, user=user)
    if request.method == "GET" and error.look not in ("", request.GET.get(LOOK)):
        query = request.GET.copy()
        query[LOOK] = error.look
        return redirect(f"{escape_uri_path(request.path)}?{query.urlencode()}")
    # The form goes back with the fingerprints that it came with.
    forget_stamps(request)
    sent = {**dict(request.POST.lists()), **({LOOK: [error.look]} if error.look else {})}
    typed = [(name, v) for name in sent if name != "csrfmiddlewaretoken" for v in sent[name]]
    context = {"title": error.title, "job": job, "typed": typed}
    if (match := request.resolver_match) and match.route.startswith("campaigns/"):
        context["crumb"] = match.kwargs["name"]
    return render(request, "frontend/jobs/waiting.html", context, status=202)


def is_large(campaign: Campaign) -> bool:
    return campaign.items.all()[limits.ITEMS_IN_A_REQUEST :].exists()


def are_large(inventory: Inventory, corpora: Iterable[Corpus]) -> bool:
    most = limits.ITEMS_IN_A_REQUEST
    return inventory.lemma_count > most or any(each.sentence_count > most for each in corpora)


def revisions_in(inventory: Inventory) -> list[int]:
    """A state of the inventory, which may be the copy that a campaign revises."""
    return list(inventory.campaigns.order_by("pk").values_list("senses_version", flat=True))


def _is_from_a_browser(request: HttpRequest) -> bool:
    return "text/html" in request.headers.get("Accept", "")
