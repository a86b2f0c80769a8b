"""Storing imported labels in bulk, each in a slot of its own."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import BigIntegerField
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from annotation.accounts.users import create_account, find_accounts
from annotation.importing.authors import Authors
from annotation.models import Campaign, Item, Label
from annotation.rules.automatic import make_ordinary, only_senses, without_slots
from annotation.rules.imported import check_room, seat_imported
from core.bulk import batched, insert_rows
from core.errors import PolysemeError

_BATCH_ITEMS = 1000


class ImportedLabel(NamedTuple):
    item_id: int
    annotator: str
    answer: str
    sense_id: int | None


# By item's id, then by author's.
_Labels = Mapping[int, dict[int, ImportedLabel]]


@dataclass
class Stored:
    """Whose labels they were, and the ids of the new ones and of those that were there."""

    accounts: dict[str, str]
    new: set[int] = field(default_factory=set)
    repeated: set[int] = field(default_factory=set)

    def report(self) -> dict[str, Any]:
        annotators = list(dict.fromkeys(self.accounts.values()))
        return {"labels": len(self.new), "annotators": annotators, "accounts": self.accounts}


def store_labels(
    campaign: Campaign, labels: Sequence[ImportedLabel], notes: Counter[str], authors: Authors
) -> Stored:
    """Store the labels that say something new, and settle their items."""
    stored = Stored(authors.user_names(label.annotator for label in labels))
    # Before an account is made for each of them.
    voters = {(label.item_id, stored.accounts[label.annotator]) for label in labels}
    for item_id, count in Counter(item_id for item_id, _name in voters).most_common(1):
        check_room(item_id, count)
    usernames = dict.fromkeys(stored.accounts.values())
    found = find_accounts(usernames)
    ids = {name: (found.get(name) or create_account(name)).pk for name in usernames}
    by_item: dict[int, dict[int, ImportedLabel]] = defaultdict(dict)
    for label in labels:
        first = by_item[label.item_id].setdefault(ids[stored.accounts[label.annotator]], label)
        if first.answer != label.answer:
            raise _two_answers(first, label)
    for item_ids in batched(sorted(by_item), _BATCH_ITEMS):
        _store_batch(campaign, {pk: by_item[pk] for pk in item_ids}, notes, stored)
    return stored


def _two_answers(one: ImportedLabel, other: ImportedLabel) -> PolysemeError:
    message = _("“%(one)s” and “%(other)s” cannot share an account: they disagree on %(id)s.")
    key = Item.objects.get(pk=one.item_id).key
    return PolysemeError(message % {"one": one.annotator, "other": other.annotator, "id": key})


@transaction.atomic(savepoint=False)
def _store_batch(campaign: Campaign, labels: _Labels, notes: Counter[str], stored: Stored) -> None:
    _drop_known(labels, notes, stored.repeated)
    if campaign.by_text:
        _weigh_objections(campaign, labels, notes)
    rows = [
        (item_id, author, label.answer, label.sense_id, Label.Origin.IMPORTED.value)
        for item_id, given in labels.items()
        for author, label in given.items()
    ]
    insert_rows(Label, ("item_id", "annotator_id", "answer", "sense_id", "origin"), rows)
    ids: dict[int, dict[int, int]] = defaultdict(dict)
    history = Label.objects.filter(item__in=labels).order_by("pk")
    for item_id, author, pk in history.values_list("item_id", "annotator_id", "pk"):
        if author in labels[item_id]:
            ids[item_id][author] = pk
    seat_imported(campaign, ids)
    stored.new.update(pk for given in ids.values() for pk in given.values())


def _weigh_objections(campaign: Campaign, labels: _Labels, notes: Counter[str]) -> None:
    """On a word with one sense, another answer is an objection. The same one says nothing."""
    bare = campaign.items.filter(without_slots(), pk__in=labels)
    keys = only_senses(campaign, campaign.lemmas.filter(pk__in=bare.values("lemma")))
    for pk, lemma_id in bare.values_list("pk", "lemma"):
        if {label.answer for label in labels[pk].values()} == {keys.get(lemma_id)}:
            notes[_("Labels left out because their word has only that sense")] += len(labels[pk])
            labels[pk].clear()
    make_ordinary(campaign, [pk for pk in labels if labels[pk]])


def _drop_known(labels: _Labels, notes: Counter[str], repeats: set[int]) -> None:
    """An import may correct an earlier import, but never what the person said here."""
    given = (
        Coalesce("carried_from", "pk", output_field=BigIntegerField()),
        Coalesce("carried_from__origin", "origin"),
    )
    history = Label.objects.filter(item__in=labels).order_by("pk")
    newest = {
        row[:2]: row[2:] for row in history.values_list("item", "annotator", "answer", *given)
    }
    repeated = _("Labels that were already there")
    overruled = _("Labels left out because the same person has answered here")
    for (item_id, annotator_id), (answer, pk, origin) in newest.items():
        label = labels[item_id].get(annotator_id)
        if label and label.answer == answer:
            repeats.add(pk)
        if label and (label.answer == answer or origin != Label.Origin.IMPORTED):
            notes[repeated if label.answer == answer else overruled] += 1
            del labels[item_id][annotator_id]
