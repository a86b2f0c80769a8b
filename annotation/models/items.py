"""Items, their slots, and what people say about them."""

from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from annotation.answers import EXTENT_MARK, JUDGEMENTS, MISSING_SENSE, SPECIAL_ANSWERS
from annotation.models.campaigns import Campaign, CampaignLemma, Unit
from core import limits
from corpora.models import Occurrence
from senses.models import Inventory, Sense


class ItemQuerySet(models.QuerySet["Item"]):
    def regular(self) -> "ItemQuerySet":
        """The sample itself, without the copies that train and check annotators."""
        return self.filter(purpose=Item.Purpose.REGULAR)

    def kept(self) -> "ItemQuerySet":
        return self.exclude(status=Item.Status.DROPPED)

    def corroborated(self) -> "ItemQuerySet":
        """Those whose gold has two people or an adjudicator behind it, or was imported."""
        return self.filter(decision__isnull=False, lone=False)


class Item(models.Model):
    """An occurrence in a campaign."""

    class Status(models.TextChoices):
        OPEN = "open", pgettext_lazy("an item", "Open")
        DISPUTED = "disputed", pgettext_lazy("an item", "Disputed")
        DECIDED = "decided", pgettext_lazy("an item", "Decided")
        DROPPED = "dropped", pgettext_lazy("an item", "Dropped")

    class Purpose(models.TextChoices):
        REGULAR = "regular"
        TRAINING = "training"
        CHECK = "check"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="items", db_index=False)
    lemma = models.ForeignKey(CampaignLemma, models.CASCADE, related_name="items", db_index=False)
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="items")
    occurrence = models.ForeignKey(Occurrence, models.PROTECT, related_name="items")
    # The occurrence's id in the API and in exports.
    key = models.TextField()
    # The order of work: unit by unit; at random within a lemma, and as read within a passage.
    rank = models.PositiveIntegerField()
    # The number of the draw that took it, from 1; None if it was imported or copied.
    draw = models.PositiveIntegerField(null=True)
    purpose = models.CharField(max_length=10, choices=Purpose, default=Purpose.REGULAR)
    # In the control group, which nobody sees with a suggestion.
    control = models.BooleanField(default=False)
    # The mode under which it was labelled, once the campaign has changed its own.
    suggestions = models.CharField(max_length=10, choices=Campaign.Suggestions, blank=True)
    # An import adds and removes slots; undoing it goes back to this many.
    slots_before_import = models.PositiveSmallIntegerField(null=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    decision = models.OneToOneField("Decision", models.DO_NOTHING, null=True, related_name="+")
    # Its gold is one annotator's label, or automatic, so suggestions must not learn from it.
    lone = models.BooleanField(default=False)
    # A label changed after a person's decision, which stands.
    needs_review = models.BooleanField(default=False)
    # In an audit, the key of the sense that a tagger gave it, and how sure the tagger was.
    tag = models.CharField(max_length=limits.KEY_CHARACTERS, blank=True)
    tag_confidence = models.FloatField(null=True)

    objects = ItemQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["campaign", "status", "rank"]),
            models.Index(fields=["lemma", "rank"]),
            models.Index(
                fields=["lemma", "decision"],
                condition=Q(decision__isnull=False, lone=False),
                name="newest_decisions",
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["campaign", "key"], condition=Q(purpose="regular"), name="one_item_a_key"
            ),
            models.CheckConstraint(
                condition=Q(status="decided", decision__isnull=False)
                | (~Q(status="decided") & Q(decision__isnull=True)),
                name="decided_means_a_decision",
            ),
        ]

    def suggestion_mode(self, campaign: Campaign) -> str:
        return self.suggestions or campaign.suggestions


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def free(self) -> "AssignmentQuerySet":
        return self.filter(annotator__isnull=True)

    def awaited(self) -> "AssignmentQuerySet":
        """Slots that someone holds and has yet to label."""
        return self.filter(annotator__isnull=False, label__isnull=True)

    def not_sent_back(self) -> "AssignmentQuerySet":
        """Without those that wait for their holder's second answer, and so stay theirs."""
        return self.exclude(unblinded=True, returned_label__isnull=False)

    def kept(self) -> "AssignmentQuerySet":
        return self.exclude(item__status=Item.Status.DROPPED)

    def in_mode(self, campaign: Campaign, mode: str) -> "AssignmentQuerySet":
        """Those of the items whose `suggestion_mode` is this one."""
        stored = [mode, ""] if campaign.suggestions == mode else [mode]
        return self.filter(item__suggestions__in=stored)


