"""A published release must outlive the code that froze it."""

import gzip
import io

import pytest

from annotation.exports import Group
from annotation.exports.snapshot import read_dataset, read_sentences, write_snapshot
from core.errors import PolysemeError
from tests.annotation.exports.gold import dataset, item, sentence
from tests.annotation.exports.version_1 import exported_digest, recorded


def test_what_is_stored_reads_back():
    data = dataset(groups=(Group("décider", "VERB", "g", "Both.", ("d1", "d2")),), release="v1")
    gold = [sentence("a\nb\u2028😀", item("o1", labels=(("A", "d1", "d2"),))), sentence("c")]
    file = io.BytesIO()
    write_snapshot(file, data, gold)
    assert read_dataset(file) == data
    assert list(read_sentences(file)) == gold


@pytest.mark.parametrize(
    ("release", "name"),
    [(release, name) for release, names in recorded().items() for name in names],
)
def test_a_release_of_version_1_still_exports_to_the_same_bytes(tmp_path, release, name):
    digests = recorded()[release][name]
    found = {each: exported_digest(tmp_path / each, release, name, each) for each in digests}
    assert found == digests


def test_a_later_version_is_refused():
    with pytest.raises(PolysemeError, match="Upgrade"):
        read_dataset(io.BytesIO(gzip.compress(b'{"version": 99}\n')))
