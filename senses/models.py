"""Inventories, their entries and their senses."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from django.db import models
from django.db.models import F, Func, OuterRef
from django.utils.translation import gettext_lazy as _

from core import limits
from core.bulk import batched, delete_in_batches
from core.lemmas import EVERY_LEMMA, ByWord
from core.staging import Staged


class Inventory(Staged):
    """A frozen set of entries, with what its attribution needs.

    A campaign's copy stores only the words that were revised, and reads the others in its `base`.
    So read an inventory through `Entry.objects.of` and `Sense.objects.of`.
    """

    class Order(models.TextChoices):
        UNKNOWN = "", _("Not stated")
        FREQUENCY = "frequency", _("Commonest first")

    language = models.CharField(max_length=35, blank=True)
    source = models.TextField(blank=True)
    licence = models.TextField(blank=True)
    url = models.TextField(blank=True)
    # A text of its makers' that goes with every copy, such as WordNet's licence.
    notice = models.TextField(blank=True, default="")
    dump_date = models.DateField(null=True, blank=True)
    # Of each lemma's senses.
    ordered_by = models.CharField(max_length=20, choices=Order, blank=True, default="")
    # It has no base itself, and is never rewritten.
    base = models.ForeignKey("self", models.PROTECT, null=True, related_name="copies")
    lemma_count = models.PositiveIntegerField(default=0)
    # Of those on offer.
    sense_count = models.PositiveIntegerField(default=0)

    class Meta(Staged.Meta):
        verbose_name = _("inventory")

    def count_rows(self) -> None:
        # A copy starts with its source's numbers, and each revision keeps them.
        if not self.base_id:
            self.lemma_count = self.entries.values("lemma").distinct().count()
            self.sense_count = self.senses.filter(retired=False).count()

    def discard(self) -> None:
        delete_in_batches(self.entries.all())
        super().discard()


class _Within(Func):
    """That a row is the inventory's own, or its base's for a word of which it has no entry.

    Written out, since building the two subqueries would take longer than most lookups.
    """

    output_field = models.BooleanField()
    _SQL = (
        "({1} IN ({0}, (SELECT base_id FROM senses_inventory own WHERE own.id = {0}))"
        " AND ({1} = {0} OR NOT EXISTS (SELECT 1 FROM senses_entry own"
        " WHERE own.inventory_id = {0} AND own.lemma = {2} AND own.pos = {3})))"
    )

    def __init__(self, inventory_id: int | OuterRef, column: str, entry: str) -> None:
        super().__init__(inventory_id, F(column), F(f"{entry}lemma"), F(f"{entry}pos"))

    def as_sql(self, compiler: Any, connection: Any, *_more: Any, **_named: Any) -> Any:
        texts, values = zip(*map(compiler.compile, self.get_source_expressions()), strict=True)
        return self._SQL.format(*texts), tuple(values[0]) * self._SQL.count("{0}")


class EntryQuerySet(models.QuerySet["Entry"]):
    def of(self, inventory_id: int | OuterRef) -> "EntryQuerySet":
        return self.filter(_Within(inventory_id, "inventory", ""))


class Entry(models.Model):
    """One of a lemma's entries. `headword` is as the dictionary writes it: `se prononcer`."""

    inventory = models.ForeignKey(Inventory, models.CASCADE, related_name="entries", db_index=False)
    lemma = models.CharField(max_length=limits.LEMMA_CHARACTERS)
    # The lemma without case or accents, for searching and for alphabetical order.
    folded = models.TextField()
    pos = models.CharField(max_length=5)
    headword = models.TextField()
    url = models.TextField(blank=True)
    page_revision = models.CharField(max_length=40, blank=True)

    objects = EntryQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["inventory", "lemma", "pos"])]


def tagsets_of(inventory_id: int) -> set[str]:
    """The parts of speech whose lemmas all offer one list of senses."""
    entries = Entry.objects.of(inventory_id).filter(lemma=EVERY_LEMMA)
    return set(entries.values_list("pos", flat=True))


class SenseQuerySet(models.QuerySet["Sense"]):
    def of(self, inventory_id: int | OuterRef) -> "SenseQuerySet":
        """Retired ones included. This is the way to look one up by its key."""
        return self.filter(_Within(inventory_id, "inventory", "entry__"))

    def offered(self, inventory_id: int) -> "SenseQuerySet":
        """The senses that annotators choose among, in the dictionary's order."""
        # Filtering through the entry lets a lookup by lemma use the entries' index.
        senses = self.filter(_Within(inventory_id, "entry__inventory", "entry__"), retired=False)
        return senses.order_by("entry_id", "position")

    def of_word(self, lemma: str, pos: str) -> "SenseQuerySet":
        """The word's own senses or its tagset's: a part of speech never has both."""
        return self.filter(entry__lemma__in=[lemma, EVERY_LEMMA], entry__pos=pos)

    def by_word(self, lemmas: Iterable[str], *columns: str) -> ByWord[list[Any]]:
        """The same for many lemmas, as these columns of each sense."""
        batches = batched({*lemmas, EVERY_LEMMA})
        return ByWord.of(chain.from_iterable(self.listed(each, *columns) for each in batches))

    def listed(self, lemmas: Iterable[str], *columns: str) -> models.QuerySet["Sense", Any]:
        """The rows of a `ByWord`, under these very lemmas."""
        senses = self.filter(entry__lemma__in=lemmas)
        return senses.values_list("entry__lemma", "entry__pos", *columns)


class Sense(models.Model):
    """A sense. Its key never changes and, once retired, is never given to another of its lemma.

    Several lemmas may have the same key, as the words of a synset do.
    """

    inventory = models.ForeignKey(Inventory, models.CASCADE, related_name="senses", db_index=False)
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="senses")
    key = models.CharField(max_length=limits.KEY_CHARACTERS)
    number = models.CharField(max_length=20)
    position = models.PositiveIntegerField()
    gloss = models.TextField()
    tags = models.JSONField(default=list)
    pronominal = models.BooleanField(default=False)
    # The key of the sense that this one refines.
    parent = models.CharField(max_length=limits.KEY_CHARACTERS, blank=True)
    # Each has the fields of an ExampleRecord. They are only ever read with their sense.
    examples = models.JSONField(default=list)
    synonyms = models.JSONField(default=list)
    hypernyms = models.JSONField(default=list)
    # The id of its synset in a wordnet, whose other members are its synonyms.
    synset = models.CharField(max_length=limits.KEY_CHARACTERS, blank=True, default="")
    # Pairs of a title and a text, such as a table's other columns.
    notes = models.JSONField(default=list)
    retired = models.BooleanField(default=False)

    objects = SenseQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["inventory", "key", "entry"], name="one_sense_a_key")
        ]
