"""Storing imported labels in bulk, each in a slot of its own."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.accounts.users import create_account, find_accounts, name_key
from annotation.models import Campaign, Label
from annotation.rules.imported import seat_imported
from core.bulk import batched, insert_rows
from core.errors import PolysemeError

_BATCH_ITEMS = 1000


class ImportedLabel(NamedTuple):
    item_id: int
    annotator: str
    answer: str
    sense_id: int | None


def user_names(annotators: Iterable[str]) -> dict[str, str]:
    """Return the account name for each name in a file: `Marie_Dupont` for `Marie Dupont`."""
    names: dict[str, str] = {}
    by_key: dict[str, str] = {}
    for name in sorted(set(annotators)):
        names[name] = re.sub(r"[^\w.@+-]+", "_", User.normalize_username(name))
        if (first := by_key.setdefault(name_key(names[name]), name)) != name:
            message = _("“%(one)s” and “%(other)s” would be the same account. Rename one.")
            raise PolysemeError(message % {"one": first, "other": name})
    return names


def store_labels(campaign: Campaign, labels: Sequence[ImportedLabel], notes: Counter[str]) -> int:
    """Store the labels that say something new, settle their items, and return their number."""
    names = user_names(label.annotator for label in labels)
    found = find_accounts(names.values())
    accounts = {name: (found.get(own) or create_account(own)).pk for name, own in names.items()}
    by_item: dict[int, dict[int, ImportedLabel]] = defaultdict(dict)
    for label in labels:
        by_item[label.item_id][accounts[label.annotator]] = label
    return sum(
        _store_batch(campaign, {pk: by_item[pk] for pk in item_ids}, notes)
        for item_ids in batched(sorted(by_item), _BATCH_ITEMS)
    )


@transaction.atomic(savepoint=False)
def _store_batch(
    campaign: Campaign, labels: Mapping[int, dict[int, ImportedLabel]], notes: Counter[str]
) -> int:
    _drop_known(labels, notes)
    rows = [
        (item_id, author, label.answer, label.sense_id, Label.Origin.IMPORTED.value)
        for item_id, given in labels.items()
        for author, label in given.items()
    ]
    insert_rows(Label, ("item_id", "annotator_id", "answer", "sense_id", "origin"), rows)
    ids: dict[int, dict[int, int]] = defaultdict(dict)
    stored = Label.objects.filter(item__in=labels).order_by("pk")
    for item_id, author, pk in stored.values_list("item_id", "annotator_id", "pk"):
        if author in labels[item_id]:
            ids[item_id][author] = pk
    seat_imported(campaign, ids)
    return len(rows)


def _drop_known(labels: Mapping[int, dict[int, ImportedLabel]], notes: Counter[str]) -> None:
    """An import may correct an earlier import, but never what the person said here."""
    stored = Label.objects.filter(item__in=labels).order_by("pk")
    rows = stored.values_list("item_id", "annotator_id", "answer", "origin")
    newest = {(item, annotator): (answer, origin) for item, annotator, answer, origin in rows}
    repeated = _("Labels that were already there")
    overruled = _("Labels left out because the same person has answered here")
    for (item_id, annotator_id), (answer, origin) in newest.items():
        label = labels[item_id].get(annotator_id)
        if label and (label.answer == answer or origin != Label.Origin.IMPORTED):
            notes[repeated if label.answer == answer else overruled] += 1
            del labels[item_id][annotator_id]
