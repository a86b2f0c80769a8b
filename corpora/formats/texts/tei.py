"""A TEI file's body, as an edition's reader sees it, with what its header says of it."""

import re
from collections.abc import Iterator, Mapping

from core import limits
from core.progress import Progress
from corpora.formats.metadata import year_of
from corpora.formats.texts.markup import END, START, TEXT, Event, read_events
from corpora.formats.texts.paragraphs import Paragraph, check_length, tidy

_ROOT = re.compile(rb"<(\w+:)?(TEI|TEI\.2|teiCorpus)[\s>]")
_HEAD_BYTES = 64 * 1024
_BLOCKS = re.compile(
    "ab|body|byline|cell|closer|dateline|div[0-9]?|epigraph|head|item|lg|list|opener|p|"
    "postscript|s|salute|signed|sp|stage|trailer|u"
)
# `ana` is how TXM writes a word's tags.
_LEFT_OUT = frozenset(
    {"ana", "back", "del", "desc", "figDesc", "front", "fw", "index", "note", "rdg", "speaker"}
)
# Of two readings, the one that a parser knows is the corrected, expanded or modern one.
_OTHER_READINGS = frozenset({"abbr", "orig", "sic"})
# Where a text's date is, from the best: its writing, its first edition, this digital one.
_DATES = ("creation", "sourceDesc", "publicationStmt")
_NO_DATE = (len(_DATES), "", "")
_SPACES = re.compile(r"\s+")


def is_tei(data: bytes) -> bool:
    # Without its null bytes, ASCII looks the same in UTF-16 as in UTF-8.
    head = data[:_HEAD_BYTES].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return head.startswith(b"<") and _ROOT.search(head) is not None


def read_tei(data: bytes, file: str, progress: Progress) -> Iterator[Paragraph]:
    header, body = _Header(), _Body()
    for event in read_events(data, file, _is_left_out, progress):
        if "teiHeader" in event.path:
            header.take(event)
        elif "body" in event.path:
            if event.kind != TEXT and _BLOCKS.fullmatch(event.path[-1]):
                if text := tidy(body.text):
                    yield Paragraph(text, body.line, header.metadata)
                body = _Body(event.line)
            else:
                body.take(event)
                check_length(body.text, file, body.line)


def _is_left_out(path: tuple[str, ...]) -> bool:
    return path[-1] in _LEFT_OUT or (path[-1] in _OTHER_READINGS and path[-2:-1] == ("choice",))


class _Body:
    """The text of one paragraph, as it comes."""

    def __init__(self, line: int = 1) -> None:
        self.text, self.line = "", line
        self._inside_word = False

    def take(self, event: Event) -> None:
        name = event.path[-1]
        if event.kind == TEXT and name != "choice":
            self._add(event.text)
        elif event.kind == START and event.attributes.get("break") == "no":
            self.text, self._inside_word = self.text.rstrip(" -¬"), True
        elif event.kind == START and (name in ("l", "lb") or self._starts_word(event)):
            self._add(" ")

    def _starts_word(self, event: Event) -> bool:
        """A tokenised text may have no spaces of its own."""
        is_joined = event.attributes.get("join") in ("left", "both")
        return event.path[-1] == "w" and not is_joined and self.text[-1:] not in "'’-(["

    def _add(self, text: str) -> None:
        text = _SPACES.sub(" ", text)
        if self._inside_word or self.text.endswith(" "):
            text = text.lstrip()
        self._inside_word = self._inside_word and not text
        self.text += text


class _Header:
    """What the latest header says. In a `teiCorpus`, each text has its own."""

    def __init__(self) -> None:
        self.metadata: dict[str, str] = {}
        self._open: Event | None = None
        self._name = self._text = self._scheme = ""
        self._date = _NO_DATE

    def take(self, event: Event) -> None:
        if self._open is None:
            if event.kind == START:
                self._start(event)
        elif event.kind == END and event.path == self._open.path:
            self._keep(self._open)
            self._open = None
        elif len(self._text) <= limits.PARAGRAPH_CHARACTERS:
            self._text += " " if event.path[-1] in ("forename", "surname") else ""
            self._text += event.text

    def _start(self, event: Event) -> None:
        if event.path[-1] == "teiHeader":
            self.metadata, self._date = {}, _NO_DATE
        elif event.path[-1] == "keywords":
            self._scheme = event.attributes.get("scheme", "") + event.attributes.get("ana", "")
        elif name := self._field(event.path, event.attributes):
            self._open, self._name, self._text = event, name, ""

    def _field(self, path: tuple[str, ...], attributes: Mapping[str, str]) -> str:
        match path[-2:]:
            case ("titleStmt", "title" | "author" as name):
                return name
            case ("keywords", "term"):
                untyped = "genre" if "genre" in self._scheme.lower() else "keywords"
                return attributes.get("type") or untyped
            case ("textClass", "catRef" | "classCode"):
                return "category"
        return "date" if path[-1] == "date" and not set(_DATES).isdisjoint(path) else ""

    def _keep(self, start: Event) -> None:
        coded = start.attributes.get("when") or start.attributes.get("target", "").lstrip("#")
        value = tidy(coded or self._text).replace(" ,", ",")
        earlier = self.metadata.get(self._name)
        if not value or len(self.metadata) > limits.METADATA_FIELDS:
            return
        if self._name == "date":
            rank = next(rank for rank, place in enumerate(_DATES) if place in start.path)
            self._date = min(self._date, (rank, year_of(value) or "~", value))
            value = self._date[2]
        elif earlier:
            value = earlier if self._name == "title" else f"{earlier}; {value}"
        self.metadata[self._name] = value[: limits.METADATA_CHARACTERS]
