"""The pieces of a text that make one target. Offsets are code points, end exclusive."""

from collections.abc import Iterable, Sequence

Span = tuple[int, int]
Spans = tuple[Span, ...]


def as_spans(stored: Iterable[Sequence[int]] | None) -> Spans:
    return tuple((start, end) for start, end in stored or ())


def joined(text: str, spans: Iterable[Span]) -> Spans:
    """Put them in order, and make one piece of those that only white space parts."""
    pieces: list[Span] = []
    for start, end in sorted(spans):
        if pieces and not text[pieces[-1][1] : start].strip():
            pieces[-1] = pieces[-1][0], max(end, pieces[-1][1])
        else:
            pieces.append((start, end))
    return tuple(pieces)


def holding(pieces: Iterable[Span], start: int, end: int) -> Span | None:
    """The piece in which this span lies."""
    return next((piece for piece in pieces if piece[0] <= start and end <= piece[1]), None)


def seen_from(spans: Iterable[Span], first: int, length: int) -> Spans:
    """Those that lie in an excerpt, counted from its first character."""
    shifted = ((start - first, end - first) for start, end in spans)
    return tuple(span for span in shifted if span[0] >= 0 and span[1] <= length)
