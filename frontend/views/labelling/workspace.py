"""The annotator's pages: labelling, their labels by lemma or passage, and a lemma's concordance."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from annotation.adjudication.history import answers_in_words, label_act
from annotation.campaigns.members import finish_units
from annotation.labelling.exercises import must_train
from annotation.labelling.loose_ends import uncounted_labels
from annotation.labelling.own_work import own_labelled
from annotation.labelling.skips import skipped_items
from annotation.models import Campaign, Flag, Membership, Role
from annotation.rules.offers import eligible_slots, held_slots
from annotation.rules.policies import open_lemmas, open_units
from core import limits
from frontend.access import campaign_page
from frontend.grouping import grouping_of

_LEMMAS_A_PAGE = 100
_UNCOUNTED_LISTED = 200


def _script_context(campaign: Campaign, **more: Any) -> dict[str, Any]:
    script_data = {
        "name": campaign.name,
        "isAudit": campaign.is_audit,
        "byText": campaign.by_text,
        "hasGuidelines": bool(campaign.guidelines),
        "suggestions": campaign.suggestions,
        "language": campaign.inventory.language,
        "claimLimit": limits.CLAIM_COUNT,
        "ownLabels": reverse("label-lemmas", args=[campaign.name]) + "#uncounted",
    }
    return {
        "script_data": script_data,
        "comment_limit": limits.COMMENT_CHARACTERS,
        "flag_reasons": Flag.Reason.choices,
        **more,
    }


# A page restored by the Back button would hold items that have since been labelled.
@never_cache
@campaign_page(Role.ANNOTATOR)
def label(request: HttpRequest, member: Membership) -> HttpResponse:
    if must_train(member):
        return redirect("label-training", member.campaign.name)
    context = _script_context(member.campaign)
    return TemplateResponse(request, "frontend/workspace/label.html", context)


@campaign_page(Role.ANNOTATOR)
def lemmas(request: HttpRequest, member: Membership) -> HttpResponse:
    grouping = grouping_of(request, member.campaign)
    page = Paginator(grouping.rows, _LEMMAS_A_PAGE).get_page(request.GET.get("page"))
    path_to = f"item__{grouping.field}"
    own = own_labelled(member).filter(**{f"{path_to}__in": list(page)})
    labelled = Counter(own.values_list(path_to, flat=True))
    unsure = Counter(own.filter(label__unsure=True).values_list(path_to, flat=True))
    skipped = Counter(skipped_items(member).values_list(grouping.field, flat=True))
    unfinished = open_units(member) if grouping.by_passage else open_lemmas(member)
    still_open = set(unfinished.values_list("pk", flat=True))
    rows = [
        {
            "group": group,
            "labelled": labelled[group.pk],
            "unsure": unsure[group.pk],
            "skipped": skipped[group.pk],
            "open": group.pk in still_open,
        }
        for group in page
    ]
    context = {"page": page, "rows": rows, "grouping": grouping, "any_open": bool(still_open)}
    return TemplateResponse(request, "frontend/workspace/lemmas.html", context | _uncounted(member))


@never_cache
@campaign_page(Role.ANNOTATOR)
def finishing(request: HttpRequest, member: Membership) -> HttpResponse:
    """Say what finishing the chosen passages or lemmas gives up, then do it."""
    chosen = set((request.POST or request.GET).getlist("passage"))
    every = request.method != "POST" and "all" in request.GET
    passages = [p for p in open_units(member) if every or str(p.pk) in chosen]
    if request.method == "POST":
        finish_units(member, passages)
        said = _("These passages are finished."), _("These lemmas are finished.")
        messages.success(request, said[not member.campaign.by_text])
        return redirect("label-lemmas", member.campaign.name)
    to_do = held_slots(member), eligible_slots(member).free()
    left = sum(s.filter(item__unit__in=passages).values("item").distinct().count() for s in to_do)
    context = {"passages": passages, "left": left}
    return TemplateResponse(request, "frontend/workspace/finishing.html", context)


def _uncounted(member: Membership) -> dict[str, Any]:
    labels = uncounted_labels(member)
    latest = list(labels.select_related("item__occurrence__sentence", "sense")[:_UNCOUNTED_LISTED])
    answers = answers_in_words(label_act(label, "", None) for label in latest)
    return {
        "uncounted": list(zip(latest, answers, strict=True)),
        "uncounted_total": labels.count(),
    }


@never_cache
@campaign_page(Role.ANNOTATOR)
def concordance(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    lemma = member.campaign.lemmas.get(pk=pk)
    is_open = open_lemmas(member).filter(pk=pk).exists()
    context = _script_context(member.campaign, lemma=lemma, is_open=is_open)
    return TemplateResponse(request, "frontend/workspace/concordance.html", context)


urlpatterns = [
    path("campaigns/<str:name>/label/", label, name="label"),
    path("campaigns/<str:name>/label/lemmas/", lemmas, name="label-lemmas"),
    path("campaigns/<str:name>/label/finishing/", finishing, name="label-finishing"),
    path("campaigns/<str:name>/label/lemmas/<int:pk>/", concordance, name="label-concordance"),
]
