"""A Word file's body, as it reads once its tracked changes are accepted."""

import re
from collections.abc import Iterator, Sequence

from core.archives import Member
from core.errors import FileError
from core.progress import Progress, ignore_progress
from core.translation import gettext as _
from corpora.formats.texts.lines import join_lines
from corpora.formats.texts.markup import END, START, TEXT, read_events
from corpora.formats.texts.paragraphs import Paragraph, tidy

_BODY = re.compile(r"/word/document[0-9]*\.xml$")
_PROPERTIES = re.compile(r"/docProps/core\.xml$")
# Not `creator` nor `created`: they tell who saved the file, and when.
_METADATA = ("title", "category")
# Tracked deletions, text boxes, a drawing's second copy, and ruby.
_LEFT_OUT = frozenset({"del", "moveFrom", "txbxContent", "Fallback", "rt"})
_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read_word(
    parts: Sequence[Member], file: str, line_breaks: str, progress: Progress
) -> Iterator[Paragraph]:
    """A paragraph's rank stands for its line."""
    body = _part(parts, _BODY)
    if not body:
        raise not_word(file)
    metadata = _metadata(_part(parts, _PROPERTIES), file)
    text, number = "", 1
    for event in read_events(body, file, lambda path: path[-1] in _LEFT_OUT, progress):
        name = event.path[-1]
        if event.kind == TEXT and name == "t":
            text += event.text
        elif event.kind == START:
            text += _CHARACTERS.get(name, "")
        elif event.kind == END and name == "p":
            for paragraph in join_lines(text, file, line_breaks):
                yield Paragraph(paragraph.text, number, metadata)
            text, number = "", number + 1


def not_word(file: str) -> FileError:
    return FileError(file, _("this is not a Word document; save it as .docx, with no password"))


def _part(parts: Sequence[Member], name: re.Pattern[str]) -> bytes:
    return next((part.read() for part in parts if name.search(str(part.path))), b"")


def _metadata(properties: bytes, file: str) -> dict[str, str]:
    events = read_events(properties, file, lambda path: False, ignore_progress)
    texts = (event for event in events if event.kind == TEXT) if properties else ()
    return {event.path[-1]: tidy(event.text) for event in texts if event.path[-1] in _METADATA}
