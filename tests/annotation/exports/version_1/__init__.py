"""Release files that Polyseme 0.1.0 wrote, unpacked, and the digests of what it exported.

The text is model-written. Between them they show each fault that `Dataset.keeps_faults` keeps.
"""

import gzip
import hashlib
import io
import json
import zipfile
from pathlib import Path

from annotation.exports import Options, write_export
from annotation.exports.snapshot import read_dataset, read_sentences

FOLDER = Path(__file__).parent
CHOICES = {
    "plain": {},
    "everything": {"with_labels": True, "keep_missing_sense": True, "keep_other_pos": True},
    "sampled": {"balance": True, "split": (50, 0, 50), "level": "coarse"},
    "by lemma": {"split": (80, 10, 10), "split_by": "lemma", "seed": 3},
    "no text": {"with_text": False, "with_labels": True},
}


def recorded():
    """Digests by release, format and choice. If one changes, so does a dataset that was cited."""
    return json.loads((FOLDER / "digests.json").read_text("utf-8"))


def exported_digest(folder, release, format_name, choice):
    file = io.BytesIO(gzip.compress((FOLDER / release).read_bytes()))
    options = Options(format_name, **CHOICES[choice])
    summary = write_export(folder, read_dataset(file), lambda: read_sentences(file), options)
    digest = hashlib.sha256()
    for name in summary.checksums:
        digest.update(name.encode() + _content(folder / name))
    return digest.hexdigest()[:16]


def _content(path):
    if path.suffix != ".xlsx":
        return path.read_bytes()
    # A workbook is taken unpacked, since builds of zlib may pack the same bytes otherwise.
    with zipfile.ZipFile(path) as workbook:
        return b"".join(map(workbook.read, workbook.namelist()))
