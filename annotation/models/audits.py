"""What an audit knows beyond its campaign."""

from django.db import models

from annotation.models.campaigns import Campaign


class Audit(models.Model):
    """Whose tags a campaign judges, and how they were drawn."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="audit")
    tagger = models.TextField()
    # The tags that the sample was drawn from: in all, and for each sampled lemma by its name.
    tags = models.PositiveIntegerField()
    tags_by_lemma = models.JSONField()
    # At most one of the two is set; with neither, every tag is an item.
    sample = models.PositiveIntegerField(null=True)
    per_lemma = models.PositiveIntegerField(null=True)
    seed = models.BigIntegerField()
