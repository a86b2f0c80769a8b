"""Making a corpus, a campaign and perhaps an inventory out of annotated sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.answers import SPECIAL_ANSWERS
from annotation.campaigns.items import add_items
from annotation.campaigns.lifecycle import check_rules
from annotation.campaigns.members import add_member
from annotation.campaigns.sampling import LemmaDraw, Pick
from annotation.importing.authors import BY_NAME, Authors
from annotation.importing.senses import Meaning, SenseIndex, write_senses
from annotation.importing.slots import ImportedLabel, store_labels
from annotation.models import Campaign, Decision, Role
from annotation.rules.event_log import log_event
from annotation.rules.items import put_in_force
from annotation.rules.slots import remove_needless_slots
from core.bulk import batched
from core.errors import FileError
from core.faults import each_checked
from core.lemmas import Word
from core.progress import Progress
from core.staging import staging
from core.transactions import short_transaction
from corpora.formats import SentenceRecord
from corpora.importing import write_sentences
from corpora.models import Corpus
from senses.models import Inventory


@dataclass(slots=True)
class Annotations:
    """What was said of one occurrence, and where."""

    file: str
    line: int | None
    decision: tuple[str, ...] = ()
    labels: dict[str, str] = field(default_factory=dict)
    headword: str = ""


@dataclass(slots=True)
class _Target:
    pick: Pick
    word: Word
    said: Annotations


def check_names(name: str, inventory: Inventory | None) -> str:
    """Return the name as it will be stored, if it is free for all that the import will make."""
    if inventory is None:
        Inventory.check_new_name(name)
    Corpus.check_new_name(name)
    return Campaign.check_new_name(name)


@contextmanager
def staging_together(name: str) -> Iterator[ExitStack]:
    """A stack for staging a campaign and its sources, which are all revealed in one commit."""
    # Until that commit, which comes after each `staging` has ended.
    with Campaign.reserved(name), Corpus.reserved(name), Inventory.reserved(name):
        # A killed import may have left a campaign, which keeps its corpus from being cleared away.
        Campaign.clear_leftovers(name)
        with ExitStack() as staged:
            yield staged
            with transaction.atomic():
                staged.close()


def assemble(
    campaign: Campaign,
    sentences: Iterable[SentenceRecord],
    annotations: Mapping[str, Annotations],
    *,
    inventory: Inventory | None,
    manager: User | None,
    notes: Counter[str],
    progress: Progress,
    authors: Authors = BY_NAME,
) -> dict[str, Any]:
    """Save everything under the campaign's name, or nothing, and return the report."""
    check_rules(campaign)
    campaign.name = check_names(campaign.name, inventory)
    with staging_together(campaign.name) as staged:
        corpus = staged.enter_context(staging(Corpus(name=campaign.name)))
        write_sentences(corpus, sentences)
        targets = _targets(corpus, annotations, notes)
        if inventory is None:
            inventory = Inventory(name=campaign.name, language=corpus.language)
            write_senses(staged.enter_context(staging(inventory)), _answers_by_word(targets), notes)
        campaign.inventory = inventory
        staged.enter_context(staging(campaign)).corpora.add(corpus)
        report = _fill(campaign, targets, notes, progress, authors)
        log_event(campaign, manager, "campaign_imported", items=report["items"])
        if manager:
            add_member(campaign, manager, Role.MANAGER, actor=manager)
    return {**report, "sentences": corpus.sentences.count(), "notes": dict(notes)}


def _targets(
    corpus: Corpus, annotations: Mapping[str, Annotations], notes: Counter[str]
) -> list[_Target]:
    rows = corpus.occurrences.order_by("pk").values_list("pk", "key", "lemma", "pos")
    targets = {
        key: _Target(Pick(pk, corpus.pk, key, 0), Word(lemma, pos), annotations[key])
        for pk, key, lemma, pos in rows
        if key in annotations
    }
    for key, said in annotations.items():
        if key not in targets:
            cause = _("no <instance> in the XML has the id “%(id)s”") % {"id": key}
            raise FileError(said.file, cause, said.line)
        if len(said.decision) > 1 and set(said.decision) & set(SPECIAL_ANSWERS):
            cause = _("OTHER_POS and MISSING_SENSE cannot stand beside another answer")
            raise FileError(said.file, cause, said.line)
    if unanswered := rows.count() - len(targets):
        notes[_("Instances kept in the corpus alone, because they have no key line")] += unanswered
    return list(targets.values())


def _answers_by_word(targets: Iterable[_Target]) -> dict[Word, set[str]]:
    answers: dict[Word, set[str]] = defaultdict(set)
    for target in targets:
        answers[target.word].update(target.said.decision, target.said.labels.values())
    return answers


def _fill(
    campaign: Campaign,
    targets: list[_Target],
    notes: Counter[str],
    progress: Progress,
    authors: Authors,
) -> dict[str, Any]:
    senses = SenseIndex(campaign.inventory, (target.word.lemma for target in targets))
    picks = _picks_by_word(targets, senses, notes)
    answered = list(each_checked(lambda t: (t, *meanings(senses, t.word, t.said)), targets))
    add_items(campaign, [LemmaDraw(*word, picks[word]) for word in sorted(picks)], 0, progress)
    item_ids = dict(campaign.items.values_list("key", "pk"))
    labels = [
        ImportedLabel(item_ids[target.pick.key], annotator, *meaning)
        for target, said, _decision in answered
        for annotator, meaning in said.items()
    ]
    decisions = {item_ids[target.pick.key]: gold for target, _said, gold in answered if gold}
    stored = store_labels(campaign, labels, notes, authors)
    _store_decisions(campaign, decisions)
    return {
        "name": campaign.name,
        "inventory": campaign.inventory.name,
        "items": len(item_ids),
        "lemmas": len(picks),
        "decisions": len(decisions),
        **stored.report(),
    }


def meanings(
    senses: SenseIndex, word: Word, said: Annotations
) -> tuple[dict[str, Meaning], list[str]]:
    """Return each annotator's label and the decision's answers, as the inventory has them."""
    meaning = partial(senses.meaning, word, file=said.file, line=said.line, headword=said.headword)
    labels = {annotator: meaning(answer) for annotator, answer in said.labels.items()}
    return labels, [meaning(answer).answer for answer in said.decision]


def _picks_by_word(
    targets: Iterable[_Target], senses: SenseIndex, notes: Counter[str]
) -> dict[Word, list[Pick]]:
    picks: dict[Word, list[Pick]] = defaultdict(list)
    for target in targets:
        target.said.headword, target.word = target.word.lemma, senses.word(target.word)
        if target.word in senses or target.said.decision or target.said.labels:
            picks[target.word].append(target.pick)
        else:
            notes[_("Unlabelled spans kept in the corpus alone: their lemma has no sense")] += 1
    return picks


def _store_decisions(campaign: Campaign, answers: Mapping[int, list[str]]) -> None:
    kind, inventory = Decision.Kind.IMPORTED, campaign.inventory
    for batch in batched(answers):
        with short_transaction():
            put_in_force(
                [
                    Decision(item_id=pk, kind=kind, answers=answers[pk], inventory=inventory)
                    for pk in batch
                ]
            )
    remove_needless_slots(campaign.pk)
