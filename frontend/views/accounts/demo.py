"""Entering the demo by its link, and trying each role."""

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from annotation.demo.access import CAMPAIGN_NAME, is_demo_secret, visitor_account
from annotation.models import Role

_FIRST_PAGE = {Role.ANNOTATOR: "label", Role.ADJUDICATOR: "adjudicate", Role.MANAGER: "campaign"}


@login_not_required
def enter(request: HttpRequest, secret: str) -> HttpResponse:
    if not is_demo_secret(secret):
        raise Http404
    return _become(request, Role.ANNOTATOR, fragment="start")


@require_POST
def change_role(request: HttpRequest) -> HttpResponse:
    role = request.POST.get("role", "")
    if "demo_role" not in request.session or role not in Role.values:
        raise Http404
    return _become(request, Role(role))


def _become(request: HttpRequest, role: Role, fragment: str | None = None) -> HttpResponse:
    login(request, visitor_account(role))
    request.session["demo_role"] = role.value
    return redirect(reverse(_FIRST_PAGE[role], args=[CAMPAIGN_NAME], fragment=fragment))


urlpatterns = [
    path("demo/role/", change_role, name="demo-role"),
    path("demo/<str:secret>/", enter, name="demo"),
]
