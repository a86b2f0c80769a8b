"""A table of occurrences: one row a target, placed by its offsets or by the word itself."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from core import limits
from core.errors import FileError
from core.progress import Progress
from core.tables import read_table
from core.text import composed, fold, normalise_lemma
from core.translation import gettext as _
from corpora.formats.checks import checked_pos, sentence_too_long
from corpora.formats.records import NOTHING_STATED, OccurrenceRecord, SentenceRecord, Stated
from corpora.formats.reflexive import with_reflexive

NAME = "table"

_REQUIRED = ("occurrence", "lemma", "pos", "text")
_OPTIONAL = ("start", "end", "target")
# A spreadsheet may write a whole number as 12.0 or 12,00.
_OFFSET = re.compile(r"([0-9]{1,9})(?:[.,]0+)?")

_Span = tuple[int, int]


class _RowError(Exception):
    """The cause alone; the caller knows the file and the line."""


def read(
    path: Path,
    pos: Collection[str] | None,
    notes: Counter[str],
    progress: Progress,
    stated: Stated = NOTHING_STATED,
) -> Iterator[SentenceRecord]:
    rows = _rows(path, progress, stated.language)
    wanted = (row for row in rows if pos is None or row.occurrences[0].pos in pos)
    for _text, same_text in groupby(wanted, key=lambda row: row.text):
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
            sentence = replace(sentence, occurrences=tuple(occurrences))
    yield sentence


def _rows(path: Path, progress: Progress, language: str) -> Iterator[SentenceRecord]:
    for line, row in read_table(path, _REQUIRED, _OPTIONAL):
        progress(line, 0)
        if len(row["text"]) > limits.SENTENCE_CHARACTERS:
            raise sentence_too_long(path.name, line)
        try:
            _check_filled(row)
            text = composed(row["text"]).strip()
            start, end = _span(row, text)
        except _RowError as error:
            raise FileError(path.name, str(error), line) from None
        pos = checked_pos(row["pos"], path.name, line)
        occurrence = OccurrenceRecord(
            normalise_lemma(row["lemma"]),
            pos,
            start,
            end,
            key=composed(row["occurrence"]),
        )
        yield SentenceRecord(
            text,
            (with_reflexive(occurrence, text, language),),
            file=path.name,
            line=line,
            language=language,
        )


def _check_filled(row: dict[str, str]) -> None:
    for column in _REQUIRED:
        if not row[column].strip():
            raise _RowError(_("the cell “%(column)s” is empty") % {"column": column})


def _span(row: dict[str, str], text: str) -> _Span:
    if row["start"] or row["end"]:
        return _span_by_offsets(row, text)
    if row["target"]:
        return _span_by_word(composed(row["target"]), text)
    raise _RowError(_("give either “start” and “end”, or the word itself under “target”"))


def _offset(row: dict[str, str], column: str) -> int:
    match = _OFFSET.fullmatch(row[column])
    if not match:
        cause = _("“%(column)s” must be a whole number, not “%(value)s”")
        raise _RowError(cause % {"column": column, "value": row[column][:40]})
    return int(match[1])


def _span_by_offsets(row: dict[str, str], text: str) -> _Span:
    start, end = _offset(row, "start"), _offset(row, "end")
    if not start < end <= len(row["text"]):
        cause = _("%(start)d to %(end)d is not a span of this text of %(length)d characters")
        raise _RowError(cause % {"start": start, "end": end, "length": len(row["text"])})
    # Accents may have been decomposed, or the cell padded, before or after the offsets were taken.
    readings = {_locate(counted, start, end) for counted in (row["text"], text)}
    spans = [span for span in readings if span and _is_target(text, span, row["target"])]
    if len(spans) > 1:
        stem = fold(row["lemma"])[:2]
        spans = [span for span in spans if fold(text[slice(*span)]).startswith(stem)]
    if len(spans) != 1:
        cause = _(
            "%(start)d to %(end)d marks “%(marked)s”, which is not the whole target word; "
            "count characters from 0, with the end excluded, or give the word under “target”"
        )
        raise _RowError(cause % {"start": start, "end": end, "marked": row["text"][start:end][:80]})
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


def _span_by_word(target: str, text: str) -> _Span:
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
    raise _RowError(cause % {"target": target[:80], "count": len(spans)})
