"""A person's own account: their password, their identity and their API tokens."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.accounts.throttling import Source, count_attempt, forgive_attempts
from annotation.accounts.users import can_log_in, issue_token
from annotation.models import Identity
from core import limits
from core.errors import ConflictError
from frontend.access import account_owner, visitor


class _PasswordForm(PasswordChangeForm):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.fields["old_password"].widget.attrs["autofocus"] = False

    def clean_old_password(self) -> str:
        # Someone who finds a browser logged in gets no more guesses than at the login page.
        attempt = self.user.get_username(), Source("logged in", known=True)
        count_attempt(*attempt)
        password = super().clean_old_password()
        forgive_attempts(*attempt)
        return password


class _TokenForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("What the token is for"), max_length=limits.NAME_CHARACTERS
    )


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    return _create_token(request) if request.method == "POST" else _page(request)


@never_cache
def change_password(request: HttpRequest) -> HttpResponse:
    form = _PasswordForm(visitor(request), request.POST or None)
    if not form.is_valid():
        return _page(request, password_form=form)
    update_session_auth_hash(request, form.save())
    messages.success(request, _("Your password has been changed."))
    return redirect("account")


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    visitor(request).api_tokens.get(pk=token_id).delete()
    messages.success(request, _("The token is revoked."))
    return redirect("account")


def _create_token(request: HttpRequest) -> HttpResponse:
    user, form = account_owner(request), _TokenForm(request.POST)
    if not form.is_valid():
        return _page(request, token_form=form)
    if user.api_tokens.count() >= limits.TOKENS_AN_ACCOUNT:
        raise ConflictError(
            _("An account has at most %d tokens. Revoke one first.") % limits.TOKENS_AN_ACCOUNT
        )
    # Shown in this answer alone: it is stored nowhere in clear.
    return _page(request, new_token=issue_token(user, form.cleaned_data["name"]))


def _page(request: HttpRequest, **answer: Any) -> HttpResponse:
    user = visitor(request)
    context = {
        "is_own": can_log_in(user),
        "password_form": _PasswordForm(user),
        "token_form": _TokenForm(),
        "tokens": user.api_tokens.order_by("-pk"),
        "provider": settings.OIDC_NAME,
        "is_linked": Identity.objects.filter(user=user, issuer=settings.OIDC_ISSUER).exists(),
    }
    return TemplateResponse(request, "frontend/accounts/own.html", context | answer)


urlpatterns = [
    path("account/", account, name="account"),
    path("password/", change_password, name="password"),
    path("account/tokens/<int:token_id>/revoke/", revoke_token, name="account-revoke"),
]
