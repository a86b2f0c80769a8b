"""Deleting what was made by mistake. Nothing that holds answers given here can be deleted."""

from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from annotation.jobs.queueing import enqueue
from annotation.models import Campaign, Exercise, Item, Job, Label, Revision, Ruling
from annotation.rules.locks import locked
from core.errors import ConflictError
from corpora.models import Corpus
from senses.models import Inventory
from senses.revising import make_whole

Deletable = Campaign | Corpus | Inventory
KINDS: dict[str, type[Deletable]] = {"campaign": Campaign, "corpus": Corpus, "inventory": Inventory}


def obstacle(subject: Deletable) -> str | None:
    """Why it cannot be deleted. No campaign is named, since the reader may be in none of them."""
    if not isinstance(subject, Campaign):
        return _("A campaign uses it, so it cannot be deleted.") if _is_used(subject) else None
    given = Label.objects.filter(carried_from=None).exclude(origin=Label.Origin.IMPORTED)
    answers = (rows.filter(item__campaign=subject) for rows in (given, Ruling.objects.all()))
    if any(rows.exists() for rows in (*answers, subject.releases)):
        return _("It has answers given here, or a release, so it cannot be deleted. Archive it.")
    if Exercise.objects.filter(source__campaign=subject).exclude(item__campaign=subject).exists():
        return _("Another campaign trains or checks with its gold, so it cannot be deleted.")
    return None


def own_sources(campaign: Campaign) -> list[Corpus | Inventory]:
    """What was imported with the campaign or copied for it, and serves no other."""
    revisions = list(campaign.revisions.select_related("copy", "previous_inventory"))
    # The last first, since it may rest on an earlier one.
    sources: list[Corpus | Inventory] = [each.copy for each in revisions[::-1] if each.copy]
    imported = campaign.is_audit or campaign.events.filter(action="campaign_imported").exists()
    if imported and (corpus := _first_corpus(campaign)):
        inventory = revisions[0].previous_inventory if revisions else campaign.inventory
        # An inventory that was chosen for the import is older than its corpus.
        sources += [each for each in (corpus, inventory) if each.created_at >= corpus.created_at]
    return [source for source in sources if not _is_used(source, but=campaign.pk)]


def _first_corpus(campaign: Campaign) -> Corpus | None:
    return Corpus.objects.filter(
        pk__in=campaign.items.order_by("rank").values("occurrence__corpus")[:1]
    ).first()


def delete_unused(subject: Deletable) -> None:
    """Hide it at once, then delete its rows in batches."""
    with subject.reserved(subject.name):
        if isinstance(subject, Inventory):
            _require_deletable(subject)
            for copy in Inventory._base_manager.filter(base=subject):
                make_whole(copy)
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


def request_deletion(subjects: Sequence[Deletable], *, actor: User, back: str) -> Job:
    """Delete the first, then the others if they are unused. A large corpus takes minutes."""
    _require_deletable(subjects[0])
    first, *others = ({"kind": each._meta.model_name, "id": each.pk} for each in subjects)
    parameters = {**first, "name": subjects[0].name, "then": others, "back": back}
    return enqueue("delete", parameters, requested_by=actor)


def run_deletion(job: Job) -> dict[str, Any]:
    given = job.parameters
    for each in (given, *given.get("then", ())):
        # An earlier try may have hidden it, or finished.
        subject = KINDS[each["kind"]]._base_manager.filter(pk=each["id"]).first()
        if subject and (each is given or not obstacle(subject)):
            delete_unused(subject)
    return {"name": given["name"]}


def _require_deletable(subject: Deletable) -> None:
    if reason := obstacle(subject):
        raise ConflictError(reason)


def _is_used(source: Corpus | Inventory, but: int = 0) -> bool:
    """A campaign that is still being made counts, and so does one that could move back."""
    campaigns = Campaign._base_manager.exclude(pk=but)
    if isinstance(source, Corpus):
        items = Item.objects.filter(occurrence__corpus=source).exclude(campaign=but)
        return campaigns.filter(corpora=source).exists() or items.exists()
    revisions = Revision.objects.exclude(campaign=but).filter(
        Q(previous_inventory=source) | Q(copy=source) | Q(after__inventory_id=source.pk)
    )
    if campaigns.filter(inventory=source).exists() or revisions.exists():
        return True
    return any(_is_used(copy, but) for copy in Inventory._base_manager.filter(base=source))
