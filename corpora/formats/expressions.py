"""An occurrence that is made of several of a sentence's tokens."""

from collections.abc import Sequence

from core.pos import AUX, VERB
from core.spans import holding, joined
from corpora.formats.records import OccurrenceRecord, Token

_TAGS = {VERB: (VERB, AUX), "NOUN": ("NOUN", "PROPN")}


def tags_of(pos: str) -> tuple[str, ...]:
    """The tags that the head of an expression of this part of speech may have."""
    return _TAGS.get(pos, (pos,))


def head_of(tokens: Sequence[Token], words: Sequence[int], pos: str) -> int:
    """The word of that part of speech that depends on no other, or the nearest to one."""
    return min(words, key=lambda n: (tokens[n].pos not in tags_of(pos), tokens[n].head in words, n))


def expression_record(
    text: str, tokens: Sequence[Token], words: Sequence[int], lemma: str, pos: str
) -> OccurrenceRecord:
    head = head_of(tokens, words, pos)
    pieces = joined(text, ((tokens[n].start, tokens[n].end) for n in words))
    start, end = holding(pieces, tokens[head].start, tokens[head].end) or pieces[0]
    return OccurrenceRecord(
        lemma,
        pos,
        start,
        end,
        token=head,
        pieces=pieces if len(pieces) > 1 else (),
        words=tuple(words) if len(words) > 1 else (),
    )
