"""Making an inventory, from files, from Wiktionary or from records."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from core import limits
from core.bulk import batched, create_rows, insert_rows
from core.errors import FileError, PolysemeError
from core.lemmas import EVERY_LEMMA
from core.progress import Progress, ignore_progress, part_of
from core.staging import staging
from core.text import fold
from core.transactions import short_transaction
from senses.attribution import credited, date_in_names
from senses.formats import Selection, read_inventory
from senses.formats.mediawiki import Wiki, fetch_entries
from senses.formats.reading import checked, read_together
from senses.formats.records import EntryRecord, ExampleRecord, SenseRecord
from senses.formats.selection import EVERYTHING
from senses.models import Entry, Inventory, Sense, tagsets_of

_SENSE_COLUMNS = (
    *("inventory_id", "entry_id", "position", "key", "number", "gloss", "pronominal", "parent"),
    *("synset", "tags", "examples", "synonyms", "hypernyms", "notes"),
)
# Several times faster than `asdict`.
_EXAMPLE = [field.name for field in fields(ExampleRecord)]
_to_json = json.JSONEncoder(ensure_ascii=False).encode


def import_inventory(
    inventory: Inventory,
    paths: Sequence[Path],
    *,
    format: str | None = None,  # noqa: A002
    selection: Selection = EVERYTHING,
    progress: Progress = ignore_progress,
) -> dict[str, Any]:
    """Save a new inventory from files, and return its report. Blank attribution is filled in."""
    sources = read_together(paths, format)
    notes: Counter[str] = Counter()

    def entries() -> Iterator[EntryRecord]:
        for position, (name, (path, *others)) in enumerate(sources):
            read = read_inventory(
                path,
                format=name,
                selection=selection,
                notes=notes,
                progress=part_of(progress, position, len(sources)),
                along_with=others,
            )
            yield from credited(inventory, read, name)

    inventory.dump_date = inventory.dump_date or date_in_names(paths)
    store_inventory(inventory, checked(entries()))
    return inventory_report(inventory, selection, notes)


def fetch_inventory(
    inventory: Inventory,
    selection: Selection,
    *,
    contact: str,
    progress: Progress = ignore_progress,
) -> dict[str, Any]:
    """Save a new inventory from today's Wiktionary, whose operators may write to `contact`."""
    notes: Counter[str] = Counter()
    entries = fetch_entries(Wiki(settings.WIKTIONARY_API, contact), selection, notes, progress)
    inventory.dump_date = timezone.localdate()
    store_inventory(inventory, credited(inventory, entries, "wikitext"))
    return inventory_report(inventory, selection, notes)


def store_inventory(inventory: Inventory, records: Iterable[EntryRecord]) -> Inventory:
    """Save a new inventory with all of its entries, or nothing."""
    with staging(inventory):
        for batch in batched(_one_kind_a_part(records), 500):
            _check_keys(inventory, batch)
            _store_batch(inventory, batch)
            inventory.language = inventory.language or batch[0].language
        if not inventory.entries.exists():
            raise PolysemeError(_("No entry with a sense was found, so nothing was imported."))
    return inventory


def inventory_report(
    inventory: Inventory, selection: Selection, left_out: Counter[str]
) -> dict[str, Any]:
    """What an import brought. `missing` lists the lemmas that were asked for and not found."""
    lemmas = inventory.entries.values_list("lemma", flat=True).distinct()
    tagsets = sorted(tagsets_of(inventory.pk))
    return {
        "name": inventory.name,
        "language": inventory.language,
        "lemmas": inventory.lemma_count,
        "entries": inventory.entries.count(),
        "senses": inventory.sense_count,
        "source": inventory.source,
        "licence": inventory.licence,
        "ordered_by": inventory.ordered_by,
        "dump_date": inventory.dump_date.isoformat() if inventory.dump_date else None,
        "tagsets": tagsets,
        "missing": [] if tagsets else selection.absent_from(lemmas),
        "left_out": dict(left_out.most_common()),
    }


def _one_kind_a_part(records: Iterable[EntryRecord]) -> Iterator[EntryRecord]:
    """So that each lemma offers one list of senses, which is revised and measured as one."""
    firsts: dict[str, str] = {}
    for record in records:
        first = firsts.setdefault(record.pos, record.lemma)
        if (first == EVERY_LEMMA) != (record.lemma == EVERY_LEMMA):
            cause = _(
                "the lemma * gives every %(pos)s the same senses, so “%(lemma)s” cannot have its "
                "own; put them in two inventories"
            )
            lemma = record.lemma if first == EVERY_LEMMA else first
            raise FileError(record.file, cause % {"pos": record.pos, "lemma": lemma}, record.line)
        yield record


def too_many_senses(lemma: str, count: int) -> str:
    """Why a lemma cannot have that many; empty if it can."""
    if count <= limits.SENSES_A_LEMMA:
        return ""
    cause = _("“%(lemma)s” has more senses than the limit of %(most)d")
    return cause % {"lemma": lemma, "most": limits.SENSES_A_LEMMA}


def _check_keys(inventory: Inventory, records: list[EntryRecord]) -> None:
    """A key names one sense of a lemma, over all its entries. Other lemmas may share it."""
    entries = inventory.entries.filter(lemma__in={record.lemma for record in records})
    seen = set(entries.values_list("lemma", "pos", "senses__key"))
    counts = Counter(name[:2] for name in seen)
    for record in records:
        counts[record.lemma, record.pos] += len(record.senses)
        if cause := too_many_senses(record.lemma, counts[record.lemma, record.pos]):
            raise FileError(record.file, cause, record.line)
        for sense in record.senses:
            if (name := (record.lemma, record.pos, sense.key)) in seen:
                cause = _("the sense key %(key)s is used twice") % {"key": sense.key}
                raise FileError(record.file, cause, record.line)
            seen.add(name)


@short_transaction()
def _store_batch(inventory: Inventory, records: list[EntryRecord]) -> None:
    entries = create_rows(
        Entry,
        (
            Entry(
                inventory=inventory,
                lemma=record.lemma,
                folded=fold(record.lemma),
                pos=record.pos,
                headword=record.headword or record.lemma,
                url=record.url,
                page_revision=record.page_revision,
            )
            for record in records
        ),
    )
    rows = (
        (inventory.pk, entry.pk, position, *_sense_cells(sense))
        for entry, record in zip(entries, records, strict=True)
        for position, sense in enumerate(record.senses)
    )
    insert_rows(Sense, _SENSE_COLUMNS, rows)


def _sense_cells(sense: SenseRecord) -> tuple[Any, ...]:
    examples = [{name: getattr(each, name) for name in _EXAMPLE} for each in sense.examples]
    lists = (sense.tags, examples, sense.synonyms, sense.hypernyms, sense.notes)
    cells = (_to_json(values) if values else "[]" for values in lists)
    plain = sense.key, sense.number, sense.gloss, sense.pronominal, sense.parent, sense.synset
    return *plain, *cells
