from datetime import timedelta

import pytest
from django.core.exceptions import ObjectDoesNotExist
from django.db import IntegrityError, transaction
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.models import Campaign, Event, Item, Membership
from core.prepared import Prepared, insert, update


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


def test_the_queryset_is_built_once_and_the_rows_are_read_each_time(campaign):
    builds = []

    @Prepared
    def status(name):
        builds.append(name)
        return Campaign.objects.filter(name=name).values_list("status", flat=True)

    assert status(campaign.name) == ["open"]
    update(Campaign, [campaign.pk], status=Campaign.Status.PAUSED)
    assert status(campaign.name) == ["paused"]
    assert status("' OR 1=1 -- %s") == []
    assert len(builds) == 1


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


def test_a_conflict_is_an_error_unless_it_is_ignored(campaign, ann):
    again = Membership(campaign=campaign, user=ann)
    with pytest.raises(IntegrityError), transaction.atomic():
        insert(again)
    insert(again, ignore_conflict=True)
    assert again.pk is None
