"""What workers compute about argument structure. It can be deleted and computed again."""

from django.db import models

from annotation.models.campaigns import CampaignLemma


class ArgumentResult(models.Model):
    """The tests of a lemma's argument vectors, or the error that kept it from being parsed."""

    lemma = models.OneToOneField(CampaignLemma, models.CASCADE, related_name="argument_result")
    pipeline = models.TextField(blank=True)
    error = models.TextField(blank=True)
    # A digest of what was read, to tell when that has changed.
    state = models.BigIntegerField()
    tests = models.JSONField(null=True)
