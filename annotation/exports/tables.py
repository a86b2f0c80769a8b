"""One row an item, as JSONL, CSV or xlsx, under the column names that the importers read."""

import csv
import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from json.encoder import encode_basestring
from pathlib import Path

from annotation.exports.records import GoldItem, GoldSentence
from annotation.exports.target import Target, Write, create_text
from annotation.exports.xlsx import open_sheet
from core.spreadsheets import guard_cell

Row = Sequence[str | int]
_Table = Callable[[Path, Sequence[str]], AbstractContextManager[Callable[[Row], object]]]

NUMBER_COLUMNS = ("start", "end", "position")


def occurrence_columns(*, with_text: bool) -> list[str]:
    text = "text" if with_text else "text_sha256"
    return ["occurrence", "lemma", "pos", text, "start", "end"]


def gold_columns(*, with_text: bool) -> list[str]:
    place = ["corpus", "document", "sent_id", "position"]
    return [*occurrence_columns(with_text=with_text), "label", "gloss", "decision", *place]


def occurrence_row(sentence: GoldSentence, item: GoldItem, *, with_text: bool) -> Row:
    text = sentence.text if with_text else hashlib.sha256(sentence.text.encode()).hexdigest()
    return item.key, item.lemma, item.pos, text, item.start, item.end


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


def _json_line(template: str, row: Row) -> str:
    values = [encode_basestring(cell) if isinstance(cell, str) else cell for cell in row]
    # JSON leaves these three bare, yet `str.splitlines` and some editors end a line at them.
    line = (template % tuple(values)).replace("\x85", "\\u0085")
    return line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")


@contextmanager
def _open_writer(table: _Table, suffix: str, target: Target) -> Iterator[Write]:
    with table(target.path(suffix), gold_columns(with_text=target.with_text)) as add_row:

        def write(sentence: GoldSentence) -> None:
            place = sentence.corpus, sentence.document, sentence.key, sentence.position
            for item in sentence.items:
                occurrence = occurrence_row(sentence, item, with_text=target.with_text)
                gloss = " | ".join(
                    target.glosses.get((item.lemma, item.pos, key), "") for key in item.answers
                )
                add_row((*occurrence, target.label(item), gloss, item.decision, *place))

        yield write


def open_jsonl_writer(target: Target) -> AbstractContextManager[Write]:
    return _open_writer(_open_jsonl, ".jsonl", target)


def open_csv_writer(target: Target) -> AbstractContextManager[Write]:
    return _open_writer(open_csv, ".csv", target)


def open_xlsx_writer(target: Target) -> AbstractContextManager[Write]:
    return _open_writer(open_sheet, ".xlsx", target)
