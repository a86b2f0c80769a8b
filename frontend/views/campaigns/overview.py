"""The list of one's campaigns, a campaign's overview, and its status."""

from typing import Any

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.campaigns.lifecycle import set_idle_minutes, set_status
from annotation.campaigns.members import add_member
from annotation.jobs.kinds import KINDS
from annotation.labelling.loose_ends import uncounted_labels
from annotation.labelling.progress import own_progress
from annotation.labelling.skips import skipped_items
from annotation.models import Campaign, Item, Membership, Role
from annotation.rules import policies
from core.errors import PolysemeError
from corpora.models import Corpus
from frontend.access import campaign_page, visitor
from frontend.views.campaigns.forms import IdleForm
from frontend.views.campaigns.next_steps import labelling_step, next_steps
from senses.models import Inventory


def home(request: HttpRequest) -> HttpResponse:
    user = visitor(request)
    members = policies.memberships_of(user).order_by("-campaign__created_at")
    context = {
        "members": [(member, labelling_step(member)) for member in members],
        "unjoined": policies.joinable_campaigns(user),
        "may_start": policies.may_start_campaigns(user),
        "has_inventory": Inventory.objects.exists(),
        "has_corpus": Corpus.objects.exists(),
        "jobs": [(job, KINDS[job.kind].title) for job in user.jobs.order_by("-pk")[:5]],
    }
    return TemplateResponse(request, "frontend/campaigns/home.html", context)


@require_POST
def join(request: HttpRequest, name: str) -> HttpResponse:
    user = visitor(request)
    add_member(policies.joinable_campaigns(user).get(name=name), user, Role.MANAGER, actor=user)
    return redirect("campaign", name)


@campaign_page(None)
def overview(request: HttpRequest, member: Membership) -> HttpResponse:
    own = own_progress(member) if member.is_annotator else None
    context: dict[str, Any] = {"own": own, "steps": next_steps(member, own)}
    if own:
        context["skipped"] = skipped_items(member).count()
        context["uncounted"] = uncounted_labels(member).count()
    if member.acts_as(Role.ADJUDICATOR):
        items = policies.visible_items(member).kept()
        by_status = {status: Count("pk", filter=Q(status=status)) for status in Item.Status.values}
        context["counts"] = items.aggregate(all=Count("pk"), **by_status)
        context["hidden"] = policies.open_lemmas(member).count()
    return TemplateResponse(request, "frontend/campaigns/overview.html", context)


@campaign_page(Role.MANAGER)
def rules(request: HttpRequest, member: Membership) -> HttpResponse:
    form = IdleForm(request.POST or None, initial={"idle_minutes": member.campaign.idle_minutes})
    if form.is_valid():
        set_idle_minutes(member.campaign, form.cleaned_data["idle_minutes"], actor=member.user)
        messages.success(request, _("Saved."))
        return redirect(request.path)
    awaiting = policies.visible_items(member).filter(status=Item.Status.OPEN).count()
    context = {"form": form, "awaiting": awaiting}
    return TemplateResponse(request, "frontend/campaigns/rules.html", context)


@require_POST
@campaign_page(Role.MANAGER)
def status(request: HttpRequest, member: Membership) -> HttpResponse:
    if (wanted := request.POST.get("status", "")) not in Campaign.Status.values:
        raise PolysemeError(_("The form was not understood. Reload the page and try again."))
    set_status(member.campaign, Campaign.Status(wanted), actor=member.user)
    return redirect("rules", member.campaign.name)


urlpatterns = [
    path("", home, name="home"),
    path("campaigns/<str:name>/", overview, name="campaign"),
    path("campaigns/<str:name>/join/", join, name="join"),
    path("campaigns/<str:name>/rules/", rules, name="rules"),
    path("campaigns/<str:name>/rules/status/", status, name="rules-status"),
]
