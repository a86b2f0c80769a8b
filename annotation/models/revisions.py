"""Changes to a campaign's senses, what they withdraw, and the coarse groups."""

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from annotation.models.campaigns import Campaign, CampaignLemma
from annotation.models.items import Decision, Item, Label
from core import limits
from senses.models import Inventory


class SenseGroup(models.Model):
    """Senses of one lemma, or of its tagset, that count as one at the coarse level."""

    lemma = models.ForeignKey(CampaignLemma, models.CASCADE, related_name="groups")
    key = models.CharField(max_length=limits.KEY_CHARACTERS)
    gloss = models.TextField()
    # Keys in the campaign's present inventory.
    senses = models.JSONField()

    class Meta:
        ordering = ["pk"]


class Revision(models.Model):
    """One change to a campaign's senses. Rows are never changed: an undo is a revision too."""

    class Kind(models.TextChoices):
        ADD = "add", _("New sense")
        REWORD = "reword", _("Rewording")
        MERGE = "merge", _("Merge")
        SPLIT = "split", _("Split")
        RETIRE = "retire", _("Retirement")
        GROUP = "group", _("Coarse groups")
        MOVE = "move", _("Move to another inventory")
        UNDO = "undo", pgettext_lazy("noun", "Undo")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="revisions", db_index=False)
    # The campaign's `senses_version` from this revision on.
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=10, choices=Kind)
    # Its peers are concerned too. None where every lemma is.
    lemma = models.ForeignKey(CampaignLemma, models.CASCADE, null=True, related_name="revisions")
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undone_by")
    # What becomes of an answer: another one, or None to ask again. Others stay as they are.
    successors = models.JSONField(default=dict)
    # The same for answers given after this revision, should it be undone.
    predecessors = models.JSONField(default=dict)
    # If not None, `successors` holds only for answers already given on the items with these ids.
    only_items = models.JSONField(null=True)
    # The senses and the groups on either side, as the history shows them and an undo needs them.
    before = models.JSONField(default=dict)
    after = models.JSONField(default=dict)
    previous_inventory = models.ForeignKey(Inventory, models.PROTECT, related_name="+")
    # The copy that was made for the campaign, so that others keep their inventory as it was.
    copy = models.ForeignKey(Inventory, models.PROTECT, null=True, related_name="+")
    # Labels and decisions with a higher id came after this revision.
    last_label_id = models.BigIntegerField(default=0)
    last_decision_id = models.BigIntegerField(default=0)
    # How many labels, decisions and items it touched.
    effect = models.JSONField(default=dict)
    reason = models.TextField(blank=True)
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "number"], name="one_revision_a_number")
        ]


class WithdrawnLabel(models.Model):
    """What a slot lost because a sense was gone, kept in case the sense returns."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="+")
    label = models.ForeignKey(Label, models.CASCADE, null=True, related_name="+")
    blind_label = models.ForeignKey(Label, models.CASCADE, null=True, related_name="+")
    unblinded = models.BooleanField(default=False)


class WithdrawnDecision(models.Model):
    """A person's decision whose sense is gone, kept in case the sense returns."""

    decision = models.OneToOneField(Decision, models.CASCADE, related_name="+")
    needs_review = models.BooleanField(default=False)
