"""An annotator retracts a label, or withdraws a flag."""

import pytest

from annotation.labelling.flags import flag_item
from annotation.labelling.labels import retract_label
from annotation.labelling.loose_ends import uncounted_labels
from annotation.labelling.skips import skip_item, skipped_items, take_back_skipped
from annotation.models import Flag, Ruling
from core.errors import ConflictError
from tests.annotation.adjudication.acts import finish, rule, set_rules
from tests.builders import claim, key, label, label_all, make_campaign, member


@pytest.fixture
def campaign(staffed):
    return staffed(make_campaign(senses={"aboutir": 3}, per_lemma=1))


@pytest.fixture
def slot(campaign, ann):
    return claim(campaign, ann)[0]


def retract(slot, sequence):
    retract_label(annotator=slot.annotator, assignment_id=slot.pk, sequence=sequence)
    slot.refresh_from_db()


def test_a_retracted_label_is_no_vote_and_no_repeat_changes_that(campaign, slot, ann, bea):
    label_all(campaign, bea)
    label(ann, slot, 1, sequence=1)
    retract(slot, 2)
    assert label(ann, slot, 1, sequence=1).why_not_counted == "retracted"
    assert (slot.label, slot.blind_label, slot.item.status) == (None, None, "open")
    assert claim(campaign, ann) == [slot]
    assert not uncounted_labels(member(campaign, ann))

    label(ann, slot, 2, sequence=3)
    retract(slot, 2)
    assert (slot.blind_label.answer, slot.item.status) == (key("aboutir", 2), "disputed")
    finish(campaign, ann)
    with pytest.raises(ConflictError, match="finished this lemma"):
        retract(slot, 4)


def test_a_first_choice_that_the_model_has_answered_stays_in_the_agreement(campaign, slot, ann):
    set_rules(campaign, suggestions="after")
    label(ann, slot, 1, sequence=1)
    retract(slot, 2)
    label(ann, slot, 2, sequence=3)
    slot.refresh_from_db()
    assert (slot.blind_label.answer, slot.label.answer) == (key("aboutir", 1), key("aboutir", 2))


@pytest.mark.parametrize("adjudicated", [False, True])
def test_retracting_does_not_tell_whether_an_adjudicator_has_decided(
    campaign, slot, ann, bea, judge, adjudicated
):
    label_all(campaign, bea, lambda item: 1 + adjudicated)
    label(ann, slot, 1, sequence=1)
    if adjudicated:
        rule(judge, slot.item, 2)
    retract(slot, 2)
    assert (slot.item.needs_review, bool(slot.item.decision)) == (adjudicated, adjudicated)
    assert slot.pinned
    assert claim(campaign, ann) == [slot]

    skip_item(annotator=ann, assignment_id=slot.pk)
    assert not skipped_items(member(campaign, ann))
    take_back_skipped(member(campaign, ann))
    assert claim(campaign, ann) == []


def test_a_withdrawn_flag_frees_its_item_and_a_late_copy_does_not_raise_it(campaign, slot, ann):
    flag = {"annotator": ann, "assignment_id": slot.pk, "reason": "span"}
    flag_item(**flag, sequence=1)
    assert claim(campaign, ann) == []
    flag_item(**flag, sequence=2, withdrawn=True)
    flag_item(**flag, sequence=1)
    assert [held.item for held in claim(campaign, ann)] == [slot.item]
    assert Flag.objects.get().resolved


def test_a_label_retracted_while_it_was_sent_back_does_not_return(campaign, slot, ann, bea, judge):
    label(ann, slot, 1, sequence=1)
    label_all(campaign, bea, lambda item: 2)
    rule(judge, slot.item, action=Ruling.Action.SEND_BACK)
    retract(slot, 2)
    rule(judge, slot.item, action=Ruling.Action.UNDO)
    assert ann.assignments.get().label is None
    retract(slot, 2)
    assert (slot.label, ann.labels.count()) == (None, 2)
    assert bea.assignments.get().label.answer == key("aboutir", 2)
    assert claim(campaign, ann) == [slot]
