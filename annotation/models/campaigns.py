"""Campaigns, with their lemmas, their units of work, their members and their activity log."""

from datetime import timedelta
from functools import cached_property

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.answers import JUDGEMENTS, SPECIAL_ANSWERS
from core import limits
from core.bulk import delete_in_batches
from core.lemmas import EVERY_LEMMA, Word
from core.prepared import Prepared
from core.staging import Staged
from corpora.models import Corpus, Sentence
from senses.models import Inventory, Sense, SenseQuerySet, tagsets_of


class Campaign(Staged):
    class Status(models.TextChoices):
        OPEN = "open", _("Open")
        PAUSED = "paused", _("Paused")
        # Final, because closing lifts blindness.
        CLOSED = "closed", _("Closed")

    class Suggestions(models.TextChoices):
        SHOWN = "shown", _("Shown from the start")
        AFTER = "after", _("Shown after the first choice")
        OFF = "off", _("Never shown")

    class Order(models.TextChoices):
        LEMMA = "lemma", _("Lemma by lemma")
        TEXT = "text", _("Reading order: every word")

    inventory = models.ForeignKey(Inventory, models.PROTECT, related_name="campaigns")
    order = models.CharField(max_length=10, choices=Order, default=Order.LEMMA)
    # The number of its latest revision.
    senses_version = models.PositiveIntegerField(default=0)
    corpora = models.ManyToManyField(Corpus, related_name="campaigns")
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    # The status that it had when it was archived; blank if it is not.
    archived_from = models.CharField(max_length=10, choices=Status, blank=True)
    # These four rules are those of the items that have no label yet.
    overlap = models.PositiveSmallIntegerField(default=2)
    # The share of items that get `overlap` labels; the rest get one.
    overlap_share = models.FloatField(default=1.0)
    suggestions = models.CharField(max_length=10, choices=Suggestions, default=Suggestions.SHOWN)
    control_share = models.FloatField(default=0.2)
    # A hub name or a folder; blank for the site's default.
    encoder = models.TextField(blank=True)
    # A system whose answers are one more cue of the suggestions or, `system_alone`, all of them.
    system = models.ForeignKey("System", models.SET_NULL, null=True, related_name="+")
    system_alone = models.BooleanField(default=False)
    # The spaCy name or folder that parses the sentences that came with no parse.
    pipeline = models.CharField(max_length=limits.KEY_CHARACTERS, blank=True)
    idle_minutes = models.PositiveIntegerField(default=30)
    guidelines = models.TextField(blank=True)
    # Whether adjudicators are told who gave each label.
    named_annotators = models.BooleanField(default=False)
    # Whether people may decide their own items, once all who labelled them finish the unit.
    reconciling = models.BooleanField(default=False)
    # The percentage of right answers that passes the training round; None if there is none.
    pass_mark = models.PositiveSmallIntegerField(null=True)
    # Saves claims a query in campaigns with no hidden check.
    has_checks = models.BooleanField(default=False)
    # Whether its answers judge automatic tags, instead of naming senses.
    is_audit = models.BooleanField(default=False)
    # How each batch of items was drawn, for the dataset card. One may be marked `dropped`.
    draws = models.JSONField(default=list)

    class Meta(Staged.Meta):
        verbose_name = _("campaign")

    @property
    def fixed_answers(self) -> tuple[str, ...]:
        """The answers that every item offers: beside its senses or, in an audit, instead."""
        return JUDGEMENTS if self.is_audit else SPECIAL_ANSWERS

    @property
    def by_text(self) -> bool:
        """Whether its units of work are passages."""
        return self.order == self.Order.TEXT

    @property
    def dropped_draws(self) -> list[int]:
        """Their numbers, which start at 1."""
        return [number for number, draw in enumerate(self.draws, 1) if draw.get("dropped")]

    @cached_property
    def tagsets(self) -> set[str]:
        """The parts of speech that have one. No revision changes that for the campaign's own."""
        return tagsets_of(self.inventory_id)

    def listed_as(self, lemma: str, pos: str) -> Word:
        """The word under which the inventory has the lemma's senses."""
        return Word(EVERY_LEMMA if pos in self.tagsets else lemma, pos)

    def tagset_names(self) -> dict[str, str]:
        """By the name of each lemma that has a tagset, the name that figures give that tagset."""
        lemmas = self.lemmas.filter(pos__in=self.tagsets).values_list("name", "pos")
        return {name: tagset_name(pos) for name, pos in lemmas}

    def discard(self) -> None:
        delete_in_batches(self.items.all())
        super().discard()


