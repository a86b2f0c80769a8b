"""The XML and key files of Raganato's evaluation framework, which FrenchSemEval follows.

A sentence's source is JSON: `attributes` holds those of the element, and `tokens` holds
`[form, start, end, attributes]` for each `wf` and `instance`.
"""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from core import limits
from core.errors import FileError
from core.files import open_binary, read_lines
from core.languages import language_code
from core.progress import Progress, ignore_progress
from core.spans import Span, Spans, joined
from core.text import composed, normalise_lemma
from core.translation import gettext as _
from core.xml_files import XmlParser
from corpora.formats.checks import check_line_ends, checked_pos, sentence_too_long
from corpora.formats.records import NOTHING_STATED, OccurrenceRecord, SentenceRecord, Stated, Token
from corpora.formats.reflexive import with_reflexive
from corpora.formats.writing import write_sentence

NAME = "xml"

_CHUNK_BYTES = 256 * 1024
_PARENTS = {
    "corpus": ("",),
    "text": ("corpus",),
    "sentence": ("text", "corpus"),
    "wf": ("sentence",),
    "instance": ("sentence",),
}


class _Parser(XmlParser):
    """Collects sentences from the pieces of a file, as they are fed to it."""

    def __init__(self, file: str, pos: Collection[str] | None, language: str) -> None:
        super().__init__(file)
        self._pos = pos
        self._finished: list[SentenceRecord] = []
        self._open = [""]
        self._language, self._document, self._form = language, "", ""
        self._sentence: tuple[int, dict[str, str]] = 0, {}
        self._forms: list[str] = []
        self._attributes: list[dict[str, str]] = []
        self._targets: dict[int, str] = {}
        self._bytes_in_sentence = 0

    def feed(self, data: bytes) -> list[SentenceRecord]:
        """Parse the next piece, empty at the end, and return the sentences that it completes."""
        self._finished = []
        self._bytes_in_sentence += len(data)
        if self._bytes_in_sentence > limits.LINE_BYTES:
            raise sentence_too_long(self._file, self._expat.CurrentLineNumber)
        self._parse(data)
        return self._finished

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if self._open[-1] not in _PARENTS.get(name, ()):
            cause = _(
                "<%(name)s> is out of place; a <corpus> holds <text>, which holds <sentence>, "
                "which holds <wf> and <instance>"
            )
            raise self._error(cause % {"name": name})
        self._open.append(name)
        if name == "corpus":
            self._language = self._language or language_code(attributes.get("lang", ""))
        elif name == "text":
            self._document = attributes.get("id", "")
        elif name == "sentence":
            self._sentence = self._expat.CurrentLineNumber, attributes
            self._forms, self._attributes, self._targets = [], [], {}
        else:
            if name == "instance":
                self._targets[len(self._forms)] = self._target_pos(attributes)
            self._attributes.append(attributes)
            self._form = ""

    def _target_pos(self, attributes: dict[str, str]) -> str:
        for name in ("id", "lemma", "pos"):
            if not attributes.get(name, "").strip():
                raise self._error(_("this <instance> has no “%(name)s”") % {"name": name})
        return checked_pos(attributes["pos"], self._file, self._expat.CurrentLineNumber)

    def _characters(self, text: str) -> None:
        if self._open[-1] in ("wf", "instance"):
            self._form += text
        elif not text.isspace():
            cause = _("“%(text)s” stands outside any <wf> or <instance>")
            raise self._error(cause % {"text": text.strip()[:40]})

    def _end(self, name: str) -> None:
        self._open.pop()
        if name in ("wf", "instance"):
            form = composed(self._form.strip())
            if form:
                self._forms.append(form)
            elif name == "instance":
                raise self._error(_("this <instance> holds no word"))
            else:
                self._attributes.pop()
        elif name == "sentence" and self._forms:
            self._finished.append(self._record())
            self._bytes_in_sentence = 0

    def _pieces(self, head: int, text: str, spans: Sequence[Span]) -> Spans:
        key = self._attributes[head]["id"].strip()
        words = zip(spans, self._attributes, strict=True)
        others = [span for span, token in words if key in token.get("part_of", "").split()]
        return joined(text, [spans[head], *others]) if others else ()

    def _record(self) -> SentenceRecord:
        line, attributes = self._sentence
        if sum(map(len, self._forms)) > limits.SENTENCE_CHARACTERS:
            raise sentence_too_long(self._file, line)
        tags = [token.get("pos", "_") for token in self._attributes]
        text, spans = write_sentence(self._forms, tags, self._language)
        has_pieces = any("part_of" in token for token in self._attributes)
        targets = (
            OccurrenceRecord(
                normalise_lemma(self._attributes[index]["lemma"]),
                pos,
                *spans[index],
                key=composed(self._attributes[index]["id"].strip()),
                token=index,
                pieces=self._pieces(index, text, spans) if has_pieces else (),
            )
            for index, pos in self._targets.items()
            if self._pos is None or pos in self._pos
        )
        words = zip(self._forms, spans, self._attributes, strict=True)
        source = {"attributes": attributes, "tokens": [[f, *span, a] for f, span, a in words]}
        return SentenceRecord(
            text=text,
            occurrences=tuple(with_reflexive(found, text, self._language) for found in targets),
            key=attributes.get("id", ""),
            document=self._document,
            source_format=NAME,
            source=json.dumps(source, ensure_ascii=False, separators=(",", ":")),
            file=self._file,
            line=line,
            language=self._language,
        )


def read(
    path: Path,
    pos: Collection[str] | None,
    notes: Counter[str],
    progress: Progress,
    stated: Stated = NOTHING_STATED,
) -> Iterator[SentenceRecord]:
    parser = _Parser(path.name, pos, stated.language)
    with open_binary(path, progress) as stream:
        while data := stream.read(_CHUNK_BYTES):
            yield from parser.feed(data)
    yield from parser.feed(b"")


def tokens(source: str) -> list[Token]:
    return [
        Token(
            form,
            start,
            end,
            lemma=attributes.get("lemma", "_"),
            pos=attributes.get("pos", "_"),
            fine_pos=attributes.get("fine_pos", ""),
        )
        for form, start, end, attributes in json.loads(source)["tokens"]
    ]


def read_key_lines(path: Path) -> Iterator[tuple[int, str, tuple[str, ...]]]:
    """Yield each line's number, its instance id and its answers."""
    seen: dict[str, tuple[int, tuple[str, ...]]] = {}
    for number, line in read_lines(path, ignore_progress):
        check_line_ends(line, path.name, number)
        fields = composed(line).split()
        if not fields:
            continue
        instance, answers = fields[0], tuple(dict.fromkeys(fields[1:]))
        first, first_answers = seen.setdefault(instance, (number, answers))
        values = {"id": instance[:80], "first": first, "most": limits.KEY_CHARACTERS}
        if not answers:
            cause = _("“%(id)s” has no sense; a key line is an instance id, a space and a sense")
        elif max(map(len, fields)) > limits.KEY_CHARACTERS:
            cause = _("a key is longer than the limit of %(most)d characters")
        elif answers != first_answers:
            cause = _("“%(id)s” has another answer on line %(first)d")
        else:
            if first == number:
                yield number, instance, answers
            continue
        raise FileError(path.name, cause % values, number)


def read_key_file(path: Path) -> dict[str, tuple[str, ...]]:
    """Return each instance's answers: sense keys, `OTHER_POS` or `MISSING_SENSE`."""
    return {instance: answers for _line, instance, answers in read_key_lines(path)}
