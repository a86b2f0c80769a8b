"""One row an item, as JSONL, CSV or xlsx, under the column names that the importers read."""

import csv
import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from json.encoder import encode_basestring
from pathlib import Path
from typing import TypeGuard

from annotation.exports.records import GoldItem, GoldSentence, of_sense
from annotation.exports.target import Target, Write, create_text
from annotation.exports.xlsx import open_sheet
from core.spreadsheets import guard_cell

Row = Sequence[str | int]
_Table = Callable[[Path, Sequence[str]], AbstractContextManager[Callable[[Row], object]]]

NUMBER_COLUMNS = ("start", "end", "position")
# A list of lists in JSONL, and the same JSON as text in a cell.
SPANS = "spans"


def occurrence_columns(*, with_text: bool) -> list[str]:
    text = "text" if with_text else "text_sha256"
    return ["occurrence", "lemma", "pos", text, "start", "end"]


def gold_columns(*, with_text: bool, with_spans: bool = True) -> list[str]:
    place = ["corpus", "document", "sent_id", "position", *[SPANS] * with_spans]
    return [*occurrence_columns(with_text=with_text), "label", "gloss", "decision", *place]


def occurrence_row(sentence: GoldSentence, item: GoldItem, *, with_text: bool) -> Row:
    text = sentence.text if with_text else hashlib.sha256(sentence.text.encode()).hexdigest()
    return item.key, item.lemma, item.pos, text, item.start, item.end


class _Json(str):
    __slots__ = ()


def spans_cell(item: GoldItem) -> str:
    return _Json("[" + ", ".join(f"[{start}, {end}]" for start, end in item.spans) + "]")


@contextmanager
def open_csv(path: Path, columns: Sequence[str]) -> Iterator[Callable[[Row], object]]:
    with create_text(path) as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        yield lambda row: writer.writerow(
            [guard_cell(cell) if isinstance(cell, str) else cell for cell in row]
        )


@contextmanager
def _open_jsonl(path: Path, columns: Sequence[str]) -> Iterator[Callable[[Row], object]]:
    # Filling a template is twice as fast as encoding a dict for each row.
    template = "{" + ", ".join(f'"{column}": %s' for column in columns) + "}\n"
    with create_text(path) as file:
        yield lambda row: file.write(_json_line(template, row))


def _is_text(cell: str | int) -> TypeGuard[str]:
    return isinstance(cell, str) and not isinstance(cell, _Json)


def _json_line(template: str, row: Row) -> str:
    values = [encode_basestring(cell) if _is_text(cell) else cell for cell in row]
    # JSON leaves these three bare, yet `str.splitlines` and some editors end a line at them.
    line = (template % tuple(values)).replace("\x85", "\\u0085")
    return line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")


@contextmanager
def _open_writer(table: _Table, suffix: str, target: Target) -> Iterator[Write]:
    columns = gold_columns(with_text=target.with_text, with_spans=not target.keeps_faults)
    with table(target.path(suffix), columns) as add_row:

        def write(sentence: GoldSentence) -> None:
            place = sentence.corpus, sentence.document, sentence.key, sentence.position
            for item in sentence.items:
                occurrence = occurrence_row(sentence, item, with_text=target.with_text)
                gloss = " | ".join(of_sense(target.glosses, item, key) for key in item.answers)
                row = (*occurrence, target.label(item), gloss, item.decision, *place)
                add_row(row if target.keeps_faults else (*row, spans_cell(item)))

        yield write


def open_jsonl_writer(target: Target) -> AbstractContextManager[Write]:
    return _open_writer(_open_jsonl, ".jsonl", target)


def open_csv_writer(target: Target) -> AbstractContextManager[Write]:
    return _open_writer(open_csv, ".csv", target)


def open_xlsx_writer(target: Target) -> AbstractContextManager[Write]:
    return _open_writer(open_sheet, ".xlsx", target)
