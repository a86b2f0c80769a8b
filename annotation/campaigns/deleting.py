"""Deleting what was made by mistake. Nothing that holds people's answers can be deleted."""

from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from annotation.jobs.queueing import enqueue
from annotation.models import Campaign, Decision, Item, Job, Label, Revision
from annotation.rules.locks import locked
from core.errors import ConflictError
from corpora.models import Corpus
from senses.models import Inventory

Deletable = Campaign | Corpus | Inventory
KINDS: dict[str, type[Deletable]] = {"campaign": Campaign, "corpus": Corpus, "inventory": Inventory}


def obstacle(subject: Deletable) -> str | None:
    """Why it cannot be deleted. No campaign is named, since the reader may be in none of them."""
    if isinstance(subject, Campaign):
        answers = (model.objects.filter(item__campaign=subject) for model in (Label, Decision))
        if any(rows.exists() for rows in (*answers, subject.releases)):
            return _("It has labels, decisions or releases, so it cannot be deleted.")
    elif _is_used(subject):
        return _("A campaign uses it, so it cannot be deleted.")
    return None


def delete_unused(subject: Deletable) -> None:
    """Hide it at once, then delete its rows in batches."""
    with subject.reserved(subject.name):
        _hide(subject)
        subject.discard()


def _hide(subject: Deletable) -> None:
    with transaction.atomic():
        row = type(subject)._base_manager.filter(pk=subject.pk)
        list(locked(row))
        if isinstance(subject, Campaign):
            # This waits for the labels on their way, and later ones find no member.
            subject.members.all().delete()
        _require_deletable(subject)
        row.update(ready=False)


def request_deletion(subject: Deletable, *, actor: User, back: str) -> Job:
    """A large corpus takes minutes, so pages leave it to a worker."""
    _require_deletable(subject)
    named = {"kind": subject._meta.model_name, "id": subject.pk, "name": subject.name}
    return enqueue("delete", {**named, "back": back}, requested_by=actor)


def run_deletion(job: Job) -> dict[str, Any]:
    given = job.parameters
    # An earlier try may have hidden it, or finished.
    if subject := KINDS[given["kind"]]._base_manager.filter(pk=given["id"]).first():
        delete_unused(subject)
    return {"name": given["name"]}


def _require_deletable(subject: Deletable) -> None:
    if reason := obstacle(subject):
        raise ConflictError(reason)


def _is_used(source: Corpus | Inventory) -> bool:
    """A campaign that is still being made counts, and so does one that could move back."""
    campaigns = Campaign._base_manager
    if isinstance(source, Corpus):
        items = Item.objects.filter(occurrence__corpus=source)
        return campaigns.filter(corpora=source).exists() or items.exists()
    revisions = Revision.objects.filter(
        Q(previous_inventory=source) | Q(copy=source) | Q(after__inventory_id=source.pk)
    )
    return campaigns.filter(inventory=source).exists() or revisions.exists()
