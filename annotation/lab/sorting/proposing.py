"""The proposed groups of a file's instances, with nobody to sort them."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from django.utils.translation import gettext as _

from annotation.suggestions.sources import Source
from core.errors import FileError
from core.lemmas import Word
from core.progress import Progress, part_of
from corpora.formats import raganato, read_corpus, recognise
from senses.lab.grouping import propose_groups
from senses.wsd import Target


def propose_senses(path: Path, encoder: str, progress: Progress) -> dict[str, str]:
    """Name each instance's group, in the file's order. A lemma's largest is `lemma.POS.g1`."""
    names, words = _instances(path)
    writer = Source(encoder).writer()
    for position, ((lemma, pos), instances) in enumerate(words.items()):
        keys, targets = list(instances), list(instances.values())
        vectors = writer.vectors(targets, part_of(progress, position, len(words)))
        groups = propose_groups(targets, np.array([vectors[target] for target in targets]), pos)
        for number, group in enumerate(groups, start=1):
            name = f"{'_'.join(lemma.split())}.{pos}.g{number}"
            names.update({keys[member]: name for member in group.members})
    return names


def _instances(path: Path) -> tuple[dict[str, str], dict[Word, dict[str, Target]]]:
    if recognise(path) != raganato.NAME:
        raise FileError(path.name, _("this is not an XML file of instances, X.data.xml"))
    names: dict[str, str] = {}
    words: dict[Word, dict[str, Target]] = defaultdict(dict)
    for sentence in read_corpus(path):
        for found in sentence.occurrences:
            if found.key in names:
                cause = _("the id “%(id)s” is used twice") % {"id": found.key}
                raise FileError(path.name, cause, sentence.line)
            names[found.key] = ""
            target = Target(sentence.text, found.start, found.end)
            words[Word(found.lemma, found.pos)][found.key] = target
    if not names:
        raise FileError(path.name, _("it has no instance"))
    return names, words
