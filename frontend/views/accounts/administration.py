"""The site administrator's pages for everyone's accounts."""

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.accounts.invitations import inviter, renew_invitation
from annotation.accounts.users import can_log_in, name_key
from annotation.rules.policies import memberships_of
from annotation.site.erasing import erase_account, is_erased
from core.errors import ConflictError
from frontend.access import administrator_page, visitor

_ACCOUNTS_A_PAGE = 50


@administrator_page
def accounts(request: HttpRequest) -> HttpResponse:
    search = request.GET.get("q", "").strip().replace("\0", "")
    found = User.objects.filter(username__icontains=search).select_related("identity")
    found = found.annotate(tokens=Count("api_tokens")).order_by("-is_active", "username")
    page = Paginator(found, _ACCOUNTS_A_PAGE).get_page(request.GET.get("page"))
    context = {"page": page, "search": search}
    return TemplateResponse(request, "frontend/accounts/list.html", context)


@never_cache
@administrator_page
def account(request: HttpRequest, user_id: int) -> HttpResponse:
    """Posting makes a link, shown in this answer alone: it is stored nowhere in clear."""
    person = User.objects.get(pk=user_id)
    context = {
        "link": request.method == "POST" and renew_invitation(person, by=visitor(request)),
        "person": person,
        "has_joined": can_log_in(person),
        "is_erased": is_erased(person),
        "inviter": inviter(person),
        "places": memberships_of(person).order_by("campaign__name"),
        "tokens": person.api_tokens.order_by("-pk"),
    }
    return TemplateResponse(request, "frontend/accounts/detail.html", context)


@require_POST
@administrator_page
def revoke_token(request: HttpRequest, user_id: int, token_id: int) -> HttpResponse:
    User.objects.get(pk=user_id).api_tokens.get(pk=token_id).delete()
    messages.success(request, _("The token is revoked."))
    return redirect("accounts-detail", user_id)


@require_POST
@administrator_page
def erase(request: HttpRequest, user_id: int) -> HttpResponse:
    person = User.objects.get(pk=user_id)
    if person == request.user:
        raise ConflictError(_("Another administrator must erase your account."))
    if name_key(request.POST.get("name", "")) != name_key(person.username):
        messages.error(request, _("Nothing was erased: that is not this account's user name."))
    else:
        pseudonym = erase_account(person, actor=visitor(request))
        messages.success(request, _("The account is erased. Its labels stay, as %s.") % pseudonym)
    return redirect("accounts-detail", user_id)


_ACCOUNT = "accounts/<int:user_id>/"
urlpatterns = [
    path("accounts/", accounts, name="accounts"),
    path(_ACCOUNT, account, name="accounts-detail"),
    path(f"{_ACCOUNT}tokens/<int:token_id>/revoke/", revoke_token, name="accounts-revoke"),
    path(f"{_ACCOUNT}erase/", erase, name="accounts-erase"),
]
