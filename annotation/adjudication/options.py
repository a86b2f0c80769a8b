"""A campaign's two choices about adjudication."""

from django.contrib.auth.models import User
from django.db import transaction

from annotation.models import Campaign
from annotation.rules.event_log import log_event


@transaction.atomic
def set_adjudication_rules(
    campaign: Campaign, *, named_annotators: bool, reconciling: bool, actor: User
) -> None:
    rules = {"named_annotators": named_annotators, "reconciling": reconciling}
    if Campaign.objects.filter(pk=campaign.pk).exclude(**rules).update(**rules):
        log_event(campaign, actor, "adjudication_rules_set", **rules)
