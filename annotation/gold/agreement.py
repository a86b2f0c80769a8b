"""The agreement figures that a release keeps for its dataset card."""

from typing import Any

from django.utils import translation

from annotation.models import Campaign
from annotation.reports.study import campaign_study


def agreement_for_card(campaign: Campaign, *, has_groups: bool) -> dict[str, Any]:
    levels = ["fine", "coarse"] if has_groups else ["fine"]
    with translation.override("en"):
        return {level: _figures(campaign, coarse=level == "coarse") for level in levels}


def _figures(campaign: Campaign, *, coarse: bool) -> dict[str, Any]:
    study = campaign_study(campaign, campaign.lemmas.all(), coarse=coarse)
    figures = {"overall": study.agreement.overall, "pooled": study.agreement.pooled}
    return figures | ({"control": study.control.overall} if study.control else {})
