"""A published release must outlive the code that froze it."""

import gzip
import hashlib
import io
import zipfile
from pathlib import Path

import pytest

from annotation.exports import FORMATS, Group, Options, write_export
from annotation.exports.snapshot import read_dataset, read_sentences, write_snapshot
from core.errors import PolysemeError
from tests.annotation.exports.gold import dataset, item, sentence

VERSION_1 = Path(__file__).with_name("release-version-1.jsonl").read_bytes()
# If one of these changes, so do the files of every release that has been cited.
DIGESTS = {
    "fse": "a9f96964edf4cccf",
    "conllu": "1b4a3e73ef7097bc",
    "jsonl": "b45314a0795e2bbc",
    "csv": "0fcc79ca98bfaf21",
    "xlsx": "000f2d2a08ec4363",
    "webanno": "fda37dcd8342f1d8",
}


def test_what_is_stored_reads_back():
    data = dataset(groups=(Group("décider", "VERB", "g", "Both.", ("d1", "d2")),), release="v1")
    gold = [sentence("a\nb\u2028😀", item("o1", labels=(("A", "d1", "d2"),))), sentence("c")]
    file = io.BytesIO()
    write_snapshot(file, data, gold)
    assert read_dataset(file) == data
    assert list(read_sentences(file)) == gold


def exported_digest(folder, name):
    file = io.BytesIO(gzip.compress(VERSION_1))
    digest = hashlib.sha256()
    choices = {"with_labels": True}, {"balance": True, "split": (50, 0, 50), "level": "coarse"}
    for number, chosen in enumerate([*choices, {"split": (50, 0, 50), "split_by": "lemma"}]):
        options = Options(name, **chosen)
        write_export(
            folder / str(number), read_dataset(file), lambda: read_sentences(file), options
        )
    for path in sorted(folder.rglob("*.*")):
        # A workbook is taken unpacked, since builds of zlib may pack the same bytes otherwise.
        sheet = zipfile.Path(path, "xl/worksheets/sheet1.xml") if path.suffix == ".xlsx" else path
        digest.update(sheet.read_bytes())
    return digest.hexdigest()[:16]


@pytest.mark.parametrize("name", FORMATS)
def test_a_stored_release_still_exports_to_the_same_bytes(tmp_path, name):
    assert exported_digest(tmp_path, name) == DIGESTS[name]


def test_a_later_version_is_refused():
    with pytest.raises(PolysemeError, match="Upgrade"):
        read_dataset(io.BytesIO(gzip.compress(b'{"version": 2}\n')))
