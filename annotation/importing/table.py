"""A table of labels, into a campaign that has the items."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.answers import JUDGEMENTS
from annotation.campaigns.lifecycle import require_not_closed, require_same_senses
from annotation.importing.senses import Meaning, SenseIndex, Word
from annotation.importing.slots import ImportedLabel, store_labels, user_names
from annotation.models import Campaign, CampaignLemma
from annotation.rules.event_log import log_event
from annotation.rules.locks import halt_work
from core.bulk import batched
from core.errors import FileError
from core.progress import Progress, ignore_progress
from corpora.formats import LabelRecord, read_labels
from corpora.models import Occurrence


def import_labels(
    campaign: Campaign,
    path: Path,
    lemmas: QuerySet[CampaignLemma],
    *,
    actor: User | None,
    progress: Progress = ignore_progress,
) -> dict[str, Any]:
    """Store all of the table's labels, or none. `lemmas` are those that the actor may see."""
    require_not_closed(campaign)
    notes: Counter[str] = Counter()
    labels = match_labels(campaign, path, lemmas, notes, progress)
    with transaction.atomic():
        locked = halt_work(campaign.pk)
        require_not_closed(locked)
        require_same_senses(locked, campaign.senses_version)
        stored = store_labels(locked, labels, notes)
        if stored:
            log_event(campaign, actor, "labels_imported", file=path.name, labels=stored)
    return {
        "labels": stored,
        "items": len({label.item_id for label in labels}),
        "annotators": list(user_names(label.annotator for label in labels).values()),
        "notes": dict(notes),
    }


def match_labels(
    campaign: Campaign,
    path: Path,
    lemmas: QuerySet[CampaignLemma],
    notes: Counter[str],
    progress: Progress = ignore_progress,
) -> list[ImportedLabel]:
    """Check every row against the campaign, and write nothing."""
    rows = campaign.items.regular().kept()
    items = {key: (pk, lemma_id) for key, pk, lemma_id in rows.values_list("key", "pk", "lemma_id")}
    visible = {lemma.pk: lemma for lemma in lemmas}
    senses = SenseIndex(campaign.inventory, (lemma.lemma for lemma in visible.values()))
    labels, outside = [], []
    for record in _once_each(read_labels(path, notes), path.name, notes):
        progress(record.line, 0)
        if record.occurrence not in items:
            outside.append(record)
            continue
        item_id, lemma_id = items[record.occurrence]
        word = _word(record, visible.get(lemma_id), path.name)
        meaning = (
            _judgement(record, path.name)
            if campaign.is_audit
            else senses.meaning(word, record.label, path.name, record.line)
        )
        labels.append(ImportedLabel(item_id, record.annotator, *meaning))
    if outside:
        _check_in_corpora(campaign, outside, path.name)
        notes[_("Labels left out because their occurrence is not in the sample")] += len(outside)
    if not labels:
        raise FileError(path.name, _("it holds no label for an item of this campaign"))
    return labels


def _once_each(
    records: Iterable[LabelRecord], file: str, notes: Counter[str]
) -> Iterator[LabelRecord]:
    seen: dict[tuple[str, str], LabelRecord] = {}
    for record in records:
        first = seen.setdefault((record.occurrence, record.annotator), record)
        if first is record:
            yield record
        elif first.label == record.label:
            notes[_("Rows left out because they repeat another")] += 1
        else:
            cause = _(
                "%(annotator)s gives this occurrence another label on line %(line)d; keep one"
            )
            values = {"annotator": record.annotator, "line": first.line}
            raise FileError(file, cause % values, record.line)


def _word(record: LabelRecord, lemma: CampaignLemma | None, file: str) -> Word:
    if lemma is None:
        cause = _("you still annotate this lemma; declare it finished before importing its labels")
    elif record.lemma.casefold() not in (lemma.lemma.casefold(), lemma.name.casefold()):
        cause = _("the occurrence %(id)s has the lemma “%(stored)s” here, not “%(given)s”")
        cause %= {"id": record.occurrence, "stored": lemma.lemma, "given": record.lemma[:80]}
    else:
        return Word(lemma.lemma, lemma.pos)
    raise FileError(file, cause, record.line)


def _judgement(record: LabelRecord, file: str) -> Meaning:
    if record.label.upper() not in JUDGEMENTS:
        cause = _("in an audit, a label is CORRECT or INCORRECT, not “%(label)s”")
        raise FileError(file, cause % {"label": record.label[:80]}, record.line)
    return Meaning(record.label.upper(), None)


def _check_in_corpora(campaign: Campaign, records: list[LabelRecord], file: str) -> None:
    occurrences = Occurrence.objects.filter(corpus__in=campaign.corpora.all())
    for batch in batched(records):
        found = occurrences.filter(key__in={record.occurrence for record in batch})
        known = set(found.values_list("key", flat=True))
        if unknown := next((record for record in batch if record.occurrence not in known), None):
            cause = _("no occurrence in the campaign's corpora has the id “%(id)s”")
            raise FileError(file, cause % {"id": unknown.occurrence[:80]}, unknown.line)
