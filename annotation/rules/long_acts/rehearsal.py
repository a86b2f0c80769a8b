"""Rehearsing an act a few items at a time, so that it takes effect in one short step.

Each slice runs the ordinary transitions in a short transaction, notes the rows that they wrote,
and rolls back. The last transaction writes the noted rows, and runs the transitions for real on
the few items that someone has touched since their slice. Until then nothing is stored, so a
failure, a cancellation or a kill leaves nothing behind.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from time import monotonic
from typing import Any, Generic, TypeVar

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Max

from annotation.models import Campaign, Membership
from annotation.rules.locks import halt_work
from annotation.rules.long_acts.changes import Changes
from annotation.rules.policies import labellers
from annotation.rules.slots import offer_again
from core import limits
from core.bulk import batched
from core.progress import Progress, ignore_progress
from core.transactions import rolled_back, short_transaction

T = TypeVar("T")
# It acts on these items of a halted campaign, and tells what it did, each fact after its item's id.
# What it does to an item must not depend on the others. It may write any other row, as long as
# the caller writes that again in the last transaction, under the same id.
Work = Callable[[Campaign, list[int]], Iterable[tuple[int, T]]]
# What work returns that has nothing to tell.
Untold = Iterable[tuple[int, None]]

_BATCH_ITEMS = 1000
_FIRST_SLICE = 50
_SLICE_SECONDS = 0.4
_ROUNDS = 5
# What annotators do in the course of their work. Any other act may bear on every item.
_EVERYDAY = (
    *("lemma_finished", "passage_finished", "item_objected"),
    *("training_failed", "training_passed"),
)
_FINISHED = Membership.finished_units.through.objects


@contextmanager
def at_once(
    campaign_id: int,
    item_ids: Callable[[], Collection[int]],
    work: Work[T],
    progress: Progress = ignore_progress,
    *,
    prepare: Callable[[Campaign], None] | None = None,
) -> Iterator[tuple[Campaign, Callable[[], list[T]]]]:
    """Open a transaction, and give the halted campaign and what does the work and tells of it.

    Before any rehearsal, `prepare` may store for good what changes nothing that anyone sees.
    """
    with closing(_Rehearsal(campaign_id, item_ids, work, prepare)) as rehearsal:
        rehearsed = _can_let_go() and rehearsal.run(progress)
        with short_transaction(fresh=True) if rehearsed else transaction.atomic():
            campaign = halt_work(campaign_id)
            yield campaign, partial(rehearsal.perform, campaign)


def _can_let_go() -> bool:
    """Not within a caller's transaction, nor behind a pooler, which loses temporary tables."""
    return not (connection.in_atomic_block or settings.PLAIN_QUERIES)


class _Rehearsal(Generic[T]):
    def __init__(
        self,
        campaign_id: int,
        item_ids: Callable[[], Collection[int]],
        work: Work[T],
        prepare: Callable[[Campaign], None] | None,
    ) -> None:
        self._campaign_id, self._item_ids, self._work = campaign_id, item_ids, work
        self._prepare, self._changes = prepare, Changes()
        self._facts: dict[int, list[T]] = {}
        self._ground: Any = None
        self._last_finished = 0
        self._slice = _FIRST_SLICE

    def run(self, progress: Progress) -> bool:
        """Go over the items, then over those touched meanwhile. False if they are too few."""
        if (total := len(self._item_ids())) <= limits.ITEMS_UNREHEARSED:
            return False
        if self._prepare:
            with short_transaction():
                self._prepare(halt_work(self._campaign_id))
        self._changes.open()
        for _round in range(_ROUNDS):
            with short_transaction():
                due = self._due(halt_work(self._campaign_id))
            if len(due) <= limits.ITEMS_UNREHEARSED // 4:
                break
            while due:
                progress(len(self._facts), total)
                some, due = due[: self._slice], due[self._slice :]
                self._try(some)
        return True

    def perform(self, campaign: Campaign) -> list[T]:
        due = self._due(campaign) if self._facts else sorted(self._item_ids())
        facts = [fact for own in self._facts.values() for fact in own]
        if self._facts:
            self._changes.write()
            offer_again(campaign.pk, 0)
        for ids in batched(due, _BATCH_ITEMS):
            facts += (fact for _item, fact in self._work(campaign, ids))
        return facts

    def close(self) -> None:
        self._changes.close()

    def _try(self, item_ids: list[int]) -> None:
        facts = defaultdict(list)
        with short_transaction():
            campaign, started = halt_work(self._campaign_id), monotonic()
            before = self._changes.read(item_ids)
            with rolled_back():
                for item_id, fact in self._work(campaign, item_ids):
                    facts[item_id].append(fact)
                after = self._changes.read(item_ids)
            room = _SLICE_SECONDS / max(monotonic() - started, 1e-3)
        self._slice = max(1, min(_BATCH_ITEMS, 2 * self._slice, int(len(item_ids) * room)))
        self._changes.note(before, after)
        self._facts |= {pk: facts[pk] for pk in item_ids}

    def _due(self, campaign: Campaign) -> list[int]:
        """Forget the items that have changed since their slice, and return all that lack one."""
        wanted, ground = set(self._item_ids()), _ground(campaign)
        finished = _FINISHED.filter(pk__gt=self._last_finished).values("unit")
        touched = self._changes.touched()
        touched |= set(campaign.items.filter(unit__in=finished).values_list("pk", flat=True))
        sound = wanted - touched if ground == self._ground else set()
        self._changes.forget(self._facts.keys() - sound)
        self._facts = {pk: facts for pk, facts in self._facts.items() if pk in sound}
        self._ground = ground
        self._last_finished = _FINISHED.aggregate(last=Max("pk", default=0))["last"]
        return sorted(wanted - self._facts.keys())


def _ground(campaign: Campaign) -> tuple[Any, ...]:
    """What transitions read beside their items' rows and who has finished which unit."""
    last_act = campaign.events.exclude(action__in=_EVERYDAY).aggregate(Max("pk"))
    return last_act, set(labellers().filter(campaign=campaign).values_list("pk", flat=True))