def tagset_name(pos: str) -> str:
    return f"{EVERY_LEMMA} ({pos})"


class CampaignLemma(models.Model):
    """A lemma and part of speech that a campaign labels."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="lemmas", db_index=False)
    # The lemma, followed by its part of speech where the campaign has it under two.
    name = models.CharField(max_length=limits.KEY_CHARACTERS)
    lemma = models.CharField(max_length=limits.LEMMA_CHARACTERS)
    pos = models.CharField(max_length=5)
    guidelines = models.TextField(blank=True)
    dropped = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "lemma", "pos"], name="one_row_a_lemma"),
            models.UniqueConstraint(fields=["campaign", "name"], name="one_lemma_a_name"),
        ]

    def __str__(self) -> str:
        return self.name

    def senses(self) -> SenseQuerySet:
        return Sense.objects.offered(self.campaign.inventory_id).of_word(self.lemma, self.pos)

    @property
    def has_tagset(self) -> bool:
        return self.pos in self.campaign.tagsets

    @property
    def listed_as(self) -> Word:
        return self.campaign.listed_as(self.lemma, self.pos)

    @property
    def list_name(self) -> str:
        """What to call its list of senses."""
        return tagset_name(self.pos) if self.has_tagset else self.name

    def peers(self) -> models.QuerySet["CampaignLemma"]:
        """The lemmas that offer the very same senses, this one included."""
        lemmas = self.campaign.lemmas
        return lemmas.filter(pos=self.pos) if self.has_tagset else lemmas.filter(pk=self.pk)

    def sense_on_offer(self, key: str) -> Sense | None:
        found = _sense_on_offer(self.campaign.inventory_id, key, self.lemma, self.pos)
        return found[0] if found else None


@Prepared
def _sense_on_offer(inventory_id: int, key: str, lemma: str, pos: str) -> SenseQuerySet:
    senses = Sense.objects.of(inventory_id).filter(key=key, retired=False)
    return senses.of_word(lemma, pos).only("key")


class Unit(models.Model):
    """What a person stays blind to, and declares finished, as a whole: a lemma or a passage."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="units")
    name = models.TextField()
    lemma = models.OneToOneField(CampaignLemma, models.CASCADE, null=True, related_name="unit")
    # A passage's corpus, and the positions in it of its first and last sentences.
    corpus = models.ForeignKey(Corpus, models.PROTECT, null=True, related_name="+")
    first = models.PositiveIntegerField(default=0)
    last = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(lemma=None) ^ models.Q(corpus=None), name="lemma_or_passage"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def sentences(self) -> models.QuerySet[Sentence]:
        within = Sentence.objects.filter(position__range=(self.first, self.last))
        return within.filter(corpus=self.corpus_id or 0).order_by("position")


class Role(models.TextChoices):
    ANNOTATOR = "annotator", _("Annotator")
    ADJUDICATOR = "adjudicator", _("Adjudicator")
    MANAGER = "manager", _("Manager")


class Membership(models.Model):
    """A person's place in a campaign."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="members", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    is_annotator = models.BooleanField(default=False)
    is_adjudicator = models.BooleanField(default=False)
    is_manager = models.BooleanField(default=False)
    # Whether the person has ever been free to read colleagues' labels on every unit.
    has_overseen = models.BooleanField(default=False)
    # Those that the person may never label or revise again.
    finished_units = models.ManyToManyField(Unit, related_name="finished_by")
    # Passed the training round, or was excused from it.
    trained = models.BooleanField(default=False)
    active_at = models.DateTimeField(default=timezone.now)
    # No slot of a lower rank is on offer to this person, so a claim need not look there.
    next_rank = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_membership")]

    @property
    def roles(self) -> list[Role]:
        return [role for role in Role if getattr(self, f"is_{role.value}")]

    @property
    def was_just_active(self) -> bool:
        """Idleness is counted in minutes, so `active_at` is not worth a write every time."""
        return timezone.now() - self.active_at < timedelta(seconds=5)

    def acts_as(self, role: Role) -> bool:
        """A manager may do what an adjudicator does; nobody labels without being an annotator."""
        return role in self.roles or (role == Role.ADJUDICATOR and self.is_manager)


class Event(models.Model):
    """A line of the activity log, for acts that leave no label or decision."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="events")
    # None for a command run in a shell.
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=40)
    details = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)
