"""Corpora, their sentences and their occurrences."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from core import limits
from core.bulk import delete_in_batches
from core.spans import Spans, as_spans
from core.staging import Staged


class Corpus(Staged):
    language = models.CharField(max_length=35, blank=True)
    source = models.TextField(blank=True)
    licence = models.TextField(blank=True)
    # Parsed sentences get occurrence rows for a part of speech only once it is asked for.
    indexed_pos = models.JSONField(default=list)
    # The same for an inventory's expressions: a digest of each list that was looked for.
    indexed_expressions = models.JSONField(default=list)
    # What its sentences' metadata comes to, as `corpora.describing` sums it up.
    metadata_fields = models.JSONField(default=list)
    sentence_count = models.PositiveIntegerField(default=0)
    occurrence_count = models.PositiveIntegerField(default=0)

    class Meta(Staged.Meta):
        verbose_name = _("corpus")

    def locked(self) -> "Corpus":
        """Return it as it now is, locked until the transaction ends."""
        return Corpus.objects.select_for_update(no_key=True).get(pk=self.pk)

    def count_rows(self) -> None:
        self.sentence_count = self.sentences.count()
        self.occurrence_count = self.occurrences.count()

    def discard(self) -> None:
        delete_in_batches(self.occurrences.all())
        delete_in_batches(self.sentences.all())
        super().discard()


def count_new_occurrences(corpus_id: int, count: int) -> None:
    corpus = Corpus._base_manager.filter(pk=corpus_id)
    corpus.update(occurrence_count=models.F("occurrence_count") + count)


class Sentence(models.Model):
    """A sentence as it is written. `source` keeps all that its file said about it."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="sentences", db_index=False)
    position = models.PositiveIntegerField()
    document = models.TextField(blank=True)
    key = models.TextField(blank=True)
    text = models.TextField()
    # Equal for copies of a sentence, in any corpus.
    fingerprint = models.BigIntegerField()
    source_format = models.CharField(max_length=10, blank=True)
    source = models.TextField(blank=True)
    # What is known of its text, such as a title, a genre or a date.
    metadata = models.JSONField(default=dict)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["corpus", "position"], name="one_sentence_a_position")
        ]


class Parse(models.Model):
    """A pipeline's parse of a sentence whose source has none."""

    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="parses", db_index=False)
    pipeline = models.CharField(max_length=limits.KEY_CHARACTERS)
    # The fields of each `Token`, in their order.
    tokens = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["sentence", "pipeline"], name="one_parse_a_pipeline")
        ]


class Occurrence(models.Model):
    """A span of a sentence, in code points, end exclusive. With gaps, it is the head's piece."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="occurrences", db_index=False)
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="occurrences")
    key = models.CharField(max_length=limits.KEY_CHARACTERS)
    lemma = models.CharField(max_length=limits.LEMMA_CHARACTERS)
    pos = models.CharField(max_length=5)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    token = models.PositiveIntegerField(null=True)
    # For an expression: its spans if there are several, and the indexes of its tokens if known.
    pieces = models.JSONField(null=True)
    words = models.JSONField(null=True)
    # It was looked for as one of an inventory's expressions, and is no target for any other.
    sought = models.BooleanField(default=False)
    reflexive_start = models.PositiveIntegerField(null=True)
    reflexive_end = models.PositiveIntegerField(null=True)
    # A French rule found that pronoun, though the corpus states no language.
    assumes_french = models.BooleanField(default=False)
    # A verb's separable particle, if it is left to the inventory to say which lemma they make.
    particle = models.CharField(max_length=limits.LEMMA_CHARACTERS, blank=True)

    class Meta:
        indexes = [models.Index(fields=["corpus", "lemma", "pos", "particle"])]
        constraints = [
            models.UniqueConstraint(fields=["corpus", "key"], name="one_occurrence_a_key"),
            models.CheckConstraint(
                condition=models.Q(start__lt=models.F("end")), name="span_is_not_empty"
            ),
        ]

    @property
    def spans(self) -> Spans:
        return as_spans(self.pieces) or ((self.start, self.end),)
