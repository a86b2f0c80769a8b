"""Starting a campaign, and topping one up: choose, preview, then draw in a job."""

from dataclasses import asdict
from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext as _

from annotation.campaigns.jobs import draw_parameters
from annotation.campaigns.lifecycle import draw_more, require_not_closed
from annotation.campaigns.sampling import PRESETS, Draw, Sampling, draw_sample
from annotation.jobs.queueing import enqueue
from annotation.models import Campaign, Membership, Revision, Role
from core.text import printable
from corpora.formats.metadata import field_name
from corpora.models import Corpus
from frontend.access import campaign_page, library_page, visitor
from frontend.seen import confirmed
from frontend.views.campaigns.forms import NewCampaignForm, RulesForm, SamplingForm
from frontend.waiting import are_large, revisions_in, worked_out
from senses.models import Inventory

_LEMMAS_SHOWN = 300
_OF_A_SAMPLE = (
    "per_lemma",
    "strata",
    "max_senses",
    "min_frequency",
    "max_frequency",
    "drop_repeats",
    "drop_examples",
)


@library_page
def new_campaign(request: HttpRequest) -> HttpResponse:
    form = NewCampaignForm(_submitted(request), initial=_first_settings(request))
    context: dict[str, Any] = {
        "form": form,
        "has_inventory": Inventory.objects.exists(),
        "has_corpus": Corpus.objects.exists(),
    }
    if form.is_valid():
        data = form.cleaned_data
        sources = data["inventory"], list(data["corpora"])
        draw = _drawn(request, partial(draw_sample, *sources, data["sampling"]), *sources)
        if _confirmed(request, form, draw):
            parameters = {
                **_draw_parameters(request, data),
                "name": data["name"],
                "inventory": data["inventory"].pk,
                "rules": {name: data[name] for name in RulesForm.base_fields},
            }
            job = enqueue("create_campaign", parameters, requested_by=visitor(request))
            return redirect("job", job.pk)
        context |= _preview(draw)
    return TemplateResponse(request, "frontend/campaigns/new.html", context)


@campaign_page(Role.MANAGER)
def top_up(request: HttpRequest, member: Membership) -> HttpResponse:
    campaign = member.campaign
    require_not_closed(campaign)
    initial = {**_last_settings(campaign), "order": campaign.order}
    form = SamplingForm(_submitted(request), initial=initial)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        data = form.cleaned_data
        more = partial(draw_more, campaign, corpora := list(data["corpora"]), data["sampling"])
        taken = campaign.draws, campaign.items.count(), campaign.items.kept().count()
        draw = _drawn(request, more, campaign.inventory, corpora, taken)
        if _confirmed(request, form, draw):
            parameters = {**_draw_parameters(request, data), "draws": len(campaign.draws)}
            job = enqueue("top_up", parameters, requested_by=member.user, campaign=campaign)
            return redirect("job", job.pk)
        context |= _preview(draw)
    return TemplateResponse(request, "frontend/campaigns/top_up.html", context)


def _drawn(
    request: HttpRequest,
    draw: "partial[Draw]",
    inventory: Inventory,
    corpora: list[Corpus],
    *more: Any,
) -> Draw:
    """The same settings draw the same sample, so starting need not wait for it again."""
    state = inventory, revisions_in(inventory), [each.metadata_fields for each in corpora], more
    is_long = are_large(inventory, corpora)
    return worked_out(request, _("Preview the sample"), draw, is_long=is_long, state=state)


def _first_settings(request: HttpRequest) -> dict[str, Any]:
    # The newest inventory may be the copy that another campaign's revisions are written in.
    imported = Inventory.objects.exclude(pk__in=Revision.objects.exclude(copy=None).values("copy"))
    named = Inventory.called(printable(request.GET.get("inventory", "")))
    inventory = named or imported.order_by("created_at").last()
    # The examples of one that was made by sorting are sentences of a corpus.
    sorting = inventory.sortings.first() if inventory else None
    of_sorting = {"corpus": sorting.corpus_id, "drop_examples": True} if sorting else {}
    return {"inventory": inventory, **of_sorting}


def _last_settings(campaign: Campaign) -> dict[str, Any]:
    """The latest draw's settings: a blank form would add the whole corpus."""
    draws = [draw for draw in campaign.draws if not draw.get("dropped")] or campaign.draws
    if not draws:
        lemmas = campaign.lemmas.values_list("name", flat=True)
        return {"corpus": campaign.corpora.first(), "lemmas": ", ".join(dict.fromkeys(lemmas))}
    draw = draws[-1]
    corpora = (campaign.corpora.filter(name=name).first() for name in draw["corpora"])
    return {
        **draw,
        **dict(zip(("corpus", "second_corpus", "third_corpus"), corpora, strict=False)),
        "lemmas": ", ".join(draw["lemmas"]),
        "strata": field_name(draw.get("strata", "")),
        "pos": draw["pos"][0] if len(draw["pos"]) == 1 else "",
    }


def _submitted(request: HttpRequest) -> QueryDict | None:
    """The form's values, with a preset's laid over them if its button was pressed."""
    if request.method != "POST":
        return None
    data = request.POST.copy()
    if preset := PRESETS.get(request.POST.get("preset", "")):
        values = {**asdict(preset), "pos": "".join(preset.pos)}
        for name in values.keys() - {"lemmas", "seed", "strata", "shares", "drop_examples"}:
            data[name] = str(values[name] or "")
    if data.get("order") == Campaign.Order.TEXT:
        # The page hides these, and they may still hold what was typed for a sample.
        for name in _OF_A_SAMPLE:
            data[name] = ""
        data["min_senses"] = str(Sampling.min_senses)
    return data


def _confirmed(request: HttpRequest, form: SamplingForm, draw: Draw) -> bool:
    return confirmed(
        request,
        "start" in request.POST,
        [(lemma.senses, [pick.occurrence_id for pick in lemma.picks]) for lemma in draw.lemmas],
        values=[field for field in form if field.name not in ("name", *RulesForm.base_fields)],
        figures=[(_("Items"), draw.items), (_("Lemmas"), len(draw.lemmas))],
    )


def _draw_parameters(request: HttpRequest, data: dict[str, Any]) -> dict[str, Any]:
    return {**draw_parameters(data["corpora"], data["sampling"]), "back": request.path}


def _preview(draw: Draw) -> dict[str, Any]:
    return {
        "draw": draw,
        "lemmas": draw.lemmas[:_LEMMAS_SHOWN],
        "strata": draw.strata[:_LEMMAS_SHOWN],
        "short": [lemma.lemma for lemma in draw.lemmas if lemma.shortfall],
    }


urlpatterns = [
    path("new-campaign/", new_campaign, name="new-campaign"),
    path("campaigns/<str:name>/top-up/", top_up, name="top-up"),
]
