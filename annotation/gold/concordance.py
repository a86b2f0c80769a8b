"""Choosing among the decided items, and reading them as lines of a concordance."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain
from typing import Any, NamedTuple

import orjson
from django.db.models import Exists, F, OuterRef, Q, QuerySet, TextField, Value
from django.db.models.functions import Cast, StrIndex
from django.db.models.lookups import GreaterThan

from annotation.exports.target import joined_keys
from annotation.models import CampaignLemma, Decision, Item, Membership
from annotation.reports.findings import sense_name
from annotation.reports.names import SenseName, expression_names, sense_names
from annotation.reports.notations import csv_text
from annotation.rules.policies import decidable_items, visible_items
from annotation.rules.versions import item_versions
from core.bulk import batched
from core.text import composed
from corpora.describing import field_names
from corpora.formats.metadata import DERIVED_FIELDS, all_fields
from corpora.models import Corpus, Occurrence
from corpora.phrases import Phrase, may_hold
from corpora.searching import ConcordanceLine, concordance_line, context_order

# What `Filters.kind` takes besides the kinds of decision.
LONE, TO_REVIEW, EXCLUDED = "lone", "review", "excluded"

# JSON is read as text, which is cheap to fetch and to compare: most rows have the same.
TEXT_FACTS = ("sentence__document", Cast("sentence__metadata", TextField()))

_KINDS = {
    LONE: Q(decision__kind=Decision.Kind.UNANIMOUS, lone=True),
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


def gold_ids(member: Membership, filters: Filters, order: str = "") -> list[int]:
    """The ids of the items' occurrences, in a `context_order` or else as their corpora run."""
    ids = decided_items(member, filters).values_list("occurrence", flat=True)
    if not (order or filters.corpus or filters.value or filters.words):
        return sorted(ids)
    # Items are stored at random. Starting from occurrences reads the sentences in their order.
    found = Occurrence.objects.filter(pk__in=ids).order_by(*context_order(order), "pk")
    return [row[0] for row in matching_rows(found, filters, "pk")]


def decided_items(member: Membership, filters: Filters) -> QuerySet[Item]:
    """Those that pass the filters on lemma, sense and kind."""
    items = visible_items(member).filter(status=Item.Status.DECIDED)
    if filters.lemma:
        items = items.filter(lemma=filters.lemma)
    if filters.kind:
        items = items.filter(_KINDS.get(filters.kind, Q(decision__kind=filters.kind)))
    if filters.sense:
        # SQLite cannot look in a JSON list, and keeps its accents escaped or not.
        stored = Cast("decision__answers", TextField())
        spellings = {json.dumps(filters.sense, ensure_ascii=each) for each in (True, False)}
        found = (GreaterThan(StrIndex(stored, Value(each)), 0) for each in spellings)
        items = items.filter(Q(*found, _connector=Q.OR))
    return items


def matching_rows(
    occurrences: QuerySet[Occurrence], filters: Filters, *columns: Any
) -> Iterator[tuple[Any, ...]]:
    """Apply the filters on corpus, text and words. The rows begin with these columns.

    The two databases differ on case and on JSON, so they only sieve, and Python has the last word.
    """
    if filters.corpus:
        # An index on the corpus would have SQLite walk all of it.
        occurrences = occurrences.alias(own=F("corpus") + 0).filter(own=filters.corpus.pk)
    tests: dict[tuple[Any, ...], Callable[..., object]] = {}
    if filters.value:
        read, wanted = field_reader(filters.field), composed(filters.value).casefold()
        tests[TEXT_FACTS] = cache(lambda *facts: read(*facts).casefold() == wanted)
        if filters.field not in DERIVED_FIELDS:
            occurrences = occurrences.filter(may_hold("sentence__metadata", filters.value))
    if filters.words:
        phrase = Phrase(filters.words)
        occurrences = occurrences.filter(phrase.may_be_in("sentence__text"))
        tests["sentence__text",] = lru_cache(maxsize=1)(phrase.pattern.search)
    fetched = list(dict.fromkeys(chain(columns, *tests)))
    rows = occurrences.values_list(*fetched).iterator(chunk_size=10_000)
    for tested, passes in tests.items():
        rows = _kept(rows, fetched.index(tested[0]), len(tested), passes)
    return rows


def gold_lines(member: Membership, ids: Sequence[int]) -> list[GoldLine]:
    """By the ids of the items' occurrences."""
    items = _with_sentences(member, ids)
    allowed = set(_among(decidable_items(member), ids).values_list("pk", flat=True))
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
    yield "\ufeff" + csv_text([[*_COLUMNS, *fields]])
    for batch in batched(ids):
        items = [item for item in _with_sentences(member, batch) if item.decision]
        yield csv_text(
            [
                _cells(item, senses, corpora[item.occurrence.corpus_id].name, fields)
                for item, senses in zip(items, _senses(member, items), strict=True)
            ]
        )


def field_reader(name: str) -> Callable[[str, str], str]:
    """A function from a row's `TEXT_FACTS` to its value of the field, which may be blank."""
    return cache(lambda document, text: all_fields(document, orjson.loads(text)).get(name, ""))


def _kept(
    rows: Iterator[tuple[Any, ...]], start: int, width: int, passes: Callable[..., object]
) -> Iterator[tuple[Any, ...]]:
    return (row for row in rows if passes(*row[start : start + width]))


def _among(items: QuerySet[Item], ids: Sequence[int]) -> QuerySet[Item]:
    """Shaped so that SQLite looks the few up, and does not walk the campaign."""
    return Item.objects.filter(Exists(items.filter(pk=OuterRef("pk"))), occurrence__in=ids)


def _with_sentences(member: Membership, ids: Sequence[int]) -> list[Item]:
    items = _among(visible_items(member), ids).defer("occurrence__sentence__source")
    rows = items.select_related("lemma", "decision", "occurrence__sentence")
    found = {item.occurrence_id: item for item in rows}
    return [found[pk] for pk in ids if pk in found]


def _senses(member: Membership, items: Sequence[Item]) -> Iterator[list[SenseName]]:
    names = sense_names(member.campaign, {item.lemma.name for item in items}, coarse=False)
    gold: list[list[str]] = [item.decision.answers if item.decision else [] for item in items]
    others = expression_names(member.campaign, chain(*gold))
    for item, keys in zip(items, gold, strict=True):
        yield [others.get(key) or sense_name(names[item.lemma.name], key) for key in keys]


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
