"""Storing imported labels in bulk, each in a slot of its own."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db import IntegrityError
from django.db.models import BigIntegerField
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from annotation.accounts.users import create_account, find_accounts
from annotation.importing.authors import Authors
from annotation.models import Campaign, Item, Label
from annotation.rules.automatic import make_ordinary, only_senses, without_slots
from annotation.rules.imported import check_room, seat_imported
from core.bulk import batched, insert_rows
from core.errors import ConflictError, PolysemeError
from core.transactions import short_transaction

_BATCH_ITEMS = 1000


class ImportedLabel(NamedTuple):
    item_id: int
    annotator: str
    answer: str
    sense_id: int | None


# By item's id, then by author's.
_Labels = Mapping[int, dict[int, ImportedLabel]]
# A note and how many labels it counts, or one of the two names below and a label's id.
_Fact = tuple[str, int]
_NEW, _REPEATED = "new", "repeated"


@dataclass
class Stored:
    """Whose labels they were, and the ids of the new ones and of those that were there."""

    accounts: dict[str, str]
    new: set[int] = field(default_factory=set)
    repeated: set[int] = field(default_factory=set)

    def report(self) -> dict[str, Any]:
        annotators = list(dict.fromkeys(self.accounts.values()))
        return {"labels": len(self.new), "annotators": annotators, "accounts": self.accounts}


class Storing:
    """Checked labels, of which those that say something new are stored a batch at a time."""

    def __init__(self, labels: Sequence[ImportedLabel], authors: Authors) -> None:
        self._accounts = accounts = authors.user_names(label.annotator for label in labels)
        self._by_item: dict[int, dict[str, ImportedLabel]] = defaultdict(dict)
        for label in labels:
            first = self._by_item[label.item_id].setdefault(accounts[label.annotator], label)
            if first.answer != label.answer:
                raise _two_answers(first, label)
        if busiest := max(self._by_item, key=lambda pk: len(self._by_item[pk]), default=None):
            check_room(busiest, len(self._by_item[busiest]))
        self._users = find_accounts(accounts.values())
        self._new_names = set(accounts.values()) - self._users.keys()

    def item_ids(self) -> list[int]:
        return sorted(self._by_item)

    def open_accounts(self) -> None:
        """One that a rehearsal made and undid is made again, under the id that its labels name."""
        made = [self._users[name].pk for name in self._new_names if name in self._users]
        there = set(User.objects.filter(pk__in=made).values_list("pk", flat=True))
        try:
            for name in sorted(self._new_names):
                if name not in self._users:
                    self._users[name] = create_account(name)
                elif self._users[name].pk not in there:
                    self._users[name].save(force_insert=True)
        except IntegrityError as error:
            message = _("Someone has just made the account “%s”. Import the table again.")
            raise ConflictError(message % name) from error

    def store(self, campaign: Campaign, item_ids: list[int]) -> list[tuple[int, _Fact]]:
        """Store and settle these items' labels."""
        self.open_accounts()
        labels = {
            pk: {self._users[name].pk: label for name, label in self._by_item[pk].items()}
            for pk in item_ids
        }
        facts = list(_drop_known(labels))
        if campaign.by_text:
            facts += _weigh_objections(campaign, labels)
        return facts + _store_batch(campaign, labels)

    def sum_up(self, facts: Iterable[_Fact], notes: Counter[str]) -> Stored:
        stored = Stored(self._accounts)
        ids = {_NEW: stored.new, _REPEATED: stored.repeated}
        for name, number in facts:
            if name in ids:
                ids[name].add(number)
            else:
                notes[name] += number
        return stored


def store_labels(
    campaign: Campaign, labels: Sequence[ImportedLabel], notes: Counter[str], authors: Authors
) -> Stored:
    """Into a campaign that is still hidden."""
    storing, facts = Storing(labels, authors), []
    for item_ids in batched(storing.item_ids(), _BATCH_ITEMS):
        with short_transaction():
            facts += [fact for _item, fact in storing.store(campaign, item_ids)]
    return storing.sum_up(facts, notes)


def _two_answers(one: ImportedLabel, other: ImportedLabel) -> PolysemeError:
    message = _("“%(one)s” and “%(other)s” cannot share an account: they disagree on %(id)s.")
    key = Item.objects.get(pk=one.item_id).key
    return PolysemeError(message % {"one": one.annotator, "other": other.annotator, "id": key})


def _store_batch(campaign: Campaign, labels: _Labels) -> list[tuple[int, _Fact]]:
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
    return [(item_id, (_NEW, pk)) for item_id, given in ids.items() for pk in given.values()]


def _weigh_objections(campaign: Campaign, labels: _Labels) -> Iterator[tuple[int, _Fact]]:
    """On a word with one sense, another answer is an objection. The same one says nothing."""
    bare = campaign.items.filter(without_slots(), pk__in=labels)
    keys = only_senses(campaign, campaign.lemmas.filter(pk__in=bare.values("lemma")))
    for pk, lemma_id in bare.values_list("pk", "lemma"):
        if {label.answer for label in labels[pk].values()} == {keys.get(lemma_id)}:
            yield pk, (_("Labels left out because their word has only that sense"), len(labels[pk]))
            labels[pk].clear()
    make_ordinary(campaign, [pk for pk in labels if labels[pk]])


def _drop_known(labels: _Labels) -> Iterator[tuple[int, _Fact]]:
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
            yield item_id, (_REPEATED, pk)
        if label and (label.answer == answer or origin != Label.Origin.IMPORTED):
            yield item_id, (repeated if label.answer == answer else overruled, 1)
            del labels[item_id][annotator_id]
