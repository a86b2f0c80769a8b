"""Reading files into a new corpus."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import orjson
from django.db import IntegrityError, transaction
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from core.bulk import batched, growing_batches, insert_rows
from core.errors import FileError, PolysemeError
from core.headers import NO_CHOICES, Choices
from core.languages import checked_language
from core.lemmas import Word
from core.pos import VERB
from core.progress import Progress, ignore_progress, part_of
from core.staging import staging
from core.text import digest, sentence_fingerprint
from core.transactions import short_transaction
from corpora.describing import add_side_table, summed_up
from corpora.expressions import Finder, parts_of
from corpora.formats import OccurrenceRecord, SentenceRecord, conllu, read_corpus, recognise
from corpora.formats.expressions import expression_record
from corpora.formats.metadata import kept_metadata
from corpora.formats.reading import RAW_TEXT
from corpora.formats.records import made_key
from corpora.formats.side_table import SideRow, is_side_table, read_side_table, side_tables_in
from corpora.formats.table import NAME as TABLE
from corpora.formats.texts import read_paragraphs
from corpora.formats.tokens import find_occurrences
from corpora.models import Corpus, Occurrence, Sentence, count_new_occurrences
from corpora.pipelines import check_pipeline, pipeline_for

_BATCH_SENTENCES = 2000
_SENTENCE_COLUMNS = (
    *("corpus_id", "position", "document", "key", "text"),
    *("fingerprint", "source_format", "source", "metadata"),
)
_OCCURRENCE_COLUMNS = (
    *("corpus_id", "sentence_id", "key", "lemma", "pos", "start", "end"),
    *("token", "reflexive_start", "reflexive_end", "assumes_french", "particle"),
    *("pieces", "words"),
)


class SortedFiles(NamedTuple):
    """The format of each file that has sentences, and the rows of each side table by its name."""

    formats: dict[Path, str]
    side_tables: dict[str, list[SideRow]]


def sort_files(paths: Sequence[Path], format: str | None, notes: Counter[str]) -> SortedFiles:  # noqa: A002
    formats = {path: format or recognise(path) for path in paths}
    side_tables = {}
    has_texts = set(formats.values()) != {TABLE}
    for path, name in list(formats.items()):
        if name == TABLE and has_texts and is_side_table(path):
            side_tables[path.name] = read_side_table(path)
            del formats[path]
        for file, rows in side_tables_in(path) if name == RAW_TEXT else ():
            if rows:
                side_tables[f"{path.name}/{file}"] = rows
            else:
                notes[_("Tables left out because no column “document” can be read")] += 1
    return SortedFiles(formats, side_tables)


def import_corpus(
    corpus: Corpus,
    paths: Sequence[Path],
    *,
    format: str | None = None,  # noqa: A002
    pos: Collection[str] | None = None,
    pipeline: str = "",
    line_breaks: str = "guess",
    choices: Choices = NO_CHOICES,
    progress: Progress = ignore_progress,
) -> dict[str, Any]:
    """Save a new corpus from all of the files, or nothing, and return the report."""
    notes: Counter[str] = Counter()
    pos = pos or None
    corpus.language = language = checked_language(corpus.language)
    formats, side_tables = sort_files(paths, format, notes)
    pipeline = (pipeline or pipeline_for(language)) if RAW_TEXT in formats.values() else ""
    if pipeline:
        check_pipeline(pipeline)

    def records() -> Iterator[SentenceRecord]:
        documents: set[str] = set()
        for index, (path, name) in enumerate(formats.items()):
            part = part_of(progress, index, len(formats))
            if name == RAW_TEXT and pipeline:
                paragraphs = read_paragraphs(
                    path, line_breaks=line_breaks, documents=documents, notes=notes, progress=part
                )
                # Named, not imported: it loads spaCy, and the web process imports this module.
                parse = import_string("corpora.parsing.parse_paragraphs")
                yield from parse(paragraphs, pipeline, pos=pos, notes=notes, language=language)
            else:
                yield from read_corpus(
                    path,
                    format=name,
                    pos=pos,
                    notes=notes,
                    progress=part,
                    language=language,
                    choices=choices,
                )

    corpus.indexed_pos = sorted(pos or [VERB])
    with staging(corpus):
        write_sentences(corpus, records())
        for rows in side_tables.values():
            notes += add_side_table(corpus, rows).notes()
    return {**corpus_report(corpus, notes), "pipeline": pipeline}


def corpus_report(corpus: Corpus, notes: Counter[str]) -> dict[str, Any]:
    return {
        "name": corpus.name,
        "language": corpus.language,
        "sentences": corpus.sentence_count,
        "occurrences": corpus.occurrence_count,
        "lemmas": corpus.occurrences.values("lemma", "pos").distinct().count(),
        "fields": [field["name"] for field in corpus.metadata_fields],
        "notes": dict(notes),
    }


def store_corpus(corpus: Corpus, records: Iterable[SentenceRecord]) -> Corpus:
    """Save a new corpus with all of its sentences, or nothing."""
    with staging(corpus):
        write_sentences(corpus, records)
    return corpus


def write_sentences(corpus: Corpus, records: Iterable[SentenceRecord]) -> None:
    """Fill a corpus that the caller is staging."""
    stored = 0
    for batch in growing_batches(records, _BATCH_SENTENCES):
        placed = list(enumerate(batch, stored))
        try:
            _store_batch(corpus, placed)
        except IntegrityError:
            # The database has found a repeated id; only now is it worth looking for its line.
            _check_keys(corpus, placed)
            raise
        corpus.language = corpus.language or batch[0].language
        stored += len(batch)
    if not stored:
        raise PolysemeError(_("No sentence was found, so nothing was imported."))
    corpus.metadata_fields = summed_up(corpus)


def index_parts_of_speech(corpus: Corpus, pos: Collection[str]) -> None:
    """Give the parsed sentences occurrence rows for those of the tags that have none yet."""
    missing = set(pos) - set(corpus.indexed_pos)
    if not missing:
        return
    for sentences in _parsed_batches(corpus):
        found = ((each, find_occurrences(_record(corpus, each), missing)) for each in sentences)
        _index_batch(corpus, found)
    with transaction.atomic():
        corpus.indexed_pos = sorted({*corpus.locked().indexed_pos, *missing})
        corpus.save(update_fields=["indexed_pos"])


def index_expressions(corpus: Corpus, words: Collection[Word], language: str) -> None:
    """Give the parsed sentences a row for each occurrence of these expressions, once."""
    name = digest(repr((language, sorted(words))))
    if not words or name in corpus.indexed_expressions:
        return
    finder = Finder(words, language)
    for sentences in _parsed_batches(corpus):
        # The file may have marked some itself.
        marked = Occurrence.objects.filter(
            sentence__in=sentences, sought=False, words__isnull=False
        )
        rows = marked.values_list("sentence", "lemma", "pos", "words")
        known = {(pk, parts_of(lemma), pos, *(own or ())) for pk, lemma, pos, own in rows}
        found = ((each, _expressions_in(each, finder, known)) for each in sentences)
        _index_batch(corpus, found, sought=True)
    with transaction.atomic():
        corpus.indexed_expressions = sorted({*corpus.locked().indexed_expressions, name})
        corpus.save(update_fields=["indexed_expressions"])


def _expressions_in(
    sentence: Sentence, finder: Finder, known: Collection[tuple[Any, ...]]
) -> Iterator[OccurrenceRecord]:
    tokens = conllu.tokens(sentence.source, sentence.text)
    for word, own in finder.find(sentence.text, tokens):
        name = finder.expressions[word], word.pos, *own
        if (sentence.pk, *name) not in known:
            # The same for every inventory that has the expression, however it spells it.
            key = made_key(sentence.position, f"t{own[0]:03}x{digest(repr(name)) % 2**32:08x}")
            yield replace(expression_record(sentence.text, tokens, own, *word), key=key)


def _parsed_batches(corpus: Corpus) -> Iterator[list[Sentence]]:
    parsed = corpus.sentences.filter(source_format=conllu.NAME).order_by("position")
    done = -1
    while sentences := list(parsed.filter(position__gt=done)[:_BATCH_SENTENCES]):
        yield sentences
        done = sentences[-1].position


def _record(corpus: Corpus, sentence: Sentence) -> SentenceRecord:
    return SentenceRecord(
        sentence.text, source_format=conllu.NAME, source=sentence.source, language=corpus.language
    )


def _check_keys(corpus: Corpus, placed: Sequence[tuple[int, SentenceRecord]]) -> None:
    keyed = [(_key(n, found), record) for n, record in placed for found in record.occurrences]
    seen = _taken(corpus, [key for key, _record in keyed])
    for key, record in keyed:
        if key in seen:
            cause = _(
                "the occurrence id %(key)s is used twice; "
                "files that share ids must go into separate corpora"
            )
            raise FileError(record.file, cause % {"key": key}, record.line)
        seen.add(key)


def _taken(corpus: Corpus, keys: Sequence[str]) -> set[str]:
    stored = corpus.occurrences.values_list("key", flat=True)
    return {key for batch in batched(keys) for key in stored.filter(key__in=batch)}


@short_transaction()
def _store_batch(corpus: Corpus, placed: Sequence[tuple[int, SentenceRecord]]) -> None:
    insert_rows(Sentence, _SENTENCE_COLUMNS, (_sentence_row(corpus, *pair) for pair in placed))
    ids = dict(corpus.sentences.filter(position__gte=placed[0][0]).values_list("position", "pk"))
    insert_rows(
        Occurrence,
        _OCCURRENCE_COLUMNS,
        (
            (corpus.pk, ids[position], _key(position, found), *_occurrence_values(found))
            for position, record in placed
            for found in record.occurrences
        ),
    )


def _index_batch(
    corpus: Corpus,
    sentences: Iterable[tuple[Sentence, Iterable[OccurrenceRecord]]],
    *,
    sought: bool = False,
) -> None:
    found = {
        _key(sentence.position, occurrence): (sentence.pk, occurrence)
        for sentence, occurrences in sentences
        for occurrence in occurrences
    }
    with short_transaction():
        # Someone else may be indexing the same corpus, or may have stopped half-way.
        corpus.locked()
        taken = _taken(corpus, list(found))
        rows = (
            (corpus.pk, sentence_id, key, *_occurrence_values(occurrence), sought)
            for key, (sentence_id, occurrence) in found.items()
            if key not in taken
        )
        insert_rows(Occurrence, (*_OCCURRENCE_COLUMNS, "sought"), rows)
        count_new_occurrences(corpus.pk, len(found) - len(taken))


def _sentence_row(corpus: Corpus, position: int, record: SentenceRecord) -> tuple[Any, ...]:
    place = corpus.pk, position, record.document, record.key
    fingerprint = sentence_fingerprint(record.text)
    metadata = orjson.dumps(kept_metadata(record.metadata)).decode()
    return (*place, record.text, fingerprint, record.source_format, record.source, metadata)


def _key(position: int, record: OccurrenceRecord) -> str:
    place = record.start if record.token is None else record.token
    return record.key or made_key(position, f"t{place:03}")


def _occurrence_values(record: OccurrenceRecord) -> tuple[Any, ...]:
    reflexive = record.reflexive or (None, None)
    place = record.start, record.end, record.token
    said = record.lemma, record.pos, *place, *reflexive, record.assumes_french, record.particle
    return (*said, _json_or_null(record.pieces), _json_or_null(record.words))


def _json_or_null(values: Sequence[Any]) -> str | None:
    return orjson.dumps(values).decode() if values else None
