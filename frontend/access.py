"""Decorators that state whom a page is for."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.models import User
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _

from annotation.accounts.users import can_log_in
from annotation.models import Role
from annotation.rules.policies import member_of, require_may_start_campaigns
from core.errors import ForbiddenError
from frontend.navigation import has_page

View = Callable[..., HttpResponseBase]


def campaign_page(role: Role | None) -> Callable[[View], View]:
    """Hand the view the person's membership in place of the route's `name`.

    A TemplateResponse gets `member` and `campaign` in its context.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def page(request: HttpRequest, name: str, **arguments: Any) -> HttpResponseBase:
            member = member_of(request.user, name, role)
            if request.resolver_match and not has_page(
                member.campaign, request.resolver_match.url_name
            ):
                raise Http404
            response = view(request, member, **arguments)
            if isinstance(response, TemplateResponse):
                shared = {"member": member, "campaign": member.campaign}
                response.context_data = {**shared, **(response.context_data or {})}
            return response

        return page

    return decorate


def library_page(view: View) -> View:
    """A page about inventories, corpora or new campaigns, for those who may start one."""

    @wraps(view)
    def page(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        require_may_start_campaigns(request.user)
        return view(request, **arguments)

    return page


def administrator_page(view: View) -> View:
    """A page about the whole site, for those who run it."""

    @wraps(view)
    def page(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if not request.user.is_superuser:
            raise ForbiddenError(_("This page is for the site's administrator."))
        return view(request, **arguments)

    return page


def visitor(request: HttpRequest) -> User:
    """The person behind a request that the login check has let through."""
    assert isinstance(request.user, User)
    return request.user


def account_owner(request: HttpRequest) -> User:
    """The visitor, unless they came by the demo's link, which nothing they make may outlive."""
    if not can_log_in(visitor(request)):
        raise ForbiddenError(_("The demo's accounts have no password and no tokens."))
    return visitor(request)
