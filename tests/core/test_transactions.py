from concurrent.futures import wait

import pytest
from django.contrib.auth.models import Group
from django.db import OperationalError, connection, transaction

from core import transactions
from core.transactions import rolled_back, short_transaction
from tests.builders import elsewhere

on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL locks rows")


def test_an_id_that_was_drawn_and_undone_is_not_given_again(db):
    with transaction.atomic(), rolled_back():
        undone = Group.objects.create(name="undone")
    assert not Group.objects.exists()
    assert Group.objects.create(name="next").pk > undone.pk


@on_sqlite
def test_a_long_turn_ends_with_a_pause_that_lasts_while_others_write(transactional_db, monkeypatch):
    waiting, pauses = ["one", "other"], []

    def sleep(_seconds):
        pauses.append(len(waiting))
        if waiting:
            elsewhere(lambda: Group.objects.create(name=waiting.pop())).result()

    monkeypatch.setattr(transactions, "sleep", sleep)
    monkeypatch.setattr(transactions._Turn, "seconds", 1)
    monkeypatch.setattr(transactions, "monotonic", lambda: 0)
    for _ in range(3):
        with short_transaction():
            assert Group.objects.count() == 2
    assert pauses == [2, 1, 0]


@on_sqlite
def test_a_writer_waits_for_the_lock_until_its_time_is_up(transactional_db, monkeypatch):
    with transaction.atomic():
        patient = elsewhere(lambda: Group.objects.create(name="patient"))
        assert wait([patient], timeout=0.2).not_done
        monkeypatch.setitem(connection.settings_dict["OPTIONS"], "timeout", 0.05)
        with pytest.raises(OperationalError, match="locked"):
            elsewhere(lambda: Group.objects.create(name="hasty")).result()
    assert list(Group.objects.filter(pk=patient.result().pk)) == list(Group.objects.all())
