"""A table of labels: one row for each annotator's answer on an occurrence."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from pathlib import Path

from core.cells import without_decimals
from core.faults import each_checked
from core.headers import NO_CHOICES, Choices, Layout
from core.table_words import split_pos
from core.tables import Row, read_rows, read_table
from core.text import composed, normalise_lemma
from core.translation import gettext as _

_OWN = Layout(
    ("occurrence", "lemma", "annotator", "label"),
    names={"occurrence": "id item", "label": "identifiersense senseid sense sens answer reponse"},
)
# PhiTag asks yes or no of each pair of a use and a sense.
_JUDGEMENTS = Layout(("instance", "annotator", "label"), ("lemma",), {"instance": "instanceid"})
LAYOUTS = (_OWN, _JUDGEMENTS)

_SPECIAL_ANSWERS = ("OTHER_POS", "MISSING_SENSE")


@dataclass(frozen=True, slots=True)
class LabelRecord:
    """`lemma` is empty in a table that has none to tell."""

    occurrence: str
    lemma: str
    annotator: str
    label: str
    line: int


def read_labels(
    path: Path, notes: Counter[str] | None = None, choices: Choices = NO_CHOICES
) -> Iterator[LabelRecord]:
    """Yield the rows that hold a label, in the file's order, repeated ones included."""
    notes = Counter() if notes is None else notes
    rows = read_rows(path, LAYOUTS, choices)
    if (first := next(rows, None)) is not None:
        read = _labels if first.layout is _OWN else partial(_judgements, _instances(path))
        yield from read(chain([first], rows), notes)


def _labels(rows: Iterable[Row], notes: Counter[str]) -> Iterator[LabelRecord]:
    # A million rows repeat a few lemmas and labels, so each is normalised once.
    lemma, label = cache(normalise_lemma), cache(_label)

    def record(row: Row) -> LabelRecord | None:
        if not row["label"]:
            notes[_no_label(row)] += 1
            return None
        if not all(row.values()):
            row.require(*row)
        occurrence, annotator = composed(row["occurrence"]), composed(row["annotator"])
        return LabelRecord(
            occurrence, lemma(row["lemma"]), annotator, label(row["label"]), row.line
        )

    return each_checked(record, rows)


def _no_label(row: Row) -> str:
    if cell := row.as_written("label"):
        return _("Rows left out because their label is %(cell)s, a missing value") % {"cell": cell}
    return _("Rows left out because they have no label")


def _label(text: str) -> str:
    return text.upper() if text.upper() in _SPECIAL_ANSWERS else without_decimals(composed(text))


def _instances(path: Path) -> dict[str, list[str]]:
    """Each instance's use and sense, if PhiTag's table of them lies beside the judgements."""
    beside = path.with_name("instances" + "".join(path.suffixes))
    rows = read_table(beside, ["instanceid", "dataids"]) if beside.is_file() else ()
    return {row["instanceid"]: row["dataids"].split(",") for _line, row in rows}


def _judgements(
    instances: dict[str, list[str]], rows: Iterable[Row], notes: Counter[str]
) -> Iterator[LabelRecord]:
    """A person's label for a use is the one sense to which they said yes."""

    def judgement(row: Row) -> tuple[LabelRecord, bool]:
        row.require("instance", "annotator")
        pair = instances.get(row["instance"]) or row["instance"].split("-")
        if len(pair) != 2:
            cause = _("“%(id)s” does not tell its use and its sense; add instances.tsv beside it")
            raise row.fault(cause % {"id": row["instance"][:80]})
        if row["label"] not in ("0", "1", "-", ""):
            cause = _("a judgement of a use and a sense is 1, 0 or -, not “%(label)s”")
            raise row.fault(cause % {"label": row["label"][:40]})
        use, sense, annotator = map(composed, (*pair, row["annotator"]))
        lemma = split_pos(normalise_lemma(row["lemma"])).lemma
        return LabelRecord(use, lemma, annotator, sense, row.line), row["label"] == "1"

    chosen: dict[tuple[str, str], dict[str, LabelRecord]] = defaultdict(dict)
    for record, is_chosen in each_checked(judgement, rows):
        chosen[record.occurrence, record.annotator] |= {record.label: record} if is_chosen else {}
    for records in chosen.values():
        if len(records) == 1:
            yield from records.values()
        elif records:
            notes[_("Labels left out because one person gave a word several senses")] += 1
        else:
            notes[_("Labels left out because one person said no to every sense")] += 1
