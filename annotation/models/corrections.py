"""What it takes to bring back a dropped item, and to undo an import."""

from django.db import models
from django.utils import timezone

from annotation.models.campaigns import Event
from annotation.models.items import Decision, Item


class DroppedItem(models.Model):
    """What an item was when it was dropped. Its slots stay as they are."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="dropping")
    # Dropped for its own sake, so it does not come back with its lemma or its draw.
    alone = models.BooleanField(default=False)
    disputed = models.BooleanField(default=False)
    # A person's or an imported one. Labels that agree make theirs anew.
    decision = models.ForeignKey(Decision, models.CASCADE, null=True, related_name="+")
    needs_review = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)


class LabelImport(models.Model):
    """A table of labels that was imported. Its event says by whom, when, and from which file."""

    event = models.OneToOneField(Event, models.CASCADE, related_name="label_import")
    # The ids of the labels that it stored, and of those of earlier tables that it repeated.
    labels = models.JSONField()
    # The ids of the items whose decisions it marked for review.
    marked = models.JSONField(default=list)
    undone = models.BooleanField(default=False)
