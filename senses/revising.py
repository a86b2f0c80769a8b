"""Reading and rewriting a lemma's senses, and copying an inventory so that it can be rewritten."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import asdict, fields
from itertools import count
from typing import Any

from django.db.models import F, TextField
from django.db.models.functions import Cast

from core import limits
from core.bulk import batched, insert_rows
from core.staging import staging
from core.text import fold
from core.transactions import short_transaction
from senses.editing import ListedSense, Senses
from senses.formats.records import EntryRecord, SenseRecord
from senses.models import Entry, Inventory, Sense

# A lemma and its part of speech.
Word = tuple[str, str]

_FIELDS = [field.name for field in fields(SenseRecord)]
_JSON_FIELDS = ["tags", "examples", "synonyms", "hypernyms", "notes"]
_PLAIN_FIELDS = [name for name in (*_FIELDS, "position", "retired") if name not in _JSON_FIELDS]


def entries_of(inventory_id: int, word: Word) -> list[Entry]:
    entries = Entry.objects.of(inventory_id).filter(lemma=word[0], pos=word[1])
    return list(entries.order_by("pk"))


def read_senses(inventory_id: int, words: Collection[Word]) -> dict[Word, Senses]:
    """The senses on offer for each word, in the dictionary's order."""
    senses: dict[Word, Senses] = {word: [] for word in words}
    for lemmas in batched({lemma for lemma, _pos in words}):
        entries = Entry.objects.of(inventory_id).filter(lemma__in=lemmas).order_by("pk")
        entry_ids: dict[Word, list[int]] = defaultdict(list)
        for pk, lemma, pos in entries.values_list("pk", "lemma", "pos"):
            entry_ids[lemma, pos].append(pk)
        rows = Sense.objects.offered(inventory_id).filter(entry__lemma__in=lemmas)
        for row in rows.values("entry__lemma", "entry__pos", "entry", *_FIELDS):
            word = row.pop("entry__lemma"), row.pop("entry__pos")
            if word in senses:
                entry = entry_ids[word].index(row["entry"])
                senses[word].append(ListedSense.from_json({**row, "entry": entry}))
    return senses


def entry_records(inventory: Inventory, word: Word) -> list[EntryRecord]:
    """The word's entries, with the senses that are on offer."""
    senses = read_senses(inventory.pk, [word])[word]
    return [
        EntryRecord(*word, own, entry.headword, inventory.language, entry.url, entry.page_revision)
        for index, entry in enumerate(entries_of(inventory.pk, word))
        if (own := tuple(sense for sense in senses if sense.entry == index))
    ]


def write_senses(inventory_id: int, word: Word, senses: Senses) -> None:
    """Offer exactly these senses for the word. Its other senses stay, retired."""
    entries = _own_entries(inventory_id, word)
    stored = Sense.objects.filter(entry__in=entries)
    _count_in(inventory_id, "sense_count", len(senses) - stored.filter(retired=False).count())
    stored.update(retired=True)
    homes = {sense.key: sense.entry for sense in stored.select_related("entry")}
    Sense.objects.bulk_create(
        [
            _row(sense, homes.get(sense.key) or entries[sense.entry], position=position)
            for position, sense in enumerate(senses)
        ],
        update_conflicts=True,
        unique_fields=["inventory", "key", "entry"],
        update_fields=[name for name in (*_PLAIN_FIELDS, *_JSON_FIELDS) if name != "key"],
    )


def reserve_senses(inventory_id: int, word: Word, senses: Senses) -> list[int]:
    """Give them the rows that `write_senses` will offer, and return the ids of the new ones."""
    entries = _own_entries(inventory_id, word)
    keys = set(Sense.objects.filter(entry__in=entries).values_list("key", flat=True))
    rows = [
        _row(s, entries[s.entry], position=0, retired=True) for s in senses if s.key not in keys
    ]
    return [row.pk for row in Sense.objects.bulk_create(rows)]


def _own_entries(inventory_id: int, word: Word) -> list[Entry]:
    entries = entries_of(inventory_id, word)
    if not entries:
        if not Entry.objects.of(inventory_id).filter(lemma=word[0]).exists():
            _count_in(inventory_id, "lemma_count", 1)
        spelling = {"lemma": word[0], "folded": fold(word[0]), "headword": word[0]}
        Entry.objects.create(inventory_id=inventory_id, pos=word[1], **spelling)
    elif entries[0].inventory_id != inventory_id:
        _copy_entries([entry.pk for entry in entries], inventory_id)
    return entries_of(inventory_id, word)


def _count_in(inventory_id: int, column: str, more: int) -> None:
    Inventory._base_manager.filter(pk=inventory_id).update(**{column: F(column) + more})


def _row(sense: ListedSense, entry: Entry, **place: Any) -> Sense:
    return Sense(**{**asdict(sense), "entry": entry}, inventory_id=entry.inventory_id, **place)


def copy_inventory(source: Inventory, purpose: str) -> Inventory:
    """Under a name like `source (purpose)`. It stores no more than `source` itself has revised."""
    copy = Inventory.objects.get(pk=source.pk)
    copy.pk, copy.ready, copy.name = None, False, _unused_name(source.name, purpose)
    copy.created_at = Inventory._meta.get_field("created_at").get_default()
    copy.base_id, copy.former_names = source.base_id or source.pk, []
    with staging(copy):
        revised = source.entries.order_by("pk") if source.base_id else Entry.objects.none()
        for batch in batched(list(revised.values_list("pk", flat=True)), 1000):
            _copy_entries(batch, copy.pk)
    return copy


def make_whole(copy: Inventory) -> None:
    """Store in it what it reads in its base, which can then be deleted. No label may name it."""
    inherited = Entry.objects.of(copy.pk).filter(inventory=copy.base_id or 0).order_by("pk")
    # All of a word's entries at once, since the first to be copied hides the others.
    for lemmas in batched(dict.fromkeys(inherited.values_list("lemma", flat=True)), 1000):
        _copy_entries(
            list(inherited.filter(lemma__in=lemmas).values_list("pk", flat=True)), copy.pk
        )
    Inventory._base_manager.filter(pk=copy.pk).update(base=None)


@short_transaction()
def _copy_entries(entry_ids: list[int], copy_id: int) -> None:
    entries = list(Entry.objects.filter(pk__in=entry_ids).order_by("pk"))
    for entry in entries:
        entry.pk, entry.inventory_id = None, copy_id
    twins = dict(zip(entry_ids, Entry.objects.bulk_create(entries), strict=True))
    # The JSON columns travel as text, unparsed.
    as_text = (Cast(name, TextField()) for name in _JSON_FIELDS)
    rows = Sense.objects.filter(entry__in=entry_ids).order_by("pk")
    insert_rows(
        Sense,
        ("inventory_id", "entry_id", *_PLAIN_FIELDS, *_JSON_FIELDS),
        [
            (copy_id, twins[entry_id].pk, *values)
            for entry_id, *values in rows.values_list("entry", *_PLAIN_FIELDS, *as_text)
        ],
    )


def _unused_name(name: str, purpose: str) -> str:
    stem = f"{name.removesuffix(f' ({purpose})')} ({purpose})"[: limits.NAME_CHARACTERS - 6].strip()
    names = (stem if n == 1 else f"{stem} {n}" for n in count(1))
    # A hidden one may be another copy in the making.
    return next(name for name in names if not Inventory._base_manager.filter(name=name).exists())
