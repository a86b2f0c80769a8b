"""A system's answers on occurrences that are known already: a key file, a table or CoNLL-U."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from core.errors import FileError
from core.faults import each_checked
from core.files import read_lines
from core.headers import NO_CHOICES, Choices, Layout
from core.progress import Progress, ignore_progress
from core.tables import Row, read_rows
from core.text import composed, sentence_fingerprint
from core.translation import gettext as _
from corpora.formats import conllu, raganato, table
from corpora.formats.checks import check_line_ends
from corpora.formats.reading import read_corpus, recognise
from corpora.formats.tags import misc_senses, read_confidence

# In order of preference, since a system's table may carry the gold too.
_ANSWER_COLUMNS = ("predicted_sense", "prediction", "label")
LAYOUT = Layout(
    ["occurrence"],
    [*_ANSWER_COLUMNS, "confidence", "annotator"],
    {
        "occurrence": "id item instance instanceid",
        "prediction": "predictions predicted predictedlabel pred tag",
        "label": "sense sens senseid sensekey key answer reponse",
        "annotator": "system systeme model modele",
    },
)


class Place(NamedTuple):
    """A word that has no id. Its sentence's id and its index only tell copies apart."""

    spot: tuple[int, int]
    sentence_key: str
    token: int


class PredictionRecord(NamedTuple):
    """With no answer, the system abstains. An occurrence's records add up."""

    occurrence: str | Place
    answers: tuple[str, ...]
    confidence: float | None = None
    line: int | None = None


def spot(text: str, start: int) -> tuple[int, int]:
    """What is equal for a word in two copies of its sentence, however they are spaced."""
    return sentence_fingerprint(text), len("".join(text[:start].split()))


def prediction_format(path: Path) -> str:
    """`conllu`, `table` or `keys`."""
    name = ""
    with suppress(FileError):
        name = recognise(path)
    if name == raganato.NAME:
        raise FileError(path.name, _("the answers are not in the XML; give the key file alone"))
    return name if name in (conllu.NAME, table.NAME) else "keys"


def read_predictions(
    path: Path, choices: Choices = NO_CHOICES, progress: Progress = ignore_progress
) -> Iterator[PredictionRecord]:
    name = table.NAME if choices != NO_CHOICES else prediction_format(path)
    if name == table.NAME:
        return _from_table(path, choices, progress)
    return _from_conllu(path, progress) if name == conllu.NAME else _from_keys(path, progress)


def _from_keys(path: Path, progress: Progress) -> Iterator[PredictionRecord]:
    """As in Raganato's scorer, a system's line may have no sense, and an id may come again."""
    for number, line in read_lines(path, progress):
        check_line_ends(line, path.name, number)
        if fields := composed(line).split():
            yield PredictionRecord(fields[0], tuple(fields[1:]), None, number)


def _from_table(path: Path, choices: Choices, progress: Progress) -> Iterator[PredictionRecord]:
    rows = read_rows(path, [LAYOUT], choices)
    if (first := next(rows, None)) is None:
        return
    columns = [name for name in _ANSWER_COLUMNS if name in choices.columns] + [*_ANSWER_COLUMNS]
    if (column := next(filter(first.has, columns), None)) is None:
        cause = _("put the senses' keys in a column named one of %(names)s")
        raise FileError(path.name, cause % {"names": ", ".join(_ANSWER_COLUMNS)})

    def record(row: Row) -> PredictionRecord:
        progress(row.line, 0)
        row.require("occurrence")
        if row["annotator"] != first["annotator"]:
            cause = _("the table mixes “%(one)s” and “%(other)s”; give each system a file")
            raise row.fault(
                cause % {"one": first["annotator"][:40], "other": row["annotator"][:40]}
            )
        confidence = read_confidence(row["confidence"], path.name, row.line)
        answers = tuple(composed(row[column]).split())
        return PredictionRecord(composed(row["occurrence"]), answers, confidence, row.line)

    yield from each_checked(record, chain([first], rows))


def _from_conllu(path: Path, progress: Progress) -> Iterator[PredictionRecord]:
    for sentence in read_corpus(path, pos=(), notes=Counter(), progress=progress):
        tagged = list(misc_senses(sentence))
        tokens = conllu.tokens(sentence.source, sentence.text) if tagged else []
        for index, senses, confidence, line in tagged:
            place = Place(spot(sentence.text, tokens[index].start), sentence.key, index)
            yield PredictionRecord(place, senses, confidence, line)
