"""Read a stored sentence again, for its tokens or for other parts of speech."""

from collections.abc import Collection, Iterator

from core.text import plain_words
from corpora.formats import conllu, raganato
from corpora.formats.records import OccurrenceRecord, SentenceRecord, Token


def sentence_tokens(sentence: SentenceRecord) -> list[Token]:
    """Return the source's tokens or, without a source, a plain split that keeps targets whole."""
    if sentence.source_format == conllu.NAME:
        return conllu.tokens(sentence.source, sentence.text)
    if sentence.source_format == raganato.NAME:
        return raganato.tokens(sentence.source)
    return list(_plain_tokens(sentence))


def find_occurrences(
    sentence: SentenceRecord, pos: Collection[str]
) -> tuple[OccurrenceRecord, ...]:
    """Return the words with these parts of speech; without a parse, only the marked ones."""
    if sentence.source_format == conllu.NAME:
        return conllu.occurrences(sentence, pos)
    return tuple(occurrence for occurrence in sentence.occurrences if occurrence.pos in pos)


def _plain_tokens(sentence: SentenceRecord) -> Iterator[Token]:
    text, done = sentence.text, 0
    for target in sorted(sentence.occurrences, key=lambda occurrence: occurrence.start):
        start, end = target.start, target.end
        yield from _split(text, done, start)
        yield Token(text[start:end], start, end, target.lemma, target.pos)
        done = max(done, end)
    yield from _split(text, done, len(text))


def _split(text: str, start: int, end: int) -> Iterator[Token]:
    return (Token(match[0], *match.span()) for match in plain_words(text, start, end))
