"""Logging in and out, accepting an invitation, and choosing a password or a language."""

from django.contrib.auth import login, views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import SetPasswordForm
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path, reverse_lazy
from django.utils.translation import gettext_lazy as _
from django.views.i18n import set_language

from annotation.invitations import accept_invitation, find_invitation


class PasswordChangeView(SuccessMessageMixin, views.PasswordChangeView):
    template_name = "frontend/accounts/password.html"
    success_url = reverse_lazy("home")
    success_message = _("Your password has been changed.")


@login_not_required
def invitation(request: HttpRequest, secret: str) -> HttpResponse:
    """Only the form spends the link, since chat and mail programs open links to preview them."""
    link = find_invitation(secret)
    if link is None:
        return TemplateResponse(request, "frontend/accounts/invitation_spent.html", status=404)
    form = SetPasswordForm(link.user, request.POST or None)
    if form.is_valid():
        if accepted := accept_invitation(link.pk, form.cleaned_data["new_password1"]):
            login(request, accepted)
        return redirect("home")
    context = {"form": form, "invited": link.user}
    return TemplateResponse(request, "frontend/accounts/invitation.html", context)


urlpatterns = [
    path(
        "login/",
        views.LoginView.as_view(template_name="frontend/accounts/login.html"),
        name="login",
    ),
    path("logout/", login_not_required(views.LogoutView.as_view()), name="logout"),
    path("password/", PasswordChangeView.as_view(), name="password"),
    path("language/", login_not_required(set_language), name="language"),
    path("invitations/<str:secret>/", invitation, name="invitation"),
]
