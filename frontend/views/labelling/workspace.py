"""The annotator's pages: labelling, their labels by lemma, and a lemma's concordance."""

from collections import Counter
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path, reverse
from django.views.decorators.cache import never_cache

from annotation.adjudication.history import answers_in_words, label_act
from annotation.labelling.exercises import must_train
from annotation.labelling.loose_ends import uncounted_labels
from annotation.labelling.own_work import own_labelled
from annotation.labelling.skips import skipped_items
from annotation.models import Campaign, Flag, Membership, Role
from annotation.rules.policies import open_lemmas
from core import limits
from frontend.access import campaign_page

_LEMMAS_A_PAGE = 100
_UNCOUNTED_LISTED = 200


def _script_context(campaign: Campaign, **more: Any) -> dict[str, Any]:
    script_data = {
        "name": campaign.name,
        "isAudit": campaign.is_audit,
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
    page = Paginator(member.campaign.lemmas.all(), _LEMMAS_A_PAGE).get_page(request.GET.get("page"))
    own = own_labelled(member).filter(item__lemma__in=list(page))
    labelled = Counter(own.values_list("item__lemma", flat=True))
    unsure = Counter(own.filter(label__unsure=True).values_list("item__lemma", flat=True))
    skipped = Counter(skipped_items(member).values_list("lemma", flat=True))
    still_open = set(open_lemmas(member).values_list("pk", flat=True))
    rows = [
        {
            "lemma": lemma,
            "labelled": labelled[lemma.pk],
            "unsure": unsure[lemma.pk],
            "skipped": skipped[lemma.pk],
            "open": lemma.pk in still_open,
        }
        for lemma in page
    ]
    context = {"page": page, "rows": rows, **_uncounted(member)}
    return TemplateResponse(request, "frontend/workspace/lemmas.html", context)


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
    path("campaigns/<str:name>/label/lemmas/<int:pk>/", concordance, name="label-concordance"),
]
