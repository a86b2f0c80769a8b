"""The manager's page for the team."""

import re
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.accounts.users import can_log_in, find_accounts
from annotation.campaigns.members import consequences, set_roles
from annotation.labelling import team
from annotation.models import Membership, Role
from core.errors import PolysemeError
from frontend.access import campaign_page
from frontend.seen import in_turn, overtaken, stamp, warn

_MOST_NAMES = 200


class InviteForm(forms.Form):
    names = forms.CharField(
        label=gettext_lazy("User names"),
        help_text=gettext_lazy("One or several, separated by commas. E-mail addresses will do."),
    )
    role = forms.ChoiceField(label=gettext_lazy("Role"), choices=Role.choices)
    # The names that the manager has been warned about.
    checked = forms.CharField(required=False, widget=forms.HiddenInput)

    def clean_names(self) -> list[str]:
        names = [name.strip() for name in re.split("[,;\n]", self.cleaned_data["names"])]
        if len(names) > _MOST_NAMES:
            raise forms.ValidationError(_("Invite at most %d people at a time.") % _MOST_NAMES)
        return list(dict.fromkeys(filter(None, names)))


class _ChangeForm(forms.Form):
    roles = forms.MultipleChoiceField(choices=Role.choices, required=False)
    heir = forms.IntegerField(required=False)


@never_cache
@campaign_page(Role.MANAGER)
def members(request: HttpRequest, member: Membership) -> HttpResponse:
    form = InviteForm(request.POST or None)
    # Links are shown in this answer alone: they are stored nowhere in clear.
    invited = []
    if form.is_valid():
        doubts, warnings = _doubts(member, form), _warnings(member, form)
        if (doubts or warnings) and form.cleaned_data["checked"] != _listed(form):
            again = InviteForm(request.POST.dict() | {"checked": _listed(form)})
            return _page(request, member, again, [], doubts=doubts, warnings=warnings)
        role = Role(form.cleaned_data["role"])
        try:
            with transaction.atomic():
                invited = [team.invite(member, n, role) for n in form.cleaned_data["names"]]
            form = InviteForm()
        except PolysemeError as error:
            form.add_error("names", str(error))
    return _page(request, member, form, invited)


@require_POST
@never_cache
@campaign_page(Role.MANAGER)
def member_invitation(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    user = member.campaign.members.get(pk=pk).user
    return _page(request, member, InviteForm(), [(user, team.invite_again(member, user))])


@require_POST
@campaign_page(Role.MANAGER)
@in_turn
def member_roles(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    roles = [Role(role) for role in _changes(request)["roles"]]
    person = member.campaign.members.get(pk=pk)
    if overtaken(request, {"roles": person.roles}) and set(roles) != set(person.roles):
        warn(request, _("Someone has changed the roles of %s.") % person.user.username)
        return redirect("members", member.campaign.name)
    warnings = consequences(person, roles, member.user)
    # A script sends no stamp, and is not asked.
    if warnings and "replaces" in request.POST and "understood" not in request.POST:
        context = {"person": person, "roles": roles, "warnings": warnings}
        return TemplateResponse(request, "frontend/campaigns/roles.html", context)
    changed = set_roles(person, roles, actor=member.user)
    messages.success(request, _("The roles of %s are saved.") % changed.user.username)
    if changed == member and not changed.is_manager:
        return redirect("home")
    return redirect("members", member.campaign.name)


@require_POST
@campaign_page(Role.MANAGER)
def member_work(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    people = member.campaign.members
    if heir := _changes(request)["heir"]:
        moved, freed = team.reassign_work(member, people.get(pk=pk), people.get(pk=heir))
        messages.success(request, ngettext("%d item moved.", "%d items moved.", moved) % moved)
    else:
        freed = team.release_work(member, people.get(pk=pk))
    if freed or not heir:
        text = ngettext("%d item is back in the pool.", "%d items are back in the pool.", freed)
        messages.success(request, text % freed)
    return redirect("members", member.campaign.name)


def _doubts(member: Membership, form: InviteForm) -> list[dict[str, Any]]:
    others = team.invited_by_others(member, form.cleaned_data["names"])
    return [{"user": user, "by": by, "joined": can_log_in(user)} for user, by in others.items()]


def _warnings(member: Membership, form: InviteForm) -> list[str]:
    """Inviting someone who has been in the team changes their roles."""
    users, role = find_accounts(form.cleaned_data["names"]), Role(form.cleaned_data["role"])
    known = member.campaign.members.filter(user__in=users.values())
    return [text for one in known for text in consequences(one, {*one.roles, role}, member.user)]


def _listed(form: InviteForm) -> str:
    return ",".join(form.cleaned_data["names"])


def _changes(request: HttpRequest) -> dict[str, Any]:
    form = _ChangeForm(request.POST)
    if not form.is_valid():
        raise PolysemeError(_("The form was not understood. Reload the page and try again."))
    return form.cleaned_data


def _page(
    request: HttpRequest,
    member: Membership,
    form: InviteForm,
    invited: list[Any],
    **cautions: list[Any],
) -> HttpResponse:
    campaign = member.campaign
    labelled, held = team.work_counts(member)
    people = [m for m in campaign.members.select_related("user").order_by("pk") if m.roles]
    rows = [
        {
            "labelled": labelled[person.user_id],
            "held": held[person.user_id],
            "member": person,
            "replaces": stamp({"roles": person.roles}),
            "has_joined": can_log_in(person.user),
            "may_invite": team.may_invite_again(member, person.user),
        }
        for person in people
    ]
    context = {
        "form": form,
        "invited": [(user, link, can_log_in(user)) for user, link in invited],
        "has_links": any(link for _user, link in invited),
        **cautions,
        "local_only": not settings.PUBLIC_URL,
        "rows": rows,
        "outsiders": _outsiders(labelled, people),
        "roles": list(Role),
        "annotators": [
            person for person in people if person.is_annotator and person.user.is_active
        ],
    }
    return TemplateResponse(request, "frontend/campaigns/members.html", context)


def _outsiders(labelled: dict[int, int], people: list[Membership]) -> list[tuple[str, int]]:
    """Those who have labels here and no role: their labels were imported, or they have left."""
    authors = labelled.keys() - {person.user_id for person in people}
    names = User.objects.filter(pk__in=authors).order_by("username").values_list("pk", "username")
    return [(name, labelled[pk]) for pk, name in names]


_MEMBER = "campaigns/<str:name>/members/<int:pk>"
urlpatterns = [
    path("campaigns/<str:name>/members/", members, name="members"),
    path(f"{_MEMBER}/invitation/", member_invitation, name="members-invitation"),
    path(f"{_MEMBER}/roles/", member_roles, name="members-roles"),
    path(f"{_MEMBER}/work/", member_work, name="members-work"),
]
