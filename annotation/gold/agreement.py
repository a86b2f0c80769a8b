"""The figures of agreement and anchoring that a release keeps for its card and its paper."""

from typing import Any

from django.utils import translation

from annotation.models import Campaign
from annotation.reports.study import campaign_study
from annotation.reports.wording import small_lemmas
from annotation.suggestions.anchoring import measure_anchoring


def agreement_for_card(campaign: Campaign, *, has_groups: bool) -> dict[str, Any]:
    levels = ["fine", "coarse"] if has_groups else ["fine"]
    with translation.override("en"):
        return {level: _figures(campaign, coarse=level == "coarse") for level in levels}


def anchoring_for_paper(campaign: Campaign) -> dict[str, Any]:
    with translation.override("en"):
        measured = measure_anchoring(campaign, campaign.lemmas.all())
    names = "followed", "observed", "cohen_kappa", "seconds"
    return {
        name: {"suggested": each.suggested, "control": each.control, "difference": each.difference}
        for name, each in zip(names, measured.comparisons, strict=True)
    } | {"suggested_items": measured.suggested_items, "control_items": measured.control_items}


def _figures(campaign: Campaign, *, coarse: bool) -> dict[str, Any]:
    study = campaign_study(campaign, campaign.lemmas.all(), coarse=coarse)
    figures = {"overall": study.agreement.overall, "pooled": study.agreement.pooled}
    if counts := small_lemmas(study.agreement.lemmas):
        figures["small_lemmas"] = counts
    if study.extents:
        figures["extents"] = study.extents.figures
    return figures | ({"control": study.control.overall} if study.control else {})