class Assignment(models.Model):
    """One of an item's slots. They are made in advance, so that none can be one too many."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="assignments", db_index=False)
    position = models.PositiveSmallIntegerField()
    # Copied from the item, so that one index finds the next free slot.
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="assignments")
    rank = models.PositiveIntegerField()
    annotator = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="assignments", db_index=False
    )
    # The holder's current answer.
    label = models.ForeignKey("Label", models.SET_NULL, null=True, related_name="+", db_index=False)
    # The answer that agreement counts: the last one given blind, or the first in `after` mode.
    blind_label = models.ForeignKey(
        "Label", models.SET_NULL, null=True, related_name="+", db_index=False
    )
    # The answer that an adjudicator sent back, until another takes its place.
    returned_label = models.ForeignKey(
        "Label", models.SET_NULL, null=True, related_name="+", db_index=False
    )
    # Its holder has had it sent back, so `blind_label` stays as it is.
    unblinded = models.BooleanField(default=False)
    # Handed to its holder by a manager, so it does not expire.
    pinned = models.BooleanField(default=False)

    objects = AssignmentQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(
                fields=["campaign", "rank"], condition=Q(annotator__isnull=True), name="free_slots"
            ),
            models.Index(
                fields=["campaign", "annotator"],
                condition=Q(annotator__isnull=False, label__isnull=True),
                name="awaited_slots",
            ),
            # Partial, so that making a campaign's empty slots writes to neither.
            models.Index(fields=["label"], condition=Q(label__isnull=False), name="current_labels"),
            models.Index(
                fields=["blind_label"], condition=Q(blind_label__isnull=False), name="blind_labels"
            ),
            models.Index(
                fields=["returned_label"],
                condition=Q(returned_label__isnull=False),
                name="returned_labels",
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["item", "position"], name="one_slot_a_position"),
            models.UniqueConstraint(fields=["annotator", "item"], name="one_slot_a_person"),
            models.CheckConstraint(
                condition=Q(label__isnull=True) | Q(annotator__isnull=False),
                name="labelled_slot_is_held",
            ),
            models.CheckConstraint(
                condition=Q(annotator__isnull=False) | Q(unblinded=False, pinned=False),
                name="free_slot_is_anyones",
            ),
        ]


class Claim(models.Model):
    """That a person holds a slot or once held it, which lets a late answer be kept."""

    assignment = models.ForeignKey(
        Assignment, models.CASCADE, related_name="claims", db_index=False
    )
    annotator = models.ForeignKey(User, models.PROTECT, related_name="claims", db_index=False)
    skipped = models.BooleanField(default=False)
    # The last ranking that was sent to the person, as [{key, probability}].
    suggestion = models.JSONField(null=True)
    # The model's first sense at that time, kept even where it was withheld, to measure anchoring.
    prediction = models.CharField(max_length=limits.KEY_CHARACTERS, blank=True)
    # The campaign's `senses_version` when the senses were last sent to the person.
    senses_version = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["annotator", "id"], name="recent_claims"),
            models.Index(fields=["annotator"], condition=Q(skipped=True), name="skips"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["assignment", "annotator"], name="one_claim")
        ]


class _StandingManager(models.Manager["Label"]):
    def get_queryset(self) -> models.QuerySet["Label"]:
        return super().get_queryset().filter(undone=False)


class Label(models.Model):
    """An annotator's answer. It is never rewritten; a slot points at its current one."""

    class Origin(models.TextChoices):
        TYPED = "typed", _("Typed")
        IMPORTED = "imported", _("Imported")
        SIMULATED = "simulated", _("Simulated")
        REVISION = "revision", _("Carried over by a revision")
        # A copy of the answer that its author took back. It is never in a slot.
        RETRACTED = "retracted", _("Taken back")

    item = models.ForeignKey(Item, models.CASCADE, related_name="labels", db_index=False)
    # Given an index of its own, PostgreSQL may walk all of a person's labels to find one.
    annotator = models.ForeignKey(User, models.PROTECT, related_name="labels", db_index=False)
    # A sense's key, one of the campaign's fixed answers, or an `answers.ExtentAnswer`.
    answer = models.CharField(max_length=limits.KEY_CHARACTERS)
    sense = models.ForeignKey(Sense, models.PROTECT, null=True, related_name="+", db_index=False)
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.TYPED)
    sequence = models.BigIntegerField(null=True)
    unsure = models.BooleanField(default=False)
    comment = models.TextField(blank=True)
    proposed_gloss = models.TextField(blank=True)
    milliseconds = models.PositiveIntegerField(null=True)
    # The suggestion that its author was shown, as [{key, probability}].
    shown = models.JSONField(null=True)
    # None of its senses was likely enough to be marked as suggested.
    quiet = models.BooleanField(default=False)
    # For a label that a revision carried over, the one that its author gave.
    carried_from = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    # For one that arrived after a revision, the version of the senses that its author saw.
    senses_version = models.PositiveIntegerField(null=True)
    # It came with an import that was undone, so `objects` hides it.
    undone = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    objects = _StandingManager()

    class Meta:
        indexes = [models.Index(fields=["sense", "annotator"])]
        constraints = [
            models.UniqueConstraint(
                fields=["item", "annotator", "sequence"], name="one_label_a_sequence"
            ),
            models.CheckConstraint(
                condition=Q(sense__isnull=False)
                | Q(answer__in=SPECIAL_ANSWERS + JUDGEMENTS)
                | Q(answer__startswith=EXTENT_MARK, answer__endswith=f"|{MISSING_SENSE}"),
                name="label_has_a_meaning",
            ),
        ]


class Decision(models.Model):
    """An item's gold answer. It is never rewritten; an item points at its current one."""

    class Kind(models.TextChoices):
        UNANIMOUS = "unanimous", _("Unanimous")
        ADJUDICATED = "adjudicated", pgettext_lazy("a decision", "Adjudicated")
        IMPORTED = "imported", pgettext_lazy("a decision", "Imported")
        # The only sense of a word in running text.
        AUTOMATIC = "automatic", pgettext_lazy("a decision", "Automatic")

    # These follow from the labels or the senses, and are made anew when those change.
    DERIVED = Kind.UNANIMOUS, Kind.AUTOMATIC

    item = models.ForeignKey(Item, models.CASCADE, related_name="decisions")
    kind = models.CharField(max_length=12, choices=Kind)
    # Keys of `inventory`'s senses, or one fixed answer; none if the item is excluded.
    answers = models.JSONField()
    inventory = models.ForeignKey(Inventory, models.PROTECT, related_name="+")
    adjudicator = models.ForeignKey(User, models.PROTECT, null=True, related_name="decisions")
    reason = models.TextField(blank=True)
    sequence = models.BigIntegerField(null=True)
    # For a decision that a revision carried over, the one that was taken.
    carried_from = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
