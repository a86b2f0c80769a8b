"""WebAnno TSV 3. Its offsets count UTF-16 units from the start of the document."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, groupby

from core import limits
from core.errors import FileError
from core.text import composed
from core.translation import gettext as _
from corpora.formats.checks import sentence_too_long
from corpora.formats.webanno.documents import Content, Passage, Span

_FIXED_COLUMNS = 3
_OFFSETS = re.compile(r"([0-9]{1,10})-([0-9]{1,10})")
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_CONTROLS = {"t": "\t", "n": "\n", "f": "\f", "r": "\r", "b": "\b"}
# One of a cell's stacked values, and the number that tells which annotation it belongs to.
_VALUE = re.compile(r"((?:\\.|[^\\|\[])*)(?:\[([0-9]+)\])?(?:\||$)")

_Line = tuple[int, str]


def read_tsv(file: str, data: bytes) -> Content:
    text = _decode(file, data)
    try:
        return _read_text(file, text)
    except FileError:
        # An editor may have decomposed the accents after the offsets were counted.
        if unicodedata.is_normalized("NFC", text):
            raise
        return _read_text(file, composed(text))


def _read_text(file: str, text: str) -> Content:
    lines = list(enumerate(re.split(r"\r\n?|\n", text), start=1))
    if not lines[0][1].startswith("#FORMAT=WebAnno TSV 3"):
        cause = _("this is not WebAnno TSV 3; export it as “WebAnno TSV v3.3”")
        raise FileError(file, cause, 1)
    reader = _Reader(file)
    for is_filled, block in groupby(lines[1:], key=lambda line: bool(line[1].strip())):
        if is_filled:
            reader.read_block(list(block))
    return reader.finish()


def _decode(file: str, data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        cause = _("the byte 0x%(byte)02X is not valid UTF-8; save the file as UTF-8")
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FileError(file, cause % {"byte": error.object[error.start]}, line) from None


def _unescape(text: str) -> str:
    return _ESCAPE.sub(lambda match: _CONTROLS.get(match[1], match[1]), text)


def _stacked(cell: str) -> Iterator[tuple[str, str]]:
    """Yield each value, empty for `*`, with its annotation's number, empty if it has none."""
    position = 0
    while position < len(cell) and (match := _VALUE.match(cell, position)):
        yield "" if match[1] in ("*", "_") else _unescape(match[1]), match[2] or ""
        position = match.end()


class _Reader:
    def __init__(self, file: str) -> None:
        self._file = file
        self._content = Content()
        self._width = _FIXED_COLUMNS
        self._columns: dict[str, dict[str, int]] = {}
        # An annotation has a piece on each token that it covers.
        self._pieces: dict[tuple[str, str], list[tuple[Passage, Span]]] = defaultdict(list)

    def read_block(self, lines: list[_Line]) -> None:
        texts, rows, key = [], [], ""
        for number, line in lines:
            name, _equals, value = line.partition("=")
            if name in ("#T_SP", "#T_CH", "#T_RL"):
                self._declare(value.strip(), is_span=name == "#T_SP")
            elif name == "#Text":
                texts.append(_unescape(value))
            elif name == "#Sentence.id":
                key = _unescape(value).strip()
            elif not line.startswith("#"):
                rows.append((number, line))
        if rows:
            self._read_sentence(Passage("\n".join(texts), key, lines[0][0]), rows)

    def _declare(self, declaration: str, *, is_span: bool) -> None:
        layer, *features = declaration.split("|")
        features = features or [""]
        if is_span:
            # A link takes two columns, its role and its target; neither holds a label.
            self._columns[layer] = {
                feature: self._width + index
                for index, feature in enumerate(features)
                if not feature.startswith("ROLE_") and "." not in feature
            }
            self._content.layers[layer] = [name for name in self._columns[layer] if name]
        self._width += len(features)

    def _read_sentence(self, passage: Passage, rows: list[_Line]) -> None:
        text = passage.text
        if len(text) > limits.SENTENCE_CHARACTERS:
            raise sentence_too_long(self._file, passage.line)
        self._content.passages.append(passage)
        units = list(accumulate((1 + (char > "\uffff") for char in text), initial=0))
        code_points = {unit: index for index, unit in enumerate(units)}
        shift = None
        for number, line in rows:
            cells = line.rstrip(" ").split("\t")
            begin, end = self._offsets(cells, number)
            if shift is None:
                shift = begin - units[len(text) - len(text.lstrip())]
            start, stop = code_points.get(begin - shift), code_points.get(end - shift)
            forms = (cells[2], _unescape(cells[2]))
            if start is None or stop is None or text[start:stop] not in forms:
                cause = _("the offsets %(offsets)s do not mark “%(form)s” in the “#Text=” above")
                values = {"offsets": cells[1], "form": cells[2][:80]}
                raise FileError(self._file, cause % values, number)
            self._read_cells(cells, number, passage, start, stop)

    def _offsets(self, cells: list[str], number: int) -> tuple[int, int]:
        if len(cells) < self._width or any(cells[self._width :]):
            cause = _("the header announces %(expected)d columns and this line has %(found)d")
            values = {"expected": self._width, "found": len(cells) - (not cells[-1])}
            raise FileError(self._file, cause % values, number)
        match = _OFFSETS.fullmatch(cells[1])
        if not match:
            cause = _("“%(offsets)s” is not a pair of offsets such as 0-4")
            raise FileError(self._file, cause % {"offsets": cells[1][:40]}, number)
        return int(match[1]), int(match[2])

    def _read_cells(
        self, cells: list[str], number: int, passage: Passage, start: int, end: int
    ) -> None:
        for layer, columns in self._columns.items():
            annotations: dict[str, dict[str, str]] = {}
            for feature, column in columns.items():
                if cells[column] == "_":
                    continue
                for index, (value, annotation) in enumerate(_stacked(cells[column])):
                    values = annotations.setdefault(annotation or f"{number}.{index}", {})
                    if value:
                        values[feature] = value
            for annotation, values in annotations.items():
                self._pieces[layer, annotation].append((passage, Span(layer, start, end, values)))

    def finish(self) -> Content:
        for (layer, _annotation), pieces in self._pieces.items():
            (passage, first), (last_passage, last) = pieces[0], pieces[-1]
            if passage is last_passage and first.start < last.end:
                passage.spans.append(Span(layer, first.start, last.end, first.values))
            else:
                self._content.unplaced.append(layer)
        return self._content
