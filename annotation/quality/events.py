"""The audit log's events, in words."""

from typing import Any

from django.contrib.auth.models import User
from django.template.defaultfilters import yesno
from django.utils.formats import localize
from django.utils.translation import gettext_lazy as _

from annotation.adjudication.history import Act
from annotation.models import Campaign, Event, Revision, Role

TITLES = {
    "adjudication_rules_set": _("Changed the rules of adjudication"),
    "campaign_archived": _("Archived the campaign"),
    "campaign_brought_back": _("Brought the campaign back"),
    "campaign_created": _("Created the campaign"),
    "campaign_imported": _("Imported the campaign"),
    "campaign_renamed": _("Renamed the campaign"),
    "campaign_topped_up": _("Added items"),
    "checks_set": _("Set the hidden checks"),
    "draw_brought_back": _("Brought back a draw"),
    "draw_dropped": _("Dropped a draw"),
    "encoder_changed": _("Changed the model"),
    "flags_dismissed": _("Dismissed an item's flags"),
    "gold_referred": _("Sent gold to be reviewed"),
    "guidelines_set": _("Changed the guidelines"),
    "idle_minutes_set": _("Changed how long items stay reserved"),
    "import_undone": _("Undid an import of labels"),
    "invitation_renewed": _("Renewed an invitation"),
    "item_brought_back": _("Brought back an item"),
    "item_dropped": _("Dropped an item"),
    "item_mended": _("Mended an item"),
    "item_objected": _("Objected to a word's only sense"),
    "items_referred": _("Referred items to an adjudicator"),
    "labels_imported": _("Imported labels"),
    "lemma_brought_back": _("Brought back a lemma"),
    "lemma_dropped": _("Dropped a lemma"),
    "lemma_finished": _("Declared a lemma finished"),
    "passage_finished": _("Declared a passage finished"),
    "model_asked": _("Had sentences sent to a language model"),
    "pipeline_changed": _("Changed the spaCy pipeline"),
    "predictions_stored": _("Stored a system's predictions"),
    "release_frozen": _("Froze a release"),
    "roles_set": _("Set someone's roles"),
    "rules_changed": _("Changed the rules for items with no label"),
    "senses_revised": _("Revised the senses"),
    "source_credited": _("Stated a source or a licence"),
    "status_set": _("Changed the campaign's status"),
    "system_deleted": _("Deleted a system"),
    "system_used_alone": _("Had a system's answers shown as the suggestions"),
    "system_used_cue": _("Made a system a cue of the suggestions"),
    "system_used_none": _("Stopped using a system for suggestions"),
    "training_excused": _("Excused someone from training"),
    "training_failed": _("Ended the training round below the pass mark"),
    "training_passed": _("Passed the training round"),
    "training_set": _("Set the training round"),
    "work_reassigned": _("Reassigned someone's items"),
    "work_released": _("Released someone's items"),
}
_DETAILS = {
    "after": _("after"),
    "attempt": _("attempt"),
    "before": _("before"),
    "control_share": _("control group"),
    "end": _("end"),
    "file": _("file"),
    "item": _("item"),
    "items": _("items"),
    "kind": _("kind"),
    "labels": _("labels"),
    "lemma": _("lemma"),
    "licence": _("licence"),
    "minutes": _("minutes"),
    "named_annotators": _("named annotators"),
    "new_lemma": _("new lemma"),
    "number": _("number"),
    "overlap": _("overlap"),
    "overlap_share": _("share with that overlap"),
    "pass_mark": _("pass mark"),
    "reconciling": _("reconciling"),
    "release": _("release"),
    "roles": _("roles"),
    "server": _("server"),
    "slots": _("assignments"),
    "source": _("source"),
    "start": _("start"),
    "status": _("status"),
    "subject": _("subject"),
    "suggestions": _("suggestions"),
    "system": _("system"),
    "to": _("to"),
    "tokens": _("budget in tokens"),
    "user": _("user"),
}
_PEOPLE = ("user", "to")
_CHOICES = {
    "kind": Revision.Kind.choices,
    "roles": Role.choices,
    "status": Campaign.Status.choices,
    "suggestions": Campaign.Suggestions.choices,
}


def event_act(event: Event) -> Act:
    details = " · ".join(
        _("%(name)s: %(value)s") % {"name": _DETAILS.get(name, name), "value": _shown(name, value)}
        for name, value in event.details.items()
    )
    who = event.actor.username if event.actor else None
    return Act(
        event.created_at, who, str(TITLES.get(event.action, event.action)), [], None, details
    )


def _shown(name: str, value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(_shown(name, each) for each in value)
    if name in _PEOPLE:
        return str(User.objects.filter(pk=value).first() or value)
    if name in _CHOICES:
        return str(dict(_CHOICES[name]).get(value, value))
    return str(yesno(value) if isinstance(value, bool) else localize(value))
