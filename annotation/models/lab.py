"""What workers compute for the sense lab. All of it can be deleted and computed again."""

from django.db import models

from annotation.models.campaigns import CampaignLemma


class LabResult(models.Model):
    """One method's findings on a lemma. They depend on no answer about any other lemma."""

    lemma = models.ForeignKey(
        CampaignLemma, models.CASCADE, related_name="lab_results", db_index=False
    )
    decomposition = models.CharField(max_length=20)
    removal = models.CharField(max_length=20)
    encoder = models.TextField()
    # A digest of what was read, to tell when that has changed.
    state = models.BigIntegerField()
    # The campaign's `senses_version`, in whose keys the findings are. None if it is not known.
    senses_version = models.PositiveIntegerField(null=True)
    findings = models.JSONField()
    # The share of gold items that the others predict; apart, so that lemmas can be sorted by it.
    separability = models.FloatField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["lemma", "decomposition", "removal"], name="one_result_a_method"
            )
        ]
