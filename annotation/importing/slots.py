"""Storing imported labels in bulk, each in a slot of its own."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.utils.translation import gettext as _

from annotation.accounts.users import create_account, find_accounts, name_key
from annotation.models import Assignment, Campaign, Claim, Item, Label
from annotation.rules.items import settle_items
from core.bulk import batched, insert_rows
from core.errors import PolysemeError

_BATCH_ITEMS = 1000


class ImportedLabel(NamedTuple):
    item_id: int
    annotator: str
    answer: str
    sense_id: int | None


@dataclass
class _Slot:
    pk: int
    position: int
    annotator_id: int | None
    label_id: int | None
    unblinded: bool


@dataclass
class _Plan:
    """What one batch writes. `reused` is (item, slot, annotator); `added` has a position."""

    labels: list[tuple[int, int, str, int | None]] = field(default_factory=list)
    reused: list[tuple[int, int, int]] = field(default_factory=list)
    added: list[tuple[Item, int, int]] = field(default_factory=list)
    removed: list[int] = field(default_factory=list)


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
    items = list(Item.objects.select_for_update(no_key=True).filter(pk__in=labels).order_by("pk"))
    _drop_known(labels, notes)
    items = [item for item in items if labels[item.pk]]
    item_ids = [item.pk for item in items]
    slots: dict[int, list[_Slot]] = defaultdict(list)
    rows = (
        Assignment.objects.select_for_update(no_key=True).filter(item__in=item_ids).order_by("pk")
    )
    for row in rows.values_list(
        "item_id", "pk", "position", "annotator_id", "label_id", "unblinded"
    ):
        slots[row[0]].append(_Slot(*row[1:]))
    plan = _Plan()
    for item in items:
        item.campaign = campaign
        _plan_item(plan, item, labels[item.pk], slots[item.pk])
    _write(campaign, item_ids, plan)
    settle_items(items)
    return len(plan.labels)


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


def _plan_item(
    plan: _Plan, item: Item, labels: dict[int, ImportedLabel], slots: list[_Slot]
) -> None:
    own = {slot.annotator_id: slot for slot in slots}
    # A slot that someone merely holds goes last. Their claim stays, so a late answer is kept.
    spare = sorted(
        (s for s in slots if not (s.label_id or s.unblinded or s.annotator_id in labels)),
        key=lambda slot: slot.annotator_id is not None,
    )
    position = max((slot.position for slot in slots), default=-1)
    for annotator_id, label in labels.items():
        plan.labels.append((item.pk, annotator_id, label.answer, label.sense_id))
        if annotator_id in own or spare:
            slot = own.get(annotator_id) or spare.pop(0)
            plan.reused.append((item.pk, slot.pk, annotator_id))
        else:
            plan.added.append((item, position := position + 1, annotator_id))
    if len({*labels, *(slot.annotator_id for slot in slots if slot.label_id)}) >= 2:
        plan.removed += [slot.pk for slot in spare if slot.annotator_id is None]


def _write(campaign: Campaign, item_ids: Sequence[int], plan: _Plan) -> None:
    insert_rows(
        Label,
        ("item_id", "annotator_id", "answer", "sense_id", "origin"),
        ((*label, Label.Origin.IMPORTED.value) for label in plan.labels),
    )
    stored = Label.objects.filter(item__in=item_ids).order_by("pk")
    ids = {(i, a): pk for i, a, pk in stored.values_list("item_id", "annotator_id", "pk")}
    insert_rows(
        Assignment,
        (
            *("campaign_id", "item_id", "rank", "position"),
            *("annotator_id", "label_id", "blind_label_id"),
        ),
        (
            (campaign.pk, item.pk, item.rank, position, annotator, *[ids[item.pk, annotator]] * 2)
            for item, position, annotator in plan.added
        ),
    )
    _fill(
        [
            (annotator, ids[item_id, annotator], ids[item_id, annotator], slot_id)
            for item_id, slot_id, annotator in plan.reused
        ]
    )
    Assignment.objects.filter(pk__in=plan.removed).delete()
    _add_claims(item_ids)


def _fill(rows: list[tuple[int, int, int, int]]) -> None:
    # `bulk_update` builds a CASE over the whole batch, which is many times slower.
    with connection.cursor() as cursor:
        cursor.executemany(
            "UPDATE annotation_assignment SET annotator_id = %s, label_id = %s, "
            "blind_label_id = CASE WHEN unblinded THEN blind_label_id ELSE %s END WHERE id = %s",
            rows,
        )


def _add_claims(item_ids: Sequence[int]) -> None:
    """A claim lets the author revise the label, should they join the campaign."""
    claims = Claim.objects.filter(assignment__item__in=item_ids)
    known = set(claims.values_list("assignment_id", "annotator_id"))
    labelled = Assignment.objects.filter(item__in=item_ids, label__isnull=False)
    held = labelled.values_list("pk", "annotator_id")
    insert_rows(Claim, ("assignment_id", "annotator_id"), [row for row in held if row not in known])
