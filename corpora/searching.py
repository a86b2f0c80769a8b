"""Looking up a corpus's lemmas, and their occurrences in context."""

from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Count, F, QuerySet
from django.db.models.functions import Left, Lower, Reverse, Substr

from core.lemmas import lemma_key
from core.text import fold, normalise_lemma
from corpora.models import Corpus, Occurrence

_CONTEXT_CHARACTERS = 160
_ORDERS = {
    "left": Lower(Reverse(Left("sentence__text", F("start")))),  # type: ignore[arg-type]
    "right": Lower(Substr("sentence__text", F("end") + 1)),
    "form": Lower(Substr("sentence__text", F("start") + 1)),
}


class LemmaCount(NamedTuple):
    lemma: str
    pos: str
    occurrences: int


@dataclass(frozen=True)
class ConcordanceLine:
    key: str
    left: str
    target: str
    right: str
    document: str


def find_lemmas(corpus: Corpus, query: str) -> list[LemmaCount]:
    """The lemmas that hold the query, whatever their case and accents: its own first."""
    rows = corpus.occurrences.values_list("lemma", "pos").annotate(count=Count("pk"))
    counts = [LemmaCount(*row) for row in rows.order_by("-count", "lemma", "pos")]
    typed, folded = normalise_lemma(query), fold(query)
    if not folded:
        return counts
    found = [c for c in counts if folded in fold(c.lemma) or is_named(corpus, c, query)]
    return sorted(found, key=lambda c: (c.lemma != typed, not is_named(corpus, c, query)))


def is_named(corpus: Corpus, count: LemmaCount, query: str) -> bool:
    """Tell whether the query is this lemma, with or without its accents and its pronoun."""
    keys = (lemma_key(each, count.pos, corpus.language) for each in (count.lemma, query))
    return len(set(map(fold, keys))) == 1


def lemma_occurrences(corpus: Corpus, lemma: LemmaCount, order: str) -> QuerySet[Occurrence]:
    """Sort by the `left` or `right` context or by the `form`; otherwise as the corpus runs."""
    found = corpus.occurrences.filter(lemma=lemma.lemma, pos=lemma.pos)
    keys = [_ORDERS[order]] if order in _ORDERS else []
    return found.select_related("sentence").defer("sentence__source").order_by(*keys, "pk")


def concordance_line(occurrence: Occurrence) -> ConcordanceLine:
    text, start, end = occurrence.sentence.text, occurrence.start, occurrence.end
    left = text[max(0, start - _CONTEXT_CHARACTERS) : start]
    right = text[end : end + _CONTEXT_CHARACTERS]
    return ConcordanceLine(
        occurrence.key,
        left if len(left) == start else "… " + left.partition(" ")[2],
        text[start:end],
        right if end + len(right) == len(text) else right.rpartition(" ")[0] + " …",
        occurrence.sentence.metadata.get("title") or occurrence.sentence.document,
    )
