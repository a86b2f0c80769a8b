"""Choosing among the decided items, and reading them as lines of a concordance."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import orjson
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from annotation.exports.target import joined_keys
from annotation.models import CampaignLemma, Decision, Item, Membership
from annotation.reports.findings import sense_name
from annotation.reports.names import SenseName, sense_names
from annotation.rules.policies import decidable_items, visible_items
from annotation.rules.versions import item_versions
from core.bulk import batched
from core.spreadsheets import guard_cell
from core.text import fold
from corpora.describing import field_names
from corpora.formats.metadata import all_fields
from corpora.models import Corpus
from corpora.phrases import Phrase
from corpora.searching import ConcordanceLine, concordance_line, context_order

# What `Filters.kind` takes besides the kinds of decision.
LONE, TO_REVIEW, EXCLUDED = "lone", "review", "excluded"

# JSON is read as text, which is cheap to fetch and to compare: most rows have the same.
ANSWERS = Cast("decision__answers", TextField())
TEXT_FACTS = ("occurrence__sentence__document", Cast("occurrence__sentence__metadata", TextField()))

_TEXT = "occurrence__sentence__text"
_KINDS = {
    LONE: Q(lone=True),
    TO_REVIEW: Q(needs_review=True),
    EXCLUDED: Q(decision__answers=[]),
    Decision.Kind.UNANIMOUS: Q(decision__kind=Decision.Kind.UNANIMOUS, lone=False),
}
_COLUMNS = (
    *("occurrence", "lemma", "pos", "left", "target", "right"),
    *("label", "gloss", "decision", "corpus"),
)


@dataclass(frozen=True)
class Filters:
    """Each one that is given must hold. `field` and `value` are of what is known of the text."""

    lemma: CampaignLemma | None = None
    sense: str = ""
    kind: str = ""
    corpus: Corpus | None = None
    field: str = ""
    value: str = ""
    words: str = ""


class GoldLine(NamedTuple):
    """`version` is blank where the reader may not decide the item."""

    item: Item
    line: ConcordanceLine
    senses: list[SenseName]
    version: str


class _Test(NamedTuple):
    """A filter that the two databases cannot apply alike."""

    columns: tuple[Any, ...]
    passes: Callable[..., object]


def gold_ids(member: Membership, filters: Filters, order: str = "") -> Sequence[int] | QuerySet:
    """The ids of the items, in a `context_order` or else as their corpora run."""
    items, tests = _narrowed(member, filters)
    keys = context_order(order, "occurrence__")
    items = items.order_by(*keys, "occurrence_id")
    if not tests:
        return items.values_list("pk", flat=True)
    return [row[0] for row in _passing(items, tests, ["pk"])]


def gold_rows(member: Membership, filters: Filters, *columns: Any) -> Iterator[tuple[Any, ...]]:
    """These columns of the items, in any order."""
    return (row[: len(columns)] for row in _passing(*_narrowed(member, filters), columns))


def gold_lines(member: Membership, ids: Sequence[int]) -> list[GoldLine]:
    found = _with_sentences(member).in_bulk(ids)
    items = [found[pk] for pk in ids if pk in found]
    allowed = set(decidable_items(member).filter(pk__in=ids).values_list("pk", flat=True))
    # Made from the very rows that are shown, so none is newer than its line.
    versions = item_versions([item for item in items if item.pk in allowed])
    return [
        GoldLine(item, concordance_line(item.occurrence), senses, versions.get(item.pk, ""))
        for item, senses in zip(items, _senses(member, items), strict=True)
    ]


def concordance_csv(member: Membership, ids: Sequence[int]) -> Iterator[str]:
    """Yield a table of the items in pieces, with whole sentences and what is known of the texts."""
    corpora = {corpus.pk: corpus for corpus in member.campaign.corpora.all()}
    fields = [name for name in field_names(corpora.values()) if name not in _COLUMNS]
    # The mark tells a spreadsheet that the file is UTF-8.
    yield "\ufeff" + _as_csv([[*_COLUMNS, *fields]])
    for batch in batched(ids):
        found = _with_sentences(member).filter(status=Item.Status.DECIDED).in_bulk(batch)
        items = [found[pk] for pk in batch if pk in found]
        yield _as_csv(
            [
                _cells(item, senses, corpora[item.occurrence.corpus_id].name, fields)
                for item, senses in zip(items, _senses(member, items), strict=True)
            ]
        )


def field_reader(name: str) -> Callable[[str, str], str]:
    """A function from a row's `TEXT_FACTS` to its value of the field, which may be blank."""
    return cache(lambda document, text: all_fields(document, orjson.loads(text)).get(name, ""))


