"""Reports that an occurrence should not be labelled as it stands."""

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.models.items import Item


class Flag(models.Model):
    class Reason(models.TextChoices):
        LEMMA = "lemma", _("Wrong lemma")
        SPAN = "span", _("Wrong word marked")
        IDIOM = "idiom", _("Part of an idiom")
        OTHER = "other", _("Something else")

    item = models.ForeignKey(Item, models.CASCADE, related_name="flags", db_index=False)
    annotator = models.ForeignKey(User, models.PROTECT, related_name="flags")
    reason = models.CharField(max_length=10, choices=Reason)
    comment = models.TextField(blank=True)
    sequence = models.BigIntegerField(null=True)
    # The activity log says what the manager did.
    resolved = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "annotator"], name="one_flag_a_person")
        ]
