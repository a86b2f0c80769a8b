"""Adding, replacing and deleting a system, and reading its predictions back."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.campaigns.lifecycle import refuse_audit, require_same_senses
from annotation.exports.target import joined_keys
from annotation.models import Campaign, Prediction, Release, System
from annotation.models.selections import Selection, among
from annotation.models.systems import UNKNOWN
from annotation.rules.carrying.predictions import Meanings
from annotation.rules.event_log import log_event
from annotation.rules.locks import lock_campaign
from annotation.systems.matching import Matched, match_predictions
from annotation.systems.suggesting import predictions_changed
from core import limits
from core.bulk import batched, insert_rows
from core.errors import ConflictError, PolysemeError
from core.headers import NO_CHOICES, Choices
from core.progress import Progress, ignore_progress
from core.staging import checked_name
from corpora.formats.predictions import PredictionRecord, read_predictions

_COLUMNS = ("item_id", "answers", "confidence", "senses_version")


def predictions_file(paths: Sequence[Path]) -> Path:
    if len(paths) != 1:
        raise PolysemeError(_("Upload one system's file at a time."))
    return paths[0]


def import_predictions(
    campaign: Campaign,
    name: str,
    path: Path,
    *,
    actor: User | None,
    release: Release | None = None,
    choices: Choices = NO_CHOICES,
    progress: Progress = ignore_progress,
) -> dict[str, Any]:
    """Make the system from a file, or replace all its predictions."""
    records = read_predictions(path, choices, progress)
    return store_predictions(campaign, name, records, file=path.name, actor=actor, release=release)


def store_predictions(
    campaign: Campaign,
    name: str,
    records: Iterable[PredictionRecord],
    *,
    actor: User | None,
    file: str = "",
    release: Release | None = None,
    add: bool = False,
) -> dict[str, Any]:
    """Store all of them or none. With `add`, the system keeps its answers on other items."""
    refuse_audit(campaign)
    name = checked_name(name)
    matched = match_predictions(campaign, records, file or name, release)
    with transaction.atomic():
        require_same_senses(lock_campaign(campaign.pk), campaign.senses_version)
        system, is_new = find_or_add_system(campaign, name)
        if system.recipe and add:
            raise ConflictError(_("“%s” holds a language model's answers alone.") % name)
        if _write(system, matched, add=add):
            system.recipe, system.tokens, system.updated_at = {}, 0, timezone.now()
            system.save(update_fields=["recipe", "tokens", "updated_at"])
            origin = {"file": file} if file else {}
            details = {"system": name, "items": len(matched.answers), **origin}
            log_event(campaign, actor, "predictions_stored", **details)
            predictions_changed(system)
    stored = {"predictions": len(matched.answers), "replaced": not (is_new or add)}
    return {"system": name, **stored, "notes": matched.notes}


def find_or_add_system(campaign: Campaign, name: str) -> tuple[System, bool]:
    """Call it with the campaign locked."""
    if system := campaign.systems.filter(name=name).first():
        return system, False
    if campaign.systems.count() >= limits.SYSTEMS_A_CAMPAIGN:
        message = _("A campaign may have %(most)d systems. Delete one first.")
        raise ConflictError(message % {"most": limits.SYSTEMS_A_CAMPAIGN})
    return campaign.systems.create(name=name), True


@transaction.atomic
def delete_system(system: System, *, actor: User | None) -> None:
    campaign = lock_campaign(system.campaign_id)
    predictions_changed(system)
    if campaign.systems.filter(pk=system.pk).delete()[0]:
        log_event(campaign, actor, "system_deleted", system=system.name)


def system_named(campaign: Campaign, name: str) -> System:
    """Find one by the name that a user typed."""
    if system := campaign.systems.filter(name=checked_name(name)).first():
        return system
    raise unknown_system(name, campaign.systems.values_list("name", flat=True))


def unknown_system(name: str, names: Iterable[str]) -> PolysemeError:
    message = _("No system is named “%(name)s”. Known names: %(known)s.")
    return PolysemeError(message % {"name": name, "known": ", ".join(names) or _("none")})


def predictions_on(system: System, seen: Selection) -> QuerySet[Prediction]:
    """`seen` are the items whose labels the reader may see."""
    return system.predictions.filter(among(seen, "item__")).select_related("item__lemma")


def describe_system(system: System, seen: Selection) -> dict[str, Any]:
    counts = predictions_on(system, seen).aggregate(
        predictions=Count("pk", filter=~Q(answers=[])), unreadable=Count("pk", filter=Q(answers=[]))
    )
    return {
        "name": system.name,
        **counts,
        "recipe": system.recipe or None,
        "tokens": system.tokens,
        "suggested": system.suggested_since is not None,
        "updated_at": system.updated_at.isoformat(),
    }


def prediction_rows(campaign: Campaign, rows: Iterable[Prediction]) -> Iterator[dict[str, Any]]:
    """In today's keys, as they could be sent again."""
    meanings = Meanings(campaign.pk, campaign.senses_version)
    for row in rows:
        keys = meanings.of(row.item.lemma_id, row.answers, row.senses_version)
        yield {
            "occurrence": row.item.key,
            "lemma": row.item.lemma.lemma,
            "pos": row.item.lemma.pos,
            "predicted_sense": joined_keys(as_given(keys or ())) or None,
            "confidence": row.confidence,
            "origin": "model-labelled",
        }


def as_given(keys: Sequence[str]) -> list[str]:
    return [key.removeprefix(UNKNOWN) for key in keys]


def _write(system: System, matched: Matched, *, add: bool) -> bool:
    """Touch only the rows that differ, and say whether any did."""
    wanted = {
        item_id: [list(answer.keys), answer.confidence, matched.senses_version]
        for item_id, answer in matched.answers.items()
    }
    outdated = []
    for pk, item_id, *stored in system.predictions.values_list("pk", *_COLUMNS):
        if wanted.get(item_id) == stored:
            del wanted[item_id]
        elif item_id in wanted or not add:
            outdated.append(pk)
    for ids in batched(outdated):
        Prediction.objects.filter(pk__in=ids).delete()
    rows = ((system.pk, pk, json.dumps(keys), *rest) for pk, (keys, *rest) in wanted.items())
    insert_rows(Prediction, ("system_id", *_COLUMNS), rows)
    return bool(outdated or wanted)
