"""A word's occurrences, which a lexicographer sorts into senses of their own making."""

from django.db import models
from django.utils import timezone

from annotation.models.suggestions import VectorSet
from core import limits
from corpora.models import Corpus
from senses.models import Inventory


class Sorting(models.Model):
    """It holds copies of its lines, so it outlives its corpus."""

    corpus = models.ForeignKey(Corpus, models.SET_NULL, null=True, related_name="+")
    lemma = models.CharField(max_length=limits.LEMMA_CHARACTERS)
    pos = models.CharField(max_length=5)
    language = models.CharField(max_length=35, blank=True)
    # Each has the fields of a `Line`. More may be added, and none ever moves.
    lines = models.JSONField(default=list)
    # The number of the step in force. Later ones have been undone.
    step = models.PositiveIntegerField(default=0)
    # Grows with every change, an undo included.
    version = models.PositiveIntegerField(default=0)
    vector_set = models.ForeignKey(VectorSet, models.SET_NULL, null=True, related_name="+")
    # The last one that was made from it.
    inventory = models.ForeignKey(Inventory, models.SET_NULL, null=True, related_name="sortings")
    changed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["corpus", "lemma", "pos"], name="one_sorting_a_word")
        ]


class SortingStep(models.Model):
    """The senses after one change, and the place of each line that has one."""

    sorting = models.ForeignKey(Sorting, models.CASCADE, related_name="steps", db_index=False)
    number = models.PositiveIntegerField()
    senses = models.JSONField(default=list)
    places = models.JSONField(default=dict)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["sorting", "number"], name="one_step_a_number")
        ]
