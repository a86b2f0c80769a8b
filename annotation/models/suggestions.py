"""What workers compute for suggestions. All of it can be deleted and computed again."""

from django.db import models
from django.utils import timezone

from annotation.models.campaigns import Campaign


class VectorSet(models.Model):
    """The vectors that one set of weights gives when it is read in one way."""

    encoder = models.TextField()
    fingerprint = models.CharField(max_length=32, unique=True)


class Vector(models.Model):
    """A target's vector in half precision, shared by every campaign that has the same text."""

    vector_set = models.ForeignKey(
        VectorSet, models.CASCADE, related_name="vectors", db_index=False
    )
    # A digest of the text and the span.
    target = models.BigIntegerField()
    data = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["vector_set", "target"], name="one_vector_a_target")
        ]


class Preparation(models.Model):
    """What a campaign's suggestions were last prepared from, to tell when that is due again.

    When the site's encoder or its reading changes, the old one serves until the new one is whole.
    """

    campaign = models.ForeignKey(
        Campaign, models.CASCADE, related_name="preparations", db_index=False
    )
    encoder = models.TextField()
    reading = models.TextField(blank=True, default="")
    vector_set = models.ForeignKey(VectorSet, models.CASCADE, related_name="+")
    # Set until a job has been through everything, and again when a claim finds a gap.
    stale = models.BooleanField(default=True)
    draws = models.PositiveIntegerField(default=0)
    # Learning is due again once a decision has this id.
    next_decision = models.BigIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "vector_set"], name="one_preparation_a_set")
        ]


class FoldClassifier(models.Model):
    """The classifier of one fold of a campaign's lemmas, learned without their decisions."""

    preparation = models.ForeignKey(
        Preparation, models.CASCADE, related_name="classifiers", db_index=False
    )
    fold = models.PositiveSmallIntegerField()
    # Later items may have sentences that it learned from, so it does not serve them.
    last_item = models.BigIntegerField()
    data = models.BinaryField()
    learned_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["preparation", "fold"], name="one_classifier_a_fold")
        ]
