from collections import Counter
from datetime import timedelta
from itertools import combinations

import pytest
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.utils import timezone

from annotation.campaigns.lifecycle import set_status
from annotation.campaigns.members import add_member
from annotation.labelling.progress import own_progress
from annotation.models import Campaign, Item, Label, Role
from tests.builders import claim, client_for, label, label_all, make_campaign, member


def annotators(campaign, count):
    users = [User.objects.create_user(f"annotator{n}") for n in range(count)]
    for user in users:
        add_member(campaign, user, Role.ANNOTATOR, actor=None)
    return users


def goes_idle(campaign, user):
    campaign.members.filter(user=user).update(active_at=timezone.now() - timedelta(hours=1))


def test_a_claim_tops_up_what_the_annotator_holds(campaign, ann):
    first = claim(campaign, ann, 3)
    label(ann, first[0], 1)
    second = claim(campaign, ann, 3)
    assert second[:2] == first[1:]
    assert len(second) == 3
    assert claim(campaign, ann, 3) == second


def test_work_comes_one_lemma_at_a_time(campaign, ann):
    assert [slot.item.lemma.name for slot in label_all(campaign, ann)] == ["aboutir"] * 5 + [
        "juger"
    ] * 5


def test_second_annotator_is_offered_everything_after_the_first_has_finished(campaign, ann, bea):
    assert {s.item for s in label_all(campaign, ann)} == {s.item for s in label_all(campaign, bea)}
    assert campaign.items.filter(status=Item.Status.DECIDED).count() == 10


def test_last_item_is_reserved_then_comes_back(staffed, ann, bea):
    campaign = staffed(make_campaign(overlap=1))
    [held] = claim(campaign, ann)
    assert len(label_all(campaign, bea)) == 9
    progress = client_for(bea).send("GET", "campaigns/verbs/progress/").json()
    assert progress == {"state": "reserved", "labelled": 9, "remaining": 0, "reserved": 1}
    goes_idle(campaign, ann)
    assert label_all(campaign, bea) == [held]
    assert own_progress(member(campaign, bea)).state == "done"


def test_a_leavers_slots_return_and_a_late_answer_is_no_third_vote(campaign, ann, bea):
    [third] = annotators(campaign, 1)
    taken = claim(campaign, ann, 10)
    for slot in taken[:3]:
        label(ann, slot, 1)
    label_all(campaign, bea)
    goes_idle(campaign, ann)
    assert len(label_all(campaign, third)) == 7

    assert not label(ann, taken[9], 2).counted
    item = Item.objects.get(pk=taken[9].item_id)
    assert Label.objects.filter(item=item).count() == 3
    assert (item.status, item.assignments.count()) == (Item.Status.DECIDED, 2)


def test_a_late_answer_takes_a_slot_that_is_still_free(campaign, ann, bea):
    [slot] = claim(campaign, ann)
    goes_idle(campaign, ann)
    assert claim(campaign, bea)[0].item == slot.item
    assert label(ann, slot, 1).counted
    assert {s.annotator for s in slot.item.assignments.all()} == {ann, bea}


@pytest.mark.parametrize(("people", "batch"), [(4, 1), (4, 10), (6, 5)])
def test_every_pair_shares_items_even_when_people_keep_in_step(db, people, batch):
    campaign = make_campaign(senses={"juger": 2, "voir": 2}, per_lemma=60)
    users = annotators(campaign, people)
    while any(held := [claim(campaign, user, batch) for user in users]):
        for user, slots in zip(users, held, strict=True):
            for slot in slots:
                label(user, slot, 1)
    pairs = Counter(
        frozenset(slot.annotator_id for slot in item.assignments.all())
        for item in campaign.items.prefetch_related("assignments")
    )
    assert set(pairs) == {frozenset((a.pk, b.pk)) for a, b in combinations(users, 2)}
    assert min(pairs.values()) >= 3


def test_overlap_may_apply_to_a_share_of_the_items(db):
    campaign = make_campaign(per_lemma=10, overlap=3, overlap_share=0.2)
    assert Counter(item.assignments.count() for item in campaign.items.all()) == {1: 16, 3: 4}


def test_a_paused_campaign_hands_out_nothing_but_keeps_labels_on_their_way(campaign, ann):
    [slot] = claim(campaign, ann)
    set_status(campaign, Campaign.Status.PAUSED, actor=None)
    assert claim(campaign, ann) == []
    assert own_progress(member(campaign, ann)).state == "paused"
    assert label(ann, slot, 1).counted


def test_the_database_refuses_two_slots_of_an_item_to_one_person(campaign, ann):
    with pytest.raises(IntegrityError), transaction.atomic():
        campaign.items.first().assignments.update(annotator=ann)


def test_a_claim_makes_as_many_queries_however_large_the_campaign(
    staffed, ann, django_assert_num_queries, django_assert_max_num_queries
):
    small, large = (member(staffed(make_campaign(str(n), per_lemma=n)), ann) for n in (5, 500))
    with django_assert_max_num_queries(20) as captured:
        claim(small.campaign, ann, 5)
    with django_assert_num_queries(len(captured)):
        claim(large.campaign, ann, 5)
