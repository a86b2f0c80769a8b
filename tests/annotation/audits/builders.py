"""Small audits, whose sentences say which tag they are."""

import csv
from pathlib import Path
from tempfile import TemporaryDirectory

from annotation.audits import Plan, create_audit
from annotation.models import Campaign
from tests.builders import key, make_inventory

SENSES = {"aboutir": 3, "juger": 4}
COLUMNS = ["occurrence", "lemma", "pos", "text", "target", "predicted_sense", "confidence"]


def tag_rows(counts):
    """A lemma's tag number n has sense 1 or 2 in turn, and one of five confidences."""
    return [
        [
            *(f"{lemma}{n}", lemma, "VERB", f"La phrase {n} fait {lemma} le projet.", lemma),
            *(key(lemma, 1 + n % 2), (0.1234, 0.5, 0.8765, 0.9, 1)[n % 5]),
        ]
        for lemma, count in counts.items()
        for n in range(count)
    ]


def write_table(path, rows, columns=COLUMNS):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([columns, *rows])
    return path


def make_audit(name="tags", counts=None, *, rows=None, inventory=None, **plan):
    """An audit with no members. `plan` has fields of Plan."""
    rows = rows or tag_rows(counts or {"aboutir": 5, "juger": 5})
    with TemporaryDirectory() as folder:
        table = write_table(Path(folder, "tags.csv"), rows)
        create_audit(name, [table], inventory or make_inventory(SENSES, name), Plan("toy", **plan))
    return Campaign.named(name)


def number_of(item):
    return int(item.key.removeprefix(item.lemma.lemma))
