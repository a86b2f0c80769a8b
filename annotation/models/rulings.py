"""What adjudicators do, and the gold against which annotators are trained and checked."""

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from annotation.models.items import Decision, Item, Label
from senses.models import Inventory


class Ruling(models.Model):
    """An adjudicator's act on an item, with what it takes to undo it."""

    class Action(models.TextChoices):
        DECIDE = "decide", pgettext_lazy("an item", "Decided")
        EXCLUDE = "exclude", _("Excluded")
        SEND_BACK = "send_back", _("Sent back")
        UNDO = "undo", _("Undone")

    item = models.ForeignKey(Item, models.CASCADE, related_name="rulings", db_index=False)
    adjudicator = models.ForeignKey(User, models.PROTECT, related_name="rulings")
    action = models.CharField(max_length=10, choices=Action)
    answers = models.JSONField(default=list)
    inventory = models.ForeignKey(Inventory, models.PROTECT, related_name="+")
    reason = models.TextField(blank=True)
    sequence = models.BigIntegerField(null=True)
    # The item's version as its author saw it, if they said, and as this left it.
    seen_version = models.CharField(max_length=64, blank=True)
    left_version = models.CharField(max_length=64, blank=True)
    # It arrived after one with a higher sequence number, and changed nothing.
    late = models.BooleanField(default=False)
    replaced = models.ForeignKey(Decision, models.SET_NULL, null=True, related_name="+")
    needed_review = models.BooleanField(default=False)
    returned_labels = models.ManyToManyField(Label, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["item", "adjudicator", "sequence"], name="one_ruling_a_sequence"
            )
        ]


class Exercise(models.Model):
    """Ties a training or check item to the item whose current decision is its right answer."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="exercise")
    source = models.ForeignKey(Item, models.CASCADE, related_name="exercises")
    # No longer handed out. The answers that it has had still count.
    retired = models.BooleanField(default=False)
