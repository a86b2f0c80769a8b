import os
import socket
from datetime import timedelta

import django
import pytest
from django.core.exceptions import ObjectDoesNotExist
from django.db import IntegrityError, connection, transaction
from django.db.models import F
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.models import Campaign, Event, Item, Membership
from core.database import OUTAGES
from core.prepared import Prepared, insert, insert_missing, update, update_each


@pytest.fixture(autouse=True, params=["compiled", "plain"])
def way(request, settings, monkeypatch):
    monkeypatch.setattr("core.prepared._CHECKED_DJANGOS", {django.VERSION[:2]})
    settings.PLAIN_QUERIES = request.param == "plain"
    return request.param


def items(ids, rank, *, limit):
    found = Item.objects.filter(pk__in=ids, rank__gte=rank).order_by("-rank")
    return found.values_list("pk", "control", "status", "campaign__draws")[:limit]


prepared_items = Prepared(items)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(st.lists(st.integers(-1, 9)), st.integers(-(2**63) + 1, 9), st.integers(1, 3))
def test_it_finds_what_the_queryset_finds(campaign, offsets, rank, limit):
    first = campaign.items.earliest("pk").pk
    ids = [first + offset for offset in offsets]
    assert prepared_items(ids, rank, limit=limit) == list(items(ids, rank, limit=limit))


def test_the_queryset_is_built_once_and_the_rows_are_read_each_time(campaign, way):
    builds = []

    @Prepared
    def status(name):
        builds.append(name)
        return Campaign.objects.filter(name=name).values_list("status", flat=True)

    assert status(campaign.name) == ["open"]
    update(Campaign, [campaign.pk], status=Campaign.Status.PAUSED)
    assert status(campaign.name) == ["paused"]
    assert status("' OR 1=1 -- %s") == []
    assert len(builds) == {"compiled": 1, "plain": 3}[way]


def test_a_django_that_was_not_checked_is_not_compiled_for(campaign, monkeypatch):
    monkeypatch.setattr("django.VERSION", (99, 0, 0, "final", 0))
    monkeypatch.delattr("core.prepared._reader")
    assert Prepared(lambda pk: Campaign.objects.filter(pk=pk))(campaign.pk) == [campaign]


def test_instances_come_with_their_relations_and_times(campaign, ann, django_assert_num_queries):
    @Prepared
    def seen_before(user_id, time):
        members = Membership.objects.filter(user=user_id, active_at__lt=time)
        return members.select_related("campaign")

    stored = Membership.objects.get(user=ann)
    assert seen_before(ann.pk, stored.active_at) == []
    with django_assert_num_queries(1):
        found = seen_before.get(ann.pk, stored.active_at + timedelta(microseconds=1))
        assert (found, found.active_at) == (stored, stored.active_at)
        assert found.campaign.name == campaign.name
    with pytest.raises(ObjectDoesNotExist):
        seen_before.get(2**70, timezone.now())


def test_an_insert_stores_what_save_would(campaign):
    event = Event(campaign=campaign, action="status_set", details={"é": [1, None]})
    insert(event)
    stored = Event.objects.get(pk=event.pk)
    assert (stored.details, stored.created_at) == (event.details, event.created_at)


def test_a_conflict_is_an_error_unless_it_is_ignored(campaign, ann, stranger):
    again = Membership(campaign=campaign, user=ann)
    with pytest.raises(IntegrityError), transaction.atomic():
        insert(again)
    insert_missing(Membership(campaign=campaign), "user_id", [ann.pk, stranger.pk, ann.pk])
    assert [campaign.members.get(user=user).is_annotator for user in (ann, stranger)] == [
        True,
        False,
    ]


def test_annotations_and_deferred_fields_work_as_on_any_instance(campaign):
    @Prepared
    def with_next_rank(pk):
        found = Item.objects.filter(pk=pk).select_related("decision", "lemma")
        return found.defer("lemma__name").annotate(following=F("rank") + 1)

    stored = campaign.items.first()
    found = with_next_rank.get(stored.pk)
    assert (found.following, found.decision) == (stored.rank + 1, None)
    assert found.lemma.name == stored.lemma.name
    found.control = not stored.control
    found.save()
    assert Item.objects.get(pk=stored.pk).control == found.control


def test_an_update_by_values_changes_only_the_rows_that_match_them_all(campaign, ann):
    update_each(Membership, ("campaign_id", "user_id"), ("next_rank",), [(campaign.pk, ann.pk, 7)])
    assert [member.user for member in Membership.objects.filter(next_rank=7)] == [ann]


def test_statements_outlive_a_rollback_and_their_number_is_bounded(campaign, way):
    ids = list(campaign.items.values_list("pk", flat=True))
    with transaction.atomic():
        update(Item, ids, rank=9)
        assert len(prepared_items(ids, 9, limit=2)) == 2
        transaction.set_rollback(True)
    for limit in range(2, 150):
        assert prepared_items(ids, 1, limit=limit) == list(items(ids, 1, limit=limit))
    if connection.vendor == "postgresql" and way == "compiled":
        with connection.cursor() as cursor:
            cursor.execute("SELECT count(*) FROM pg_prepared_statements")
            assert 0 < cursor.fetchone()[0] <= connection.connection.prepared_max + 1


@pytest.mark.django_db(transaction=True)
def test_a_transaction_that_begins_with_a_prepared_write_is_rolled_back(campaign):
    with transaction.atomic():
        update(Campaign, [campaign.pk], overlap=5)
        transaction.set_rollback(True)
    assert Campaign.objects.get().overlap == campaign.overlap


@pytest.mark.skipif(connection.vendor != "postgresql", reason="needs PostgreSQL")
@pytest.mark.django_db(transaction=True)
def test_a_lost_connection_is_an_outage(campaign):
    update(Campaign, [campaign.pk], overlap=3)
    with socket.socket(fileno=os.dup(connection.connection.fileno())) as line:
        line.shutdown(socket.SHUT_RDWR)
    with pytest.raises(OUTAGES):
        update(Campaign, [campaign.pk], overlap=4)
    connection.close()
    assert Campaign.objects.get().overlap == 3
