"""An XML file as a flat run of tags and text, so that no tree of it is held in memory."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from core import limits
from core.progress import Progress
from core.translation import gettext as _
from core.xml_files import XmlParser

START, TEXT, END = "start", "text", "end"

_CHUNK_BYTES = 64 * 1024


class Event(NamedTuple):
    """`path` names the open elements, without their prefixes, down to the event's own."""

    kind: str
    path: tuple[str, ...]
    line: int
    text: str = ""
    attributes: Mapping[str, str] = {}


class _Parser(XmlParser):
    def __init__(self, file: str, is_left_out: Callable[[tuple[str, ...]], bool]) -> None:
        super().__init__(file)
        self._is_left_out = is_left_out
        self._events: list[Event] = []
        self._path: tuple[str, ...] = ()
        # The depth of the open element that is left out, with all that it holds.
        self._left_out_at = 0

    def feed(self, data: bytes) -> list[Event]:
        self._events = []
        self._parse(data)
        return self._events

    def _add(self, kind: str, text: str, attributes: Mapping[str, str]) -> None:
        if not self._left_out_at:
            line = self._expat.CurrentLineNumber
            self._events.append(Event(kind, self._path, line, text, attributes))

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._path += (name.rpartition(":")[2],)
        if len(self._path) > limits.XML_DEPTH:
            raise self._error(_("elements may be nested %d deep at most") % limits.XML_DEPTH)
        if not self._left_out_at and self._is_left_out(self._path):
            self._left_out_at = len(self._path)
        self._add(START, "", attributes)

    def _characters(self, text: str) -> None:
        self._add(TEXT, text, {})

    def _end(self, name: str) -> None:
        self._add(END, "", {})
        if self._left_out_at == len(self._path):
            self._left_out_at = 0
        self._path = self._path[:-1]


def read_events(
    data: bytes, file: str, is_left_out: Callable[[tuple[str, ...]], bool], progress: Progress
) -> Iterator[Event]:
    parser = _Parser(file, is_left_out)
    for start in range(0, len(data), _CHUNK_BYTES):
        progress(start, len(data))
        yield from parser.feed(data[start : start + _CHUNK_BYTES])
    yield from parser.feed(b"")
