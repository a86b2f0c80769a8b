"""A campaign's settings: its rules, its status, and archiving it."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.campaigns.lifecycle import set_archived, set_idle_minutes, set_status
from annotation.campaigns.rules import RULES, change_rules
from annotation.jobs.queueing import enqueue
from annotation.models import Campaign, Item, Membership, Role
from annotation.rules.offers import begun
from annotation.rules.policies import visible_items
from core.errors import PolysemeError
from frontend.access import campaign_page
from frontend.seen import in_turn, overtaken, warn
from frontend.views.campaigns.forms import IdleForm, RulesForm
from frontend.waiting import can_wait, is_large


@campaign_page(Role.MANAGER)
@in_turn
def settings(request: HttpRequest, member: Membership) -> HttpResponse:
    campaign = member.campaign
    present = {name: getattr(campaign, name) for name in RULES}
    for_rules = "overlap" in request.POST
    rules = _rules_form(campaign, request.POST if for_rules else None, present)
    idle_minutes = {"idle_minutes": campaign.idle_minutes}
    idle = IdleForm(None if for_rules else request.POST or None, initial=idle_minutes)
    changed = overtaken(request, {"rules": present, "idle": idle_minutes})
    if ("rules" if for_rules else "idle") in changed:
        warn(request, _("The form now shows what is set."))
        return redirect(request.path)
    unlabelled = Item.objects.regular().kept().filter(~begun(), campaign=campaign)
    saved = _("Saved.")
    if rules.is_valid() and is_large(campaign) and can_wait(request):
        given = {"rules": rules.cleaned_data, "back": request.get_full_path()}
        job = enqueue("change_rules", given, requested_by=member.user, campaign=campaign)
        return redirect("job", job.pk)
    if rules.is_valid():
        change_rules(campaign, rules.cleaned_data, actor=member.user)
        if not unlabelled.exists():
            saved = _("Saved, for items that you add later. All the present ones keep their rules.")
    elif idle.is_valid():
        set_idle_minutes(campaign, idle.cleaned_data["idle_minutes"], actor=member.user)
    else:
        context = {
            "rules": rules,
            "form": idle,
            "unlabelled": unlabelled.count(),
            "awaiting": visible_items(member).filter(status=Item.Status.OPEN).count(),
        }
        return TemplateResponse(request, "frontend/campaigns/rules.html", context)
    messages.success(request, saved)
    return redirect(request.path)


def _rules_form(campaign: Campaign, data: Any, present: dict[str, Any]) -> RulesForm:
    form = RulesForm(data, initial=present)
    if campaign.is_audit:
        del form.fields["suggestions"], form.fields["control_share"]
    return form


@require_POST
@campaign_page(Role.MANAGER)
def status(request: HttpRequest, member: Membership) -> HttpResponse:
    if (wanted := request.POST.get("status", "")) not in Campaign.Status.values:
        raise PolysemeError(_("The form was not understood. Reload the page and try again."))
    set_status(member.campaign, Campaign.Status(wanted), actor=member.user)
    return redirect("rules", member.campaign.name)


@require_POST
@campaign_page(Role.MANAGER)
def archive(request: HttpRequest, member: Membership) -> HttpResponse:
    set_archived(member.campaign, archived=request.POST.get("archived") == "yes", actor=member.user)
    return redirect("rules", member.campaign.name)


urlpatterns = [
    path("campaigns/<str:name>/rules/", settings, name="rules"),
    path("campaigns/<str:name>/rules/status/", status, name="rules-status"),
    path("campaigns/<str:name>/rules/archive/", archive, name="rules-archive"),
]
