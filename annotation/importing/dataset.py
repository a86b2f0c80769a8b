"""A gold dataset (FrenchSemEval's or Raganato's XML, `.cupt`, FrSemCor) as a finished campaign."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotation.importing.assembly import Annotations, assemble
from annotation.models import Campaign
from core.errors import FileError, PolysemeError
from core.files import plain_suffix
from core.progress import Progress, ignore_progress
from corpora.formats import SentenceRecord, cupt, raganato, read_corpus, recognise
from corpora.formats.checks import check_sentence
from senses.models import Inventory

_DATA_SUFFIX = re.compile(r"(\.data)?\.xml(\.gz|\.bz2|\.xz)?$", re.IGNORECASE)
_KEY_SUFFIXES = (".gold.key.txt", ".key.txt", ".gold.key", ".key", ".gold.key.txt.gz")


def import_dataset(
    name: str,
    path: Path,
    key_path: Path | None = None,
    *,
    inventory: Inventory | None = None,
    manager: User | None = None,
    progress: Progress = ignore_progress,
) -> dict[str, Any]:
    """Make a corpus and a closed campaign, and an inventory from the keys if none is given."""
    notes: Counter[str] = Counter()
    sentences, gold = read_dataset(path, key_path, notes, progress)
    campaign = Campaign(
        name=name,
        status=Campaign.Status.CLOSED,
        overlap=1,
        suggestions=Campaign.Suggestions.OFF,
        control_share=0,
    )
    return assemble(
        campaign,
        sentences,
        gold,
        inventory=inventory,
        manager=manager,
        notes=notes,
        progress=progress,
    )


def read_dataset(
    path: Path, key_path: Path | None, notes: Counter[str], progress: Progress
) -> tuple[Iterator[SentenceRecord], dict[str, Annotations]]:
    """The sentences, and the gold by id. That of a `.cupt` fills up as they are read."""
    name = recognise(path)
    if name == cupt.NAME and not key_path:
        gold: dict[str, Annotations] = {}
        return _marked_sentences(path, gold, notes, progress), gold
    if name != raganato.NAME:
        cause = _(
            "a dataset is an XML file, X.data.xml, with its key file, "
            "or a .cupt or FrSemCor file alone"
        )
        raise FileError(path.name, cause)
    key_path = key_path or find_key_file(path)
    gold = {
        instance: Annotations(key_path.name, line, answers)
        for line, instance, answers in raganato.read_key_lines(key_path)
    }
    if not gold:
        raise FileError(key_path.name, _("the file is empty"))
    return read_corpus(path, notes=notes, progress=progress), gold


def _marked_sentences(
    path: Path, gold: dict[str, Annotations], notes: Counter[str], progress: Progress
) -> Iterator[SentenceRecord]:
    for sentence, answers in cupt.read_marked(path, notes, progress):
        gold.update({key: Annotations(path.name, sentence.line, answers[key]) for key in answers})
        yield check_sentence(sentence)
    if not gold:
        raise FileError(path.name, _("no word is marked, so it has no gold; import it as a corpus"))


def dataset_files(paths: Sequence[Path]) -> tuple[Path, Path | None]:
    """Tell the XML from its key file, in two files that came together. A `.cupt` comes alone."""
    if len(paths) == 1 and plain_suffix(paths[0]) != ".xml" and recognise(paths[0]) == cupt.NAME:
        return paths[0], None
    data = [path for path in paths if plain_suffix(path) == ".xml"]
    keys = [path for path in paths if path not in data]
    if len(data) != 1 or len(keys) != 1:
        message = _("Upload two files together: X.data.xml and its key file, X.gold.key.txt.")
        raise PolysemeError(message)
    return data[0], keys[0]


def find_key_file(path: Path) -> Path:
    stem = _DATA_SUFFIX.sub("", path.name)
    for suffix in _KEY_SUFFIXES:
        if (key_path := path.with_name(stem + suffix)).is_file():
            return key_path
    cause = _("its key file, %(name)s, is not beside it") % {"name": stem + _KEY_SUFFIXES[0]}
    raise FileError(path.name, cause)
