"""A table of occurrences: one row a target, placed by its offsets or by the word itself."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from core import limits
from core.cells import whole_number
from core.faults import each_checked
from core.headers import Layout
from core.pos import VERB
from core.progress import Progress
from core.spans import Spans, holding, joined
from core.table_words import having_pos, only_pos, row_word, split_pos
from core.tables import Row, read_rows
from core.text import composed, fold, normalise_lemma
from core.translation import gettext as _
from corpora.formats.checks import check_sentence, sentence_too_long
from corpora.formats.concordances import CONCORDANCE, line_text
from corpora.formats.records import NOTHING_STATED, OccurrenceRecord, SentenceRecord, Stated
from corpora.formats.reflexive import with_reflexive

NAME = "table"

_USES = Layout(
    ("occurrence", "lemma", "text", "span"),
    ("pos", "document"),
    names={"text": "context", "span": "indexestargettoken indicestargettoken"},
    never_quoted=True,
)
LAYOUTS = (
    Layout(
        ("occurrence", "lemma", "text"),
        ("pos", "start", "end", "spans", "target", "document"),
        names={"occurrence": "id"},
    ),
    _USES,
    CONCORDANCE,
)
# DWUG's and PhiTag's other columns, which say nothing of the text.
_NOT_METADATA = re.compile(r"context_|ind(ex|ic)es_")

_Span = tuple[int, int]


def read(
    path: Path,
    pos: Collection[str] | None,
    notes: Counter[str],
    progress: Progress,
    stated: Stated = NOTHING_STATED,
) -> Iterator[SentenceRecord]:
    def sentence(row: Row) -> SentenceRecord | None:
        progress(row.line, 0)
        found = _sentence(row, only_pos(pos), stated.language, notes)
        return found if pos is None or found.occurrences[0].pos in pos else None

    rows = having_pos(read_rows(path, LAYOUTS, stated.choices), only_pos(pos), [CONCORDANCE])
    sentences = each_checked(sentence, rows)
    for _place, same_text in groupby(sentences, key=lambda row: (row.document, row.text)):
        yield from _merged(same_text)


def _merged(rows: Iterator[SentenceRecord]) -> Iterator[SentenceRecord]:
    """Join rows that mark other words of one sentence; the same word again is a repeat."""
    sentence = next(rows)
    for row in rows:
        new = row.occurrences[0]
        if any(new.start < old.end and old.start < new.end for old in sentence.occurrences):
            yield sentence
            sentence = row
        else:
            occurrences = sorted([*sentence.occurrences, new], key=lambda found: found.start)
            agreed = {k: v for k, v in sentence.metadata.items() if row.metadata.get(k) == v}
            sentence = replace(sentence, occurrences=tuple(occurrences), metadata=agreed)
    yield sentence


def _sentence(row: Row, pos: str, language: str, notes: Counter[str]) -> SentenceRecord:
    if (
        sum(len(row.get(part, "")) for part in ("text", "left", "right"))
        > limits.SENTENCE_CHARACTERS
    ):
        raise sentence_too_long(row.file, row.line)
    if row.has("occurrence"):
        row.require("occurrence")
    if not (pos or row.has("pos") or split_pos(row["lemma"]).pos):
        notes[_("Lines taken for verbs, since the concordance names no part of speech")] += 1
    word = row_word(row, pos or VERB)
    text, span = line_text(row, language) if row.layout is CONCORDANCE else _text_and_span(row)
    target = OccurrenceRecord(*word, *span, key=composed(row["occurrence"]))
    if row.get("spans", ""):
        target = replace(target, pieces=_pieces(row, text, span))
    return check_sentence(
        SentenceRecord(
            text,
            (with_reflexive(target, text, language),),
            document=composed(row["document"])[: limits.KEY_CHARACTERS],
            file=row.file,
            line=row.line,
            language=language,
            metadata={k: v for k, v in row.others.items() if not _NOT_METADATA.match(k)},
        )
    )


def _text_and_span(row: Row) -> tuple[str, _Span]:
    row.require("text")
    text = composed(row["text"]).strip()
    if row.layout is _USES:
        return text, _span_of_use(row, text)
    if row["start"] or row["end"]:
        return text, _span_by_offsets(row, text, _offset(row, "start"), _offset(row, "end"))
    if row["target"]:
        return text, _span_by_word(row, text)
    if row["spans"]:
        return text, _listed_spans(row, text)[0]
    raise row.fault(_("give either “start” and “end”, or the word itself under “target”"))


def _listed_spans(row: Row, text: str) -> Spans:
    edges = [int(edge) for edge in re.findall("[0-9]{1,9}", row["spans"])]
    found = [_locate(row["text"], *pair) for pair in zip(edges[::2], edges[1::2], strict=False)]
    spans = [span for span in found if span and _is_whole(text, span)]
    if not spans or 2 * len(spans) != len(edges):
        cause = _("“%(value)s” is not a list of whole words' spans, such as [[3, 6], [12, 20]]")
        raise row.fault(cause % {"value": row["spans"][:40]})
    return joined(text, spans)


def _pieces(row: Row, text: str, target: _Span) -> Spans:
    # An export gives a plain target's span again, and `start` and `end` have been checked.
    if re.findall("[0-9]+", row["spans"]) == [row["start"], row["end"]]:
        return ()
    pieces = _listed_spans(row, text)
    if not holding(pieces, *target):
        raise row.fault(_("the target is in none of the pieces under “spans”"))
    return () if pieces == (target,) else pieces


def _offset(row: Row, column: str) -> int:
    if (number := whole_number(row[column])) is None:
        cause = _("“%(column)s” must be a whole number, not “%(value)s”")
        raise row.fault(cause % {"column": column, "value": row.as_written(column)[:40]})
    return number


def _span_of_use(row: Row, text: str) -> _Span:
    match = re.fullmatch("([0-9]{1,9}):([0-9]{1,9})", row["span"])
    if not match:
        cause = _("“%(value)s” is not the target's start and end, such as 4:8")
        raise row.fault(cause % {"value": row["span"][:40]})
    return _span_by_offsets(row, text, int(match[1]), int(match[2]))


def _span_by_offsets(row: Row, text: str, start: int, end: int) -> _Span:
    if not start < end <= len(row["text"]):
        cause = _("%(start)d to %(end)d is not a span of this text of %(length)d characters")
        raise row.fault(cause % {"start": start, "end": end, "length": len(row["text"])})
    # Accents may have been decomposed, or the cell padded, before or after the offsets were taken.
    readings = {_locate(counted, start, end) for counted in (row["text"], text)}
    spans = [span for span in readings if span and _is_target(text, span, row.get("target", ""))]
    if len(spans) > 1:
        stem = fold(row["lemma"])[:2]
        spans = [span for span in spans if fold(text[slice(*span)]).startswith(stem)]
    if len(spans) != 1:
        cause = _(
            "%(start)d to %(end)d marks “%(marked)s”, which is not the whole target word; "
            "count characters from 0, with the end excluded, or give the word under “target”"
        )
        raise row.fault(cause % {"start": start, "end": end, "marked": row["text"][start:end][:80]})
    return spans[0]


def _locate(counted: str, start: int, end: int) -> _Span | None:
    """Carry a span of the text as it was counted over to the stripped, composed text."""
    marked = counted[start:end]
    if end > len(counted) or not marked.strip():
        return None
    start += len(marked) - len(marked.lstrip())
    first = len(composed(counted[:start]).lstrip())
    word = composed(marked.strip())
    is_intact = composed(counted).lstrip().startswith(word, first)
    return (first, first + len(word)) if is_intact else None


def _is_target(text: str, span: _Span, target: str) -> bool:
    if target:
        return fold(text[slice(*span)]) == fold(target)
    return _is_whole(text, span)


def _is_whole(text: str, span: _Span) -> bool:
    # Only letters with a case: scripts without one may have no spaces between words.
    pairs = (text[edge - 1 : edge + 1] for edge in span if 0 < edge < len(text))
    return not any(all(char.lower() != char.upper() for char in pair) for pair in pairs)


def _span_by_word(row: Row, text: str) -> _Span:
    target = row["target"]
    words = [re.escape(word).replace("'", "['’ʼ]") for word in normalise_lemma(target).split()]
    pattern = r"\s+".join(words)
    for flags in (re.NOFLAG, re.IGNORECASE):
        matches = re.finditer(pattern, text, flags)
        if spans := [match.span() for match in matches if _is_whole(text, match.span())]:
            break
    if len(spans) == 1:
        return spans[0]
    if spans:
        cause = _("“%(target)s” is %(count)d times in the text; say which with “start” and “end”")
    else:
        cause = _("“%(target)s” is not a word of the text")
    raise row.fault(cause % {"target": target[:80], "count": len(spans)})
