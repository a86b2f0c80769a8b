"""A table of labels, into a campaign that has the items."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotation.answers import JUDGEMENTS
from annotation.campaigns.lifecycle import require_not_closed, require_same_senses
from annotation.importing.authors import BY_NAME, Authors
from annotation.importing.extents import Extents
from annotation.importing.senses import Meaning, SenseIndex
from annotation.importing.slots import ImportedLabel, Storing
from annotation.importing.undoing import remember_import, under_review
from annotation.models import Campaign, CampaignLemma
from annotation.models.selections import Selection, among, lemmas_of
from annotation.rules.long_acts import at_once
from core.bulk import batched
from core.cells import as_number
from core.errors import FileError, PolysemeError
from core.faults import each_checked
from core.headers import NO_CHOICES, Choices
from core.languages import language_code
from core.lemmas import Word, lemma_key
from core.progress import Progress, ignore_progress
from core.table_words import split_pos
from corpora.formats import LabelRecord, read_labels
from corpora.models import Occurrence


def labels_file(paths: Sequence[Path]) -> Path:
    """The table among an upload's files, which may also hold PhiTag's table of instances."""
    tables = [path for path in paths if len(paths) == 1 or not path.name.startswith("instances.")]
    if len(tables) != 1:
        raise PolysemeError(_("Upload one table at a time."))
    return tables[0]


def import_labels(
    campaign: Campaign,
    path: Path,
    selection: Selection,
    *,
    actor: User | None,
    authors: Authors = BY_NAME,
    choices: Choices = NO_CHOICES,
    progress: Progress = ignore_progress,
) -> dict[str, Any]:
    """Store all of the table's labels, or none. `selection` is what the actor may see."""
    require_not_closed(campaign)
    notes: Counter[str] = Counter()
    labels = match_labels(campaign, path, selection, notes, progress, choices)
    storing = Storing(labels, authors)
    with at_once(campaign.pk, storing.item_ids, storing.store, progress) as (locked, store):
        require_not_closed(locked)
        require_same_senses(locked, campaign.senses_version)
        reviewed = under_review(locked)
        storing.open_accounts()
        stored = storing.sum_up(store(), notes)
        if stored.new:
            remember_import(locked, actor, path.name, stored, under_review(locked) - reviewed)
    return {**stored.report(), "items": len(storing.item_ids()), "notes": dict(notes)}


def match_labels(
    campaign: Campaign,
    path: Path,
    selection: Selection,
    notes: Counter[str],
    progress: Progress = ignore_progress,
    choices: Choices = NO_CHOICES,
) -> list[ImportedLabel]:
    """Check every row against the campaign, and write nothing."""
    rows = campaign.items.regular().kept()
    items = {key: (pk, lemma_id) for key, pk, lemma_id in rows.values_list("key", "pk", "lemma_id")}
    allowed = set(rows.filter(among(selection)).values_list("pk", flat=True))
    visible = {lemma.pk: lemma for lemma in lemmas_of(campaign, selection)}
    senses = SenseIndex(campaign.inventory, (lemma.lemma for lemma in visible.values()))
    language, outside = language_code(campaign.inventory.language), []
    extents = Extents(campaign, senses, path.name)

    def label(record: LabelRecord) -> ImportedLabel | None:
        progress(record.line, 0)
        if record.occurrence not in items:
            outside.append(record)
            return None
        item_id, lemma_id = items[record.occurrence]
        lemma = visible[lemma_id] if item_id in allowed else None
        if lemma and not campaign.is_audit and (said := extents.said(item_id, lemma, record)):
            return ImportedLabel(item_id, record.annotator, *extents.meaning(item_id, said, record))
        word = _word(record, lemma, language, path.name)
        meaning = (
            _judgement(record, path.name)
            if campaign.is_audit
            else senses.meaning(word, record.label, path.name, record.line, record.lemma)
        )
        return ImportedLabel(item_id, record.annotator, *meaning)

    records = map(_with_ids(items), read_labels(path, notes, choices))
    labels = list(each_checked(label, _once_each(records, path.name, notes)))
    if outside:
        _check_in_corpora(campaign, outside, path.name)
        notes[_("Labels left out because their occurrence is not in the sample")] += len(outside)
    if not labels:
        raise FileError(path.name, _("it holds no label for an item of this campaign"))
    return labels


def _with_ids(keys: Collection[str]) -> Callable[[LabelRecord], LabelRecord]:
    """Give back the ids that a program took for numbers: `007` for `7`, and `12` for `12.0`."""
    by_number = defaultdict(list)
    for key in (key for key in keys if key[:1].isdigit()):
        by_number[as_number(key)].append(key)

    def with_id(record: LabelRecord) -> LabelRecord:
        found = [] if record.occurrence in keys else by_number.get(as_number(record.occurrence), [])
        return replace(record, occurrence=found[0]) if len(found) == 1 else record

    return with_id


def _once_each(
    records: Iterable[LabelRecord], file: str, notes: Counter[str]
) -> Iterator[LabelRecord]:
    seen: dict[tuple[str, str], LabelRecord] = {}

    def first_time(record: LabelRecord) -> LabelRecord | None:
        first = seen.setdefault((record.occurrence, record.annotator), record)
        if first is record:
            return record
        if first.label != record.label:
            cause = _(
                "%(annotator)s gives this occurrence another label on line %(line)d; keep one"
            )
            values = {"annotator": record.annotator, "line": first.line}
            raise FileError(file, cause % values, record.line)
        notes[_("Rows left out because they repeat another")] += 1
        return None

    return each_checked(first_time, records)


def _word(record: LabelRecord, lemma: CampaignLemma | None, language: str, file: str) -> Word:
    if lemma is None:
        cause = _("you still annotate this lemma or passage; declare it finished first")
    elif record.lemma not in ("", lemma.lemma) and not _is_spelling(record.lemma, lemma, language):
        cause = _("the occurrence %(id)s has the lemma “%(stored)s” here, not “%(given)s”")
        cause %= {"id": record.occurrence, "stored": lemma.lemma, "given": record.lemma[:80]}
    else:
        return Word(lemma.lemma, lemma.pos)
    raise FileError(file, cause, record.line)


def _is_spelling(typed: str, lemma: CampaignLemma, language: str) -> bool:
    key = partial(lemma_key, pos=lemma.pos, language=language)
    return bool({key(typed), key(split_pos(typed).lemma)} & {key(lemma.lemma), key(lemma.name)})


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
