"""What a form answered, kept for a short while in case it is sent again."""

from django.db import models
from django.utils import timezone


class SentForm(models.Model):
    """Every field but the time is a digest, or is sealed with a key that only the browser has."""

    digest = models.CharField(max_length=64, primary_key=True)
    # Of the browser's cookies, as it sent them and as the answer leaves them.
    browser = models.CharField(max_length=64)
    browser_after = models.CharField(max_length=64)
    # Empty while the form is being carried out.
    result = models.TextField(blank=True)
    sent_at = models.DateTimeField(default=timezone.now, db_index=True)
