"""The stored form of a release: gzipped JSON lines, a header and then one line a sentence.

Sentences and items are arrays in the order of their record's fields. A new field goes last, with a
default; any other change needs a new version, and a reader for each older one. So does a change to
what a writer makes of the file: versions 1 and 2 differ only in `Dataset.keeps_faults`.
"""

import gzip
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import IO, Any, TypeVar

from annotation.exports.records import VERSION, Dataset, GoldItem, GoldSentence, Group, Source
from core.errors import PolysemeError
from core.translation import gettext as _
from senses.formats.records import EntryRecord, SenseRecord

_Record = TypeVar("_Record")

_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False).encode


def write_snapshot(file: IO[bytes], dataset: Dataset, sentences: Iterable[GoldSentence]) -> None:
    fields = asdict(dataset)
    with gzip.GzipFile("", "wb", compresslevel=3, fileobj=file, mtime=0) as packed:
        packed.write(_line({"version": fields.pop("version"), "dataset": fields}))
        packed.writelines(map(_line, sentences))


def read_dataset(file: IO[bytes]) -> Dataset:
    file.seek(0)
    with gzip.GzipFile(fileobj=file, mode="rb") as packed:
        header = json.loads(packed.readline())
    if header["version"] > VERSION:
        raise PolysemeError(_("A later version of Polyseme made this release. Upgrade to read it."))
    fields = header["dataset"]
    fields["inventory"] = Source(**fields["inventory"])
    fields["corpora"] = tuple(Source(**corpus) for corpus in fields["corpora"])
    fields["entries"] = tuple(map(_entry, fields["entries"]))
    fields["groups"] = tuple(_record(Group, group) for group in fields["groups"])
    return Dataset(**fields, version=header["version"])


def read_sentences(file: IO[bytes]) -> Iterator[GoldSentence]:
    file.seek(0)
    with gzip.GzipFile(fileobj=file, mode="rb") as packed:
        packed.readline()
        for line in packed:
            text, items, *details = json.loads(line)
            # Few exports want the work, so its records are left as lists.
            details = [tuple(each) if isinstance(each, list) else each for each in details]
            yield GoldSentence(text, tuple(map(_frozen_item, items)), *details)


def _line(value: object) -> bytes:
    return f"{_to_json(value)}\n".encode()


def _frozen_item(fields: list[Any]) -> GoldItem:
    return GoldItem(*map(_frozen, fields))


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _entry(fields: dict[str, Any]) -> EntryRecord:
    fields["senses"] = tuple(map(SenseRecord.from_json, fields["senses"]))
    return EntryRecord(**fields)


def _record(kind: type[_Record], fields: dict[str, Any]) -> _Record:
    return kind(**{name: _frozen(value) for name, value in fields.items()})
