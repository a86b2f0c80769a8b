"""Looking up a corpus's lemmas, word forms and phrases, and showing them in context."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from django.db.models import Count, Exists, F, Func, OuterRef, Q, QuerySet
from django.db.models.functions import Left, Lower, Reverse, Right, Substr

from core import limits
from core.lemmas import lemma_key
from core.pos import universal_pos
from core.spans import Spans, seen_from
from core.text import fold, normalise_lemma
from corpora.formats.records import SentenceRecord, Token
from corpora.formats.tokens import sentence_tokens
from corpora.models import Corpus, Occurrence, Sentence
from corpora.phrases import Phrase

_CONTEXT_CHARACTERS = 160
_SORTED_CHARACTERS = 40
_TEXT = "sentence__text"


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
    # An expression's other pieces, counted in `left` and in `right`.
    on_left: Spans = ()
    on_right: Spans = ()


def count_lemmas(corpus: Corpus) -> list[LemmaCount]:
    rows = corpus.occurrences.values_list("lemma", "pos").annotate(count=Count("pk"))
    return [LemmaCount(*row) for row in rows.order_by("-count", "lemma", "pos")]


def find_lemmas(corpus: Corpus, counts: list[LemmaCount], query: str) -> list[LemmaCount]:
    """Those that hold the query, whatever their case and accents: its own first."""
    typed, folded = normalise_lemma(query), fold(query)
    if not folded:
        return counts
    found = [c for c in counts if folded in fold(c.lemma) or is_named(corpus, c, query)]
    return sorted(found, key=lambda c: (c.lemma != typed, not is_named(corpus, c, query)))


def is_named(corpus: Corpus, count: LemmaCount, query: str) -> bool:
    """Tell whether the query is this lemma, with or without its accents and its pronoun."""
    keys = (lemma_key(each, count.pos, corpus.language) for each in (count.lemma, query))
    return len(set(map(fold, keys))) == 1


def context_order(order: str) -> list[Func]:
    """The key that sorts occurrences by `left` or `right` context or by `form`, if it is one."""
    keys = {
        "left": Reverse(Right(Left(_TEXT, F("start")), _SORTED_CHARACTERS)),  # type: ignore[arg-type]
        "right": Substr(_TEXT, F("end") + 1, _SORTED_CHARACTERS),
        "form": Substr(_TEXT, F("start") + 1, _SORTED_CHARACTERS),
    }
    return [Lower(keys[order])] if order in keys else []


def lemma_occurrences(corpus: Corpus, lemma: LemmaCount, order: str) -> QuerySet[Occurrence]:
    """In a `context_order`, or else as the corpus runs."""
    found = corpus.occurrences.filter(lemma=lemma.lemma, pos=lemma.pos).select_related("sentence")
    return found.defer("sentence__source").order_by(*context_order(order), "pk")


def concordance_line(occurrence: Occurrence) -> ConcordanceLine:
    place = occurrence.start, occurrence.end, occurrence.spans
    return _line(occurrence.key, occurrence.sentence, *place)


def lines_of_lemma(corpus: Corpus, typed: str, pos: str) -> Iterator[ConcordanceLine]:
    """Read the sentences' sources, which have the words that are no occurrence. `pos` may be ""."""
    phrase = Phrase(typed)
    for sentence in _sieved(corpus.sentences.exclude(source=""), phrase, "source"):
        if phrase.pattern.search(sentence.source):
            for token in _tokens(sentence):
                if phrase.pattern.fullmatch(token.lemma) and pos in ("", universal_pos(token.pos)):
                    yield _line(sentence.key, sentence, token.start, token.end)


def lines_of_phrase(corpus: Corpus, typed: str, pos: str) -> Iterator[ConcordanceLine]:
    """With a `pos`, the phrase's first word must be known to have it."""
    phrase = Phrase(typed)
    sentences = corpus.sentences.all() if pos else corpus.sentences.defer("source")
    marked = corpus.occurrences.filter(pos=pos, sentence=OuterRef("pk"))
    if pos:
        sentences = sentences.filter(~Q(source="") | Q(Exists(marked)))
    for sentence in _sieved(sentences, phrase, "text"):
        spans = [match.span() for match in phrase.pattern.finditer(sentence.text)]
        if spans and pos:
            starts = _starts(sentence, pos)
            spans = [span for span in spans if span[0] in starts]
        yield from (_line(sentence.key, sentence, *span) for span in spans)


def search_words(
    corpus: Corpus, typed: str, pos: str, *, as_form: bool
) -> tuple[list[ConcordanceLine], bool]:
    """As many lines as a search may give, and whether they are a form's, not a lemma's."""
    for search in [lines_of_phrase] if as_form else [lines_of_lemma, lines_of_phrase]:
        if lines := list(islice(search(corpus, typed, pos), limits.SEARCH_LINES)):
            break
    return lines, search is lines_of_phrase


def sorted_lines(lines: list[ConcordanceLine], order: str) -> list[ConcordanceLine]:
    """As `context_order` sorts rows."""
    keys: dict[str, Callable[[ConcordanceLine], str]] = {
        "left": lambda line: line.left[::-1].lower(),
        "right": lambda line: line.right.lower(),
        "form": lambda line: (line.target + line.right).lower(),
    }
    return sorted(lines, key=keys[order]) if order in keys else lines


def _sieved(sentences: QuerySet[Sentence], phrase: Phrase, field: str) -> Iterator[Sentence]:
    return sentences.filter(phrase.may_be_in(field)).order_by("position").iterator()


def _tokens(sentence: Sentence) -> list[Token]:
    return sentence_tokens(
        SentenceRecord(sentence.text, source_format=sentence.source_format, source=sentence.source)
    )


def _starts(sentence: Sentence, pos: str) -> set[int]:
    if sentence.source:
        return {token.start for token in _tokens(sentence) if universal_pos(token.pos) == pos}
    return set(sentence.occurrences.filter(pos=pos).values_list("start", flat=True))


def _line(key: str, sentence: Sentence, start: int, end: int, spans: Spans = ()) -> ConcordanceLine:
    return line_in(key, sentence.text, document_of(sentence), start, end, spans)


def document_of(sentence: Sentence) -> str:
    return str(sentence.metadata.get("title") or sentence.document)


def line_in(
    key: str, text: str, document: str, start: int, end: int, spans: Spans = ()
) -> ConcordanceLine:
    left = text[max(0, start - _CONTEXT_CHARACTERS) : start]
    right = text[end : end + _CONTEXT_CHARACTERS]
    left = left if len(left) == start else "… " + left.partition(" ")[2]
    right = right if end + len(right) == len(text) else right.rpartition(" ")[0] + " …"
    return ConcordanceLine(
        key,
        left,
        text[start:end],
        right,
        document,
        seen_from(spans, start - len(left), len(left)),
        seen_from(spans, end, len(right)),
    )
