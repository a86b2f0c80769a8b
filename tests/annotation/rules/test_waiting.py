"""A write that waits for a lock must then see what the lock's holder did."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection, transaction

from annotation.campaigns.members import add_member, finish_lemma, set_roles
from annotation.models import Item, Label, Role
from core.errors import ConflictError
from tests.annotation.revisions.acts import Manager, awaited, newer_dump
from tests.builders import label, member
from tests.services import wait_for

pytestmark = [
    pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has no row locks"),
    pytest.mark.django_db(transaction=True),
]


def label_during(act, *arguments, **details):
    return during(act, lambda: label(*arguments, **details))


def during(act, second):
    """Commit the act once the second one waits for it. Return the results of both."""

    def send():
        with closing(connection):
            return second()

    def is_waiting():
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
            )
            return cursor.fetchone()

    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        result, receipt = act(), pool.submit(send)
        wait_for(is_waiting, seconds=30)
    return result, receipt.result()


def test_it_follows_a_merge(campaign, ann, boss):
    slot = awaited(campaign, ann)[0]
    merge, receipt = label_during(lambda: Manager(campaign, boss).merge(2, 3), ann, slot, 3)
    assert [receipt.label.answer] == [*merge.predecessors]


def test_it_follows_a_move_that_gives_its_key_to_another_sense(campaign, ann, boss):
    slot, newer = awaited(campaign, ann)[0], newer_dump()
    _move, receipt = label_during(lambda: Manager(campaign, boss).move(newer), ann, slot, 1)
    assert (receipt.label.sense.inventory, receipt.label.sense.gloss) == (newer, "Sens 1 de juger.")


def test_it_is_refused_once_its_lemma_is_finished(campaign, ann):
    slot = awaited(campaign, ann)[0]
    with pytest.raises(ConflictError, match="finished this lemma"):
        label_during(lambda: finish_lemma(member(campaign, ann), slot.item.lemma), ann, slot, 1)
    assert not Label.objects.exists()


def test_it_is_stored_once_beside_its_repeat(campaign, ann):
    slot = awaited(campaign, ann)[0]
    first, second = label_during(lambda: label(ann, slot, 1), ann, slot, 1)
    assert first.label == second.label == Label.objects.get()


def test_it_settles_the_item_with_a_colleague_s(campaign, ann, bea):
    own, other = awaited(campaign, ann)[0], awaited(campaign, bea)[0]
    label_during(lambda: label(bea, other, 1), ann, own, 1)
    assert Item.objects.get(pk=own.item_id).status == Item.Status.DECIDED


def test_two_managers_cannot_demote_each_other(campaign, judge, boss):
    one, other = member(campaign, boss), add_member(campaign, judge, Role.MANAGER, actor=None)
    with pytest.raises(ConflictError, match="at least one manager"):
        during(lambda: set_roles(one, (), actor=judge), lambda: set_roles(other, (), actor=boss))
    assert campaign.members.get(is_manager=True) == other
