"""The parses of a campaign's sentences: the corpus's own, or else its pipeline's, made once."""

from collections.abc import Iterable, Sequence

from core.bulk import batched
from corpora.arguments import Argument, find_arguments, is_parsed
from corpora.formats import Token, conllu
from corpora.models import Occurrence, Parse, Sentence
from corpora.pipelines import run_pipeline

# About two seconds' work for a small pipeline.
SENTENCES_A_STEP = 200


def arguments_of(occurrences: Sequence[Occurrence], pipeline: str) -> dict[int, list[Argument]]:
    """Return arguments by the occurrence's id, for those whose sentence has a parse."""
    parses = parses_of((occurrence.sentence for occurrence in occurrences), pipeline)
    return {
        occurrence.pk: find_arguments(tokens, occurrence.start, occurrence.end)
        for occurrence in occurrences
        if (tokens := parses.get(occurrence.sentence_id)) is not None
    }


def parse_missing(sentences: Sequence[Sentence], pipeline: str) -> None:
    """Parse and store those that have no parse. Only workers and commands call this."""
    known = parses_of(sentences, pipeline)
    missing = {sentence.pk: sentence.text for sentence in sentences if sentence.pk not in known}
    for ids in batched(missing, SENTENCES_A_STEP):
        parses = zip(ids, run_pipeline([missing[pk] for pk in ids], pipeline), strict=True)
        rows = [Parse(sentence_id=pk, pipeline=pipeline, tokens=tokens) for pk, tokens in parses]
        Parse.objects.bulk_create(rows, ignore_conflicts=True)


def parses_of(sentences: Iterable[Sentence], pipeline: str) -> dict[int, list[Token]]:
    by_id = {sentence.pk: sentence for sentence in sentences}
    parses = {
        pk: tokens
        for pk, sentence in by_id.items()
        if sentence.source_format == conllu.NAME
        and is_parsed(tokens := conllu.tokens(sentence.source))
    }
    stored = Parse.objects.filter(pipeline=pipeline).values_list("sentence", "tokens")
    for ids in batched(by_id.keys() - parses.keys() if pipeline else ()):
        parses |= {pk: [Token(*t) for t in rows] for pk, rows in stored.filter(sentence__in=ids)}
    return parses
