"""Making a system the source of a campaign's suggestions."""

from django.contrib.auth.models import User
from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.campaigns.lifecycle import require_not_closed
from annotation.models import Campaign, System
from annotation.rules.event_log import log_event
from annotation.rules.locks import lock_campaign
from core.lookups import find


class Use(models.TextChoices):
    NONE = "none", _("Not used")
    CUE = "cue", _("One more cue for the model")
    ALONE = "alone", _("Shown in the model's place")


def use_of(system: System, campaign: Campaign) -> Use:
    if campaign.system_id != system.pk:
        return Use.NONE
    return Use.ALONE if campaign.system_alone else Use.CUE


@transaction.atomic
def use_for_suggestions(system: System, use: Use, *, actor: User | None) -> None:
    """A campaign has one such system at a time."""
    campaign = lock_campaign(system.campaign_id)
    system = find(campaign.systems, pk=system.pk)
    if use_of(system, campaign) == use:
        return
    require_not_closed(campaign)
    campaign.system, campaign.system_alone = None if use == Use.NONE else system, use == Use.ALONE
    campaign.save(update_fields=["system", "system_alone"])
    campaign.systems.filter(pk=system.pk, suggested_since=None).update(
        suggested_since=timezone.now()
    )
    log_event(campaign, actor, f"system_used_{use}", system=system.name)
    _learn_again(campaign)


def predictions_changed(system: System) -> None:
    """The weight of its cue was learned on its earlier answers."""
    if campaign := Campaign.objects.filter(pk=system.campaign_id, system=system).first():
        _learn_again(campaign)


def _learn_again(campaign: Campaign) -> None:
    campaign.preparations.update(next_decision=0)
