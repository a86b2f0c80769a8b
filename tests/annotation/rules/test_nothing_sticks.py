"""Every item stays within someone's reach, and an answer that does not count is called so."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from annotation.campaigns.lifecycle import set_status
from annotation.campaigns.members import add_member
from annotation.labelling import team
from annotation.labelling.flags import drop_item, flag_item
from annotation.labelling.skips import skip_item
from annotation.models import Campaign, Role
from tests.annotation.adjudication.acts import disputes, finish, rule
from tests.annotation.revisions.acts import Manager, answer_juger, awaited, items_of, juger
from tests.builders import claim, client_for, label, member


@pytest.fixture
def hire(campaign):
    def hire(name):
        return add_member(campaign, User.objects.create_user(name), Role.ANNOTATOR, actor=None).user

    return hire


@pytest.fixture
def item(campaign, ann, bea, judge):
    """A dispute between senses 1 and 2 of juger, which has been sent back."""
    answer_juger(campaign, ann, [1] * 5)
    answer_juger(campaign, bea, [2, 1, 1, 1, 1])
    return rule(judge, items_of(campaign)[0], action="send_back")


def fall_idle(campaign, user):
    campaign.members.filter(user=user).update(active_at=timezone.now() - timedelta(days=1))


def blind(item):
    slots = item.assignments.filter(blind_label__isnull=False)
    return sorted(slots.values_list("blind_label__annotator__username", "blind_label__answer"))


def votes(campaign, judge, item):
    return sorted(v["label"] for v in disputes(campaign, judge, f"item={item.pk}")[0]["labels"])


def put(user, slot, answer, **body):
    path = f"assignments/{slot.pk}/label/"
    return client_for(user).send("PUT", path, {"label": answer, **body}).json()


def test_a_sent_back_slot_is_an_ordinary_one_in_other_hands(campaign, item, ann, hire):
    cleo, dan = hire("cleo"), hire("dan")
    finish(campaign, ann, "juger")
    assert blind(item) == [("ann", juger(1)), ("bea", juger(2))]
    (slot,) = awaited(campaign, cleo)
    fall_idle(campaign, cleo)
    assert awaited(campaign, dan) == [slot]
    label(dan, slot, 3)
    assert blind(item) == [("bea", juger(2)), ("dan", juger(3))]


def test_an_heir_labels_a_sent_back_item_blind(campaign, item, ann, boss, hire):
    cleo = hire("cleo")
    team.reassign_work(*(member(campaign, user) for user in (boss, ann, cleo)))
    label(cleo, awaited(campaign, cleo)[0], 3)
    assert blind(item) == [("bea", juger(2)), ("cleo", juger(3))]


def test_who_comes_back_to_a_sent_back_item_keeps_their_blind_label(campaign, item, ann, bea, boss):
    for user in (ann, bea):
        team.release_work(member(campaign, boss), member(campaign, user))
    # Each now gets the slot that was the other's.
    for user in (bea, ann):
        label(user, awaited(campaign, user)[0], 3)
    assert blind(item) == [("ann", juger(1)), ("bea", juger(2))]


def test_the_adjudicator_sees_the_labels_that_were_last_sent_back(campaign, item, ann, bea, judge):
    for user, number in ((ann, 3), (bea, 4)):
        label(user, awaited(campaign, user)[0], number)
    rule(judge, item, action="send_back")
    assert votes(campaign, judge, item) == [juger(3), juger(4)]


def test_a_send_back_is_called_off_in_todays_senses(campaign, item, judge, boss):
    (merged,) = Manager(campaign, boss).merge(2, 3).predecessors
    assert votes(campaign, judge, item) == sorted([juger(1), merged])
    assert rule(judge, item, action="undo").status == "disputed"
    assert set(item.assignments.values_list("label__answer", flat=True)) == {juger(1), merged}


def test_closing_lists_the_items_that_a_split_returned(campaign, ann, bea, judge, boss):
    for user in (ann, bea):
        answer_juger(campaign, user, [4, 1, 1, 1, 1])
    Manager(campaign, boss).split(4)
    warning = "6 items still await labels"
    assert warning in client_for(boss).get("/campaigns/verbs/rules/").text
    set_status(campaign, Campaign.Status.CLOSED, actor=boss)
    returned = items_of(campaign)[0]
    assert [found["id"] for found in disputes(campaign, judge, "pile=waiting")] == [returned.pk]
    assert len(disputes(campaign, judge, "pile=unlabelled")) == 5
    assert rule(judge, returned, 1).status == "decided"


def test_an_item_that_nobody_is_left_to_label_is_listed(campaign, ann, bea, judge, hire):
    (own,), (other,) = claim(campaign, ann), claim(campaign, bea)
    label(ann, own, 1)
    assert disputes(campaign, judge, "pile=waiting") == []
    skip_item(annotator=bea, assignment_id=other.pk)
    assert [found["id"] for found in disputes(campaign, judge, "pile=waiting")] == [own.item_id]
    hire("cleo")
    assert disputes(campaign, judge, "pile=waiting") == []


def test_a_receipt_says_why_an_answer_does_not_count(campaign, ann, bea, boss, hire):
    taken, revised, dropped, *_ = awaited(campaign, ann)
    Manager(campaign, boss).split(4)
    receipt = put(ann, revised, juger(4), senses_version=0)
    assert (receipt["why_not_counted"], receipt["senses_version"]) == ("revised", 1)
    held = client_for(ann).send("POST", "campaigns/verbs/claims/", {"count": 10}).json()
    assert [slot["id"] for slot in held if slot["revised"]] == [revised.pk]

    flag_item(annotator=ann, assignment_id=dropped.pk, reason="span")
    drop_item(member(campaign, boss), dropped.item_id)
    assert put(ann, dropped, juger(1))["why_not_counted"] == "dropped"

    fall_idle(campaign, ann)
    for user in (bea, hire("cleo")):
        awaited(campaign, user)
    receipt = put(ann, taken, juger(1))
    assert (receipt["counted"], receipt["why_not_counted"]) == (False, "taken")
