"""The trip to the OpenID Connect provider and back: to log in, to link, or to accept a link."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path, reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from annotation.accounts.identities import (
    accept_with_identity,
    identity_owner,
    link_identity,
    unlink_identity,
)
from annotation.accounts.invitations import find_invitation
from core.errors import ForbiddenError
from frontend.access import account_owner, visitor
from frontend.provider import authorization_url, verified_subject
from frontend.views.accounts.logging_in import spent_link

_PURPOSE = "provider_purpose"


@login_not_required
@require_POST
def start_login(request: HttpRequest) -> HttpResponse:
    wanted = request.POST.get("next", "")
    return _leave(request, next=wanted if url_has_allowed_host_and_scheme(wanted, None) else "")


@login_not_required
@require_POST
def start_accepting(request: HttpRequest, secret: str) -> HttpResponse:
    link = find_invitation(secret)
    return _leave(request, invitation=link.pk) if link else spent_link(request)


@require_POST
def start_linking(request: HttpRequest) -> HttpResponse:
    return _leave(request, linking=account_owner(request).pk)


@require_POST
def unlink(request: HttpRequest) -> HttpResponse:
    unlink_identity(visitor(request))
    return redirect("account")


@login_not_required
@require_GET
@never_cache
def callback(request: HttpRequest) -> HttpResponse:
    _require_provider()
    identity = settings.OIDC_ISSUER, verified_subject(request)
    purpose = request.session.pop(_PURPOSE, {})
    if "linking" in purpose and purpose["linking"] == request.user.pk:
        link_identity(visitor(request), *identity)
        messages.success(request, _("You can now log in with %s.") % settings.OIDC_NAME)
        return redirect("account")
    if "invitation" in purpose:
        user = accept_with_identity(purpose["invitation"], *identity)
        if user is None:
            return spent_link(request)
    elif (user := identity_owner(*identity)) is None:
        raise ForbiddenError(
            _(
                "No account here is linked to this identity. Open your invitation link, "
                "or log in with your password and link it on your account page."
            )
        )
    login(request, user)
    return HttpResponseRedirect(purpose.get("next") or reverse("home"))


def _leave(request: HttpRequest, **purpose: Any) -> HttpResponse:
    """A page that moves on by itself: the policy's form-action forbids a redirect to elsewhere."""
    _require_provider()
    context = {"url": authorization_url(request), "provider": settings.OIDC_NAME}
    request.session[_PURPOSE] = purpose
    headers = {"Refresh": f"0; url={context['url']}"}
    return TemplateResponse(request, "frontend/accounts/leaving.html", context, headers=headers)


def _require_provider() -> None:
    if not settings.OIDC_ISSUER:
        raise Http404


urlpatterns = [
    path("login/provider/", start_login, name="provider-login"),
    path("login/provider/callback/", callback, name="provider-callback"),
    path("invitations/<str:secret>/provider/", start_accepting, name="provider-invitation"),
    path("account/provider/", start_linking, name="provider-link"),
    path("account/provider/unlink/", unlink, name="provider-unlink"),
]
