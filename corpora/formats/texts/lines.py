"""Tell a line break that ends a sentence from one that only wraps it."""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from core.progress import Progress, ignore_progress
from corpora.formats.texts.paragraphs import Paragraph, check_length, tidy

# What a line break is: as the text's layout suggests, always a sentence's end, or always a space.
LINE_BREAKS = ("guess", "end", "space")

_SAMPLED_LINES = 2000
# A few short lines may be of one length by chance.
_NARROWEST_PAGE, _MANY_LINES = 50, 20
# Past this, a paragraph is handed over at its next line that ends a sentence.
_LONG_PARAGRAPH = 10_000
_FINAL_MARK = re.compile("[.!?…。！？؟।]")
_ENDS_SENTENCE = re.compile(rf'{_FINAL_MARK.pattern}[ »”")]*$')
_ENDS_INSIDE_WORD = re.compile(r"[^\W\d][-'’]$")
_LETTER = re.compile(r"[^\W\d_]")


class _Layout:
    """What a text's first lines tell of how it was typed."""

    def __init__(self, lines: Sequence[str]) -> None:
        marks = sum(len(_FINAL_MARK.findall(line)) for line in lines)
        self._is_punctuated = marks * 10 >= sum(map(bool, lines))
        followed = [line for line, following in pairwise(lines) if line and following]
        # Not the longest, which may be an address that could not be cut.
        width = sorted(map(len, followed))[len(followed) * 9 // 10] if followed else 0
        self._full = width * 3 // 4
        full = [line for line in followed if len(line) >= self._full]
        cut = [line for line in full if not _ENDS_SENTENCE.search(line)]
        is_even = len(full) * 2 > len(followed)
        is_telling = width >= _NARROWEST_PAGE or len(full) >= _MANY_LINES
        self._is_wrapped = is_telling and is_even and len(cut) * 2 >= len(full)

    def runs_on(self, paragraph: str, line: str, following: str) -> bool:
        if not self._is_punctuated:
            return False
        if self._is_wrapped and len(line) >= self._full:
            return True
        # A small letter tells nothing in a transcript that has no capitals.
        has_no_capital = _starts_small(following) and not _starts_small(paragraph)
        return has_no_capital or line.endswith(",") or bool(_ENDS_INSIDE_WORD.search(line))


def _starts_small(text: str) -> bool:
    letter = _LETTER.search(text)
    return letter is not None and letter[0].islower()


def join_lines(
    text: str, file: str, line_breaks: str, progress: Progress = ignore_progress
) -> Iterator[Paragraph]:
    """Yield the paragraphs of a text. An empty line always ends one."""
    stream = io.StringIO(text)
    layout = _Layout([tidy(line) for line in islice(stream, _SAMPLED_LINES)])
    stream.seek(0)

    def runs_on(paragraph: str, line: str, following: str) -> bool:
        if not following or (len(paragraph) > _LONG_PARAGRAPH and _ENDS_SENTENCE.search(line)):
            return False
        if line_breaks in ("end", "space"):
            return line_breaks == "space"
        return layout.runs_on(paragraph, line, following)

    paragraph, previous, first = "", "", 0
    for number, line in enumerate(map(tidy, stream), 1):
        progress(stream.tell(), len(text))
        if paragraph and runs_on(paragraph, previous, line):
            paragraph += line if _ENDS_INSIDE_WORD.search(previous) else f" {line}"
        else:
            if paragraph:
                yield Paragraph(paragraph, first)
            paragraph, first = line, number
        check_length(paragraph, file, first)
        previous = line
    if paragraph:
        yield Paragraph(paragraph, first)
