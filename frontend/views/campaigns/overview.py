"""The list of one's campaigns, and a campaign's overview."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.views.decorators.http import require_POST

from annotation.campaigns.members import add_member
from annotation.jobs import calls
from annotation.jobs.kinds import KINDS
from annotation.labelling.loose_ends import uncounted_labels
from annotation.labelling.progress import own_progress, visible_counts
from annotation.labelling.skips import skipped_items
from annotation.models import Campaign, Membership, Role
from annotation.rules import policies
from corpora.models import Corpus
from frontend.access import campaign_page, visitor
from frontend.views.campaigns.next_steps import labelling_step, next_steps
from senses.models import Inventory


def home(request: HttpRequest) -> HttpResponse:
    user = visitor(request)
    members = policies.memberships_of(user).order_by("-campaign__created_at")
    jobs = user.jobs.exclude(kind=calls.KIND)
    context = {
        "members": [
            (member, labelling_step(member))
            for member in members.filter(campaign__archived_from="")
        ],
        "archived": members.exclude(campaign__archived_from=""),
        "unjoined": policies.joinable_campaigns(user),
        "may_start": policies.may_start_campaigns(user),
        "has_inventory": Inventory.objects.exists(),
        "has_corpus": Corpus.objects.exists(),
        "jobs": [(job, KINDS[job.kind].title) for job in jobs.order_by("-pk")[:5]],
    }
    return TemplateResponse(request, "frontend/campaigns/home.html", context)


@require_POST
def join(request: HttpRequest, name: str) -> HttpResponse:
    user = visitor(request)
    campaign = policies.joinable_campaigns(user).get(pk=Campaign.at_address(name).pk)
    add_member(campaign, user, Role.MANAGER, actor=user)
    return redirect("campaign", name)


@campaign_page(None)
def overview(request: HttpRequest, member: Membership) -> HttpResponse:
    own = own_progress(member) if member.is_annotator else None
    context: dict[str, Any] = {"own": own, "steps": next_steps(member, own)}
    if own:
        context["skipped"] = skipped_items(member).count()
        context["uncounted"] = uncounted_labels(member).count()
    context["lemmas"] = member.campaign.lemmas.filter(dropped=False).count()
    if member.acts_as(Role.ADJUDICATOR):
        context["counts"] = visible_counts(member)
        context["hidden"] = policies.open_lemmas(member).count()
    return TemplateResponse(request, "frontend/campaigns/overview.html", context)


urlpatterns = [
    path("", home, name="home"),
    path("campaigns/<str:name>/", overview, name="campaign"),
    path("campaigns/<str:name>/join/", join, name="join"),
]
