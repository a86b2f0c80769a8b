"""Logging in and out, using a one-time link, and choosing a language."""

from typing import Any

from django.conf import settings
from django.contrib.auth import login, views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, SetPasswordForm
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.i18n import set_language

from annotation.accounts.invitations import accept_invitation, find_invitation
from annotation.accounts.users import can_log_in
from core.errors import ThrottledError
from frontend.logins import remember_browser


class _LoginForm(AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        try:
            return super().clean()
        except ThrottledError as error:
            raise ValidationError(str(error), code="throttled") from error


class _LoginView(views.LoginView):
    form_class = _LoginForm
    template_name = "frontend/accounts/login.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(provider=settings.OIDC_NAME, **kwargs)

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        return remember_browser(self.request, super().form_valid(form))

    def form_invalid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_invalid(form)
        if form.has_error(NON_FIELD_ERRORS, "throttled"):
            response.status_code = ThrottledError.http_status
        return response


@login_not_required
@never_cache
def invitation(request: HttpRequest, secret: str) -> HttpResponse:
    """Only the form spends the link, since chat and mail programs open links to preview them."""
    link = find_invitation(secret)
    if link is None:
        return spent_link(request)
    form = SetPasswordForm(link.user, request.POST or None)
    if form.is_valid():
        if user := accept_invitation(link.pk, form.cleaned_data["new_password1"]):
            login(request, user)
            return remember_browser(request, redirect("home"))
        return redirect("home")
    context = {
        "form": form,
        "invited": link.user,
        "is_reset": can_log_in(link.user),
        "secret": secret,
        "provider": settings.OIDC_NAME,
    }
    return TemplateResponse(request, "frontend/accounts/invitation.html", context)


def spent_link(request: HttpRequest) -> HttpResponse:
    return TemplateResponse(request, "frontend/accounts/invitation_spent.html", status=404)


urlpatterns = [
    path("login/", _LoginView.as_view(), name="login"),
    path("logout/", login_not_required(views.LogoutView.as_view()), name="logout"),
    path("language/", login_not_required(set_language), name="language"),
    path("invitations/<str:secret>/", invitation, name="invitation"),
]
