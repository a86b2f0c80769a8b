import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.campaigns.lifecycle import set_status
from annotation.campaigns.members import finish_lemma
from annotation.models import Assignment, Campaign, Decision, Item, Label
from annotation.rules.items import put_in_force
from tests.builders import claim, client_for, key, label, label_all, make_campaign, member


def put(user, slot, **body):
    return client_for(user).send("PUT", f"assignments/{slot.pk}/label/", body)


def fresh(slot):
    return Assignment.objects.get(pk=slot.pk)


def test_agreed_items_are_gold_and_the_rest_are_disputes(staffed, ann, bea):
    campaign = staffed(make_campaign(per_lemma=50))
    label_all(campaign, ann)
    label_all(campaign, bea, lambda item: 2 if item.rank % 5 == 0 else 1)
    assert campaign.items.filter(status="decided", decision__kind="unanimous").count() == 80
    assert campaign.items.filter(status="disputed").count() == 20


def test_a_revised_label_undoes_unanimity_and_keeps_the_history(campaign, ann, bea):
    slot = label_all(campaign, ann)[0]
    label_all(campaign, bea)
    label(ann, slot, 2)
    item = fresh(slot).item
    assert (item.status, item.decision) == (Item.Status.DISPUTED, None)
    assert (item.labels.count(), item.decisions.count()) == (3, 1)


def test_a_persons_decision_stands_and_is_flagged_when_a_label_changes(campaign, ann, bea, judge):
    slots = label_all(campaign, ann)[:5]
    label_all(campaign, bea, lambda item: 2)
    fields = {"kind": "adjudicated", "answers": [key("aboutir", 3)], "adjudicator": judge}
    put_in_force([Decision(item=s.item, inventory=campaign.inventory, **fields) for s in slots])
    label(ann, slots[0], 2)
    label(ann, slots[1], 1, comment="only the comment changes")
    assert campaign.items.filter(decision__kind="adjudicated").count() == 5
    assert list(campaign.items.filter(needs_review=True)) == [slots[0].item]


def test_sending_a_label_again_changes_nothing(campaign, ann):
    [slot] = claim(campaign, ann)
    assert [put(ann, slot, label="OTHER_POS").status_code for _ in range(2)] == [200, 200]
    assert Label.objects.count() == 1


def test_any_order_of_arrival_leaves_the_highest_sequence_current(campaign, ann):
    [slot] = claim(campaign, ann)

    @given(st.lists(st.integers(0, 5), min_size=1, max_size=8))
    def check(sequences):
        Label.objects.all().delete()
        for sequence in sequences:
            label(ann, slot, sequence % 3 + 1, sequence=sequence)
        assert fresh(slot).label.sequence == max(sequences)
        assert Label.objects.count() == len(set(sequences))

    check()


def test_second_annotator_cannot_overwrite_the_first_ones_label(campaign, ann, bea):
    [slot] = claim(campaign, ann)
    label(ann, slot, 1)
    assert put(bea, slot, label="OTHER_POS").status_code == 404
    assert fresh(slot).label.answer == key("aboutir", 1)


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"label": key("juger", 1)},
        {"label": "1"},
        {"label": "a\0"},
        {"label": "OTHER_POS", "sequence": -1},
    ],
)
def test_a_bad_answer_is_refused(campaign, ann, body):
    assert put(ann, claim(campaign, ann)[0], **body).status_code == 400
    assert not Label.objects.exists()


@pytest.mark.parametrize("ending", ["closed", "finished"])
def test_labels_stop_changing_but_may_be_sent_again(campaign, ann, ending):
    [slot] = claim(campaign, ann)
    put(ann, slot, label="OTHER_POS", sequence=1)
    if ending == "closed":
        set_status(campaign, Campaign.Status.CLOSED, actor=None)
    else:
        finish_lemma(member(campaign, ann), slot.item.lemma)
    assert put(ann, slot, label="OTHER_POS", sequence=1).status_code == 200
    assert put(ann, slot, label="MISSING_SENSE", sequence=2).status_code == 409


@pytest.mark.parametrize(("mode", "counted"), [("shown", 2), ("after", 1)])
def test_agreement_counts_the_last_label_or_the_first_choice(staffed, ann, mode, counted):
    [slot] = claim(staffed(make_campaign(suggestions=mode)), ann)
    label(ann, slot, 1)
    label(ann, slot, 2)
    assert fresh(slot).label.answer == key("aboutir", 2)
    assert fresh(slot).blind_label.answer == key("aboutir", counted)
