"""Gold to test a recipe on, from files in FrenchSemEval's format or from a campaign."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from annotation.answers import SPECIAL_ANSWERS
from annotation.importing.dataset import find_key_file
from annotation.models import CampaignLemma, Decision, Item
from annotation.suggestions.dossiers import (
    MOST_OCCURRENCES,
    SPAN,
    Dossier,
    Mention,
    entry_dossier,
    inventory_dossier,
)
from core import limits
from core.errors import FileError
from core.lemmas import LemmaIndex
from corpora.formats import raganato, read_corpus, recognise
from senses.models import Inventory
from senses.searching import lemma_index
from senses.wsd import Target

_MOST_TRAINING_EXAMPLES_A_SENSE = 100

_Word = tuple[str, str]


@dataclass
class Gold:
    """The dossiers hold each item's first answer as a label; `answers` has all that are right."""

    dossiers: dict[_Word, Dossier] = field(default_factory=dict)
    answers: dict[str, tuple[str, ...]] = field(default_factory=dict)
    left_out: int = 0

    def add(self, dossier: Dossier, key: str, target: Target, answers: tuple[str, ...]) -> None:
        if len(dossier.occurrences) < MOST_OCCURRENCES:
            dossier.occurrences.append(Mention(target))
        if answers:
            dossier.labels.append(Mention(target, answers[0], key))
            self.answers[key] = answers
        else:
            self.left_out += 1


def read_gold(path: Path, training: Path | None, inventory: Inventory | None) -> Gold:
    gold = Gold()
    index = lemma_index(inventory) if inventory else LemmaIndex(())
    for word, key, target, answers in _instances(path, index):
        if word not in gold.dossiers:
            gold.dossiers[word] = entry_dossier(inventory, *word) if inventory else Dossier(*word)
        _check_answers(path, gold.dossiers[word], answers, inventory)
        gold.add(gold.dossiers[word], key, target, answers)
    if not gold.answers:
        raise FileError(path.name, _("none of its instances has a sense in the key file"))
    if training:
        _add_training(gold, training, inventory)
    return gold


def campaign_gold(lemmas: QuerySet[CampaignLemma]) -> Gold:
    """The first decided items of the first lemmas: enough to compare encoders in minutes."""
    decided = Item.objects.regular().filter(decision__isnull=False)
    decided = decided.exclude(decision__kind=Decision.Kind.AUTOMATIC)
    with_gold = lemmas.filter(Exists(decided.filter(lemma=OuterRef("pk"))))
    gold = Gold()
    for lemma in with_gold.select_related("campaign")[: limits.EVALUATED_LEMMAS]:
        dossier = gold.dossiers[lemma.lemma, lemma.pos] = inventory_dossier(lemma)
        rows = decided.filter(lemma=lemma).order_by("rank")
        columns = rows.values_list("key", *SPAN, "decision__answers")
        for key, text, start, end, answers in columns[: limits.EVALUATED_ITEMS_A_LEMMA]:
            senses = tuple(answer for answer in answers if answer in dossier.senses)
            gold.add(dossier, key, Target(text, start, end), senses)
    gold.left_out = decided.filter(lemma__in=lemmas).count() - len(gold.answers)
    return gold


def _instances(
    path: Path, index: LemmaIndex
) -> Iterator[tuple[_Word, str, Target, tuple[str, ...]]]:
    if recognise(path) != raganato.NAME:
        raise FileError(path.name, _("a dataset is an XML file, X.data.xml, with its key file"))
    key_path = find_key_file(path)
    keys = {key: (line, answers) for line, key, answers in raganato.read_key_lines(key_path)}
    seen = set()
    for sentence in read_corpus(path):
        for found in sentence.occurrences:
            if found.key in seen:
                cause = _("the id “%(id)s” is used twice") % {"id": found.key}
                raise FileError(path.name, cause, sentence.line)
            seen.add(found.key)
            answers = keys.pop(found.key, (0, ()))[1]
            senses = tuple(answer for answer in answers if answer not in SPECIAL_ANSWERS)
            target = Target(sentence.text, found.start, found.end)
            yield index.filed(found.lemma, found.pos), found.key, target, senses
    for key, (line, _answers) in keys.items():
        cause = _("“%(id)s” is not an instance of %(file)s") % {"id": key, "file": path.name}
        raise FileError(key_path.name, cause, line)


def _check_answers(
    path: Path, dossier: Dossier, answers: tuple[str, ...], inventory: Inventory | None
) -> None:
    if inventory and (unknown := [answer for answer in answers if answer not in dossier.senses]):
        cause = _("“%(answer)s” is not a sense of %(lemma)s in %(inventory)s")
        values = {"answer": unknown[0], "lemma": dossier.name, "inventory": inventory}
        raise FileError(path.name, cause % values)


def _add_training(gold: Gold, path: Path, inventory: Inventory | None) -> None:
    taken: Counter[tuple[_Word, str]] = Counter()
    for word, _key, target, answers in _instances(path, LemmaIndex(gold.dossiers)):
        if answers and (dossier := gold.dossiers.get(word)):
            _check_answers(path, dossier, answers, inventory)
            taken[word, answers[0]] += 1
            if taken[word, answers[0]] <= _MOST_TRAINING_EXAMPLES_A_SENSE:
                dossier.examples.append(Mention(target, answers[0]))
    if not taken:
        raise FileError(path.name, _("it has no example of any lemma that is tested"))