def _narrowed(member: Membership, filters: Filters) -> tuple[QuerySet[Item], list[_Test]]:
    items, tests = visible_items(member).filter(status=Item.Status.DECIDED), []
    if filters.lemma:
        items = items.filter(lemma=filters.lemma)
    if filters.kind:
        items = items.filter(_KINDS.get(filters.kind, Q(decision__kind=filters.kind)))
    if filters.corpus:
        items = items.filter(occurrence__corpus=filters.corpus)
    if filters.sense:
        tests.append(_Test((ANSWERS,), cache(lambda text: filters.sense in orjson.loads(text))))
    if filters.field and filters.value:
        read, wanted = field_reader(filters.field), fold(filters.value)
        tests.append(_Test(TEXT_FACTS, cache(lambda *facts: fold(read(*facts)) == wanted)))
    if filters.words:
        phrase = Phrase(filters.words)
        items = items.filter(phrase.may_be_in(_TEXT))
        tests.append(_Test((_TEXT,), phrase.pattern.search))
    return items, tests


def _passing(
    items: QuerySet[Item], tests: Sequence[_Test], columns: Sequence[Any]
) -> Iterator[tuple[Any, ...]]:
    """Rows that begin with these columns."""
    columns = list(dict.fromkeys([*columns, *(each for test in tests for each in test.columns)]))
    rows = items.values_list(*columns).iterator(chunk_size=10_000)
    for test in tests:
        rows = _kept(rows, [columns.index(column) for column in test.columns], test.passes)
    return rows


def _kept(
    rows: Iterator[tuple[Any, ...]], places: list[int], passes: Callable[..., object]
) -> Iterator[tuple[Any, ...]]:
    # A test's columns are next to each other.
    start, end = places[0], places[-1] + 1
    return (row for row in rows if passes(*row[start:end]))


def _with_sentences(member: Membership) -> QuerySet[Item]:
    items = visible_items(member).select_related("lemma", "decision", "occurrence__sentence")
    return items.defer("occurrence__sentence__source", "lemma__guidelines")


def _senses(member: Membership, items: Sequence[Item]) -> Iterator[list[SenseName]]:
    names = sense_names(member.campaign, {item.lemma.name for item in items}, coarse=False)
    for item in items:
        keys = item.decision.answers if item.decision else []
        yield [sense_name(names[item.lemma.name], key) for key in keys]


def _cells(item: Item, senses: list[SenseName], corpus: str, fields: list[str]) -> list[str]:
    assert item.decision
    occurrence, sentence = item.occurrence, item.occurrence.sentence
    text, start, end = sentence.text, occurrence.start, occurrence.end
    known = all_fields(sentence.document, sentence.metadata)
    return [
        *(item.key, item.lemma.lemma, item.lemma.pos, text[:start], text[start:end], text[end:]),
        joined_keys(item.decision.answers),
        " | ".join(sense.gloss for sense in senses),
        item.decision.kind if senses else EXCLUDED,
        corpus,
        *(known.get(name, "") for name in fields),
    ]


def _as_csv(rows: list[list[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(guard_cell, row) for row in rows)
    return text.getvalue()
