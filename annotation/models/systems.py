"""Programs' answers. They hold no slot, make no gold and enter no figure of agreement."""

from django.db import models
from django.utils import timezone

from annotation.models.campaigns import Campaign
from annotation.models.items import Item
from core import limits

# Before an answer that named no sense when it came, so that it can never come to name one.
UNKNOWN = "~"


class System(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="systems", db_index=False)
    name = models.CharField(max_length=limits.NAME_CHARACTERS)
    # For a language model that Polyseme asked: its name, the prompt and the settings.
    recipe = models.JSONField(default=dict)
    # What that has cost. A request counts for the most that it can cost until its reply says less.
    tokens = models.BigIntegerField(default=0)
    # When it was first made the source of suggestions.
    suggested_since = models.DateTimeField(null=True)
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "name"], name="one_system_a_name")
        ]

    def __str__(self) -> str:
        return self.name


class Prediction(models.Model):
    """No revision rewrites it: `rules.carrying.predictions` says what it means at any time."""

    system = models.ForeignKey(System, models.CASCADE, related_name="predictions", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="predictions")
    # Keys of version `senses_version` of the senses; empty if a reply could not be read.
    answers = models.JSONField()
    senses_version = models.PositiveIntegerField()
    confidence = models.FloatField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["system", "item"], name="one_prediction_an_item")
        ]
