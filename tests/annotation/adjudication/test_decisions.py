import pytest

from annotation.adjudication.decisions import Action
from annotation.adjudication.referring import refer_gold
from annotation.campaigns.lifecycle import set_status
from annotation.campaigns.members import add_member
from annotation.models import Decision, Item, Role
from core.errors import ConflictError, ForbiddenError
from tests.annotation.adjudication.acts import disagree, disputes, finish, rule, set_rules
from tests.builders import claim, client_for, key, label, label_all, member


@pytest.fixture
def item(campaign, ann, bea):
    return disagree(campaign, ann, bea)[0]


def gold(item):
    item.refresh_from_db()
    return item.decision and item.decision.answers


def keys(*numbers):
    return [key("aboutir", number) for number in numbers]


def test_a_label_alone_decides_and_sending_it_again_changes_nothing(item, judge):
    for _ in range(2):
        answer = client_for(judge).send("PUT", f"items/{item.pk}/decision/", {"label": keys(3)[0]})
        assert answer.status_code == 200
    assert answer.json()["decision"]["labels"] == gold(item) == keys(3)
    assert (item.decisions.count(), item.rulings.count()) == (1, 1)


def test_a_late_verdict_is_kept_but_replaces_nothing(item, judge):
    rule(judge, item, 1, sequence=20)
    rule(judge, item, 2, sequence=10)
    rule(judge, item, action=Action.UNDO, sequence=15)
    assert gold(item) == keys(1)
    assert item.rulings.filter(late=True).count() == 2


def test_a_retry_does_not_overturn_a_colleague_or_an_undo(item, judge, boss):
    rule(judge, item, 1, sequence=1)
    rule(judge, item, action=Action.UNDO, sequence=2)
    assert rule(judge, item, 1, sequence=1).status == Item.Status.DISPUTED
    rule(boss, item, 2)
    rule(judge, item, 1, sequence=1)
    assert gold(item) == keys(2)


def test_two_senses_may_be_accepted_and_an_item_excluded(item, judge):
    assert gold(rule(judge, item, 1, 3)) == keys(1, 3)
    excluded = rule(judge, item, action=Action.EXCLUDE, reason="A quotation")
    assert (gold(excluded), excluded.decision.reason) == ([], "A quotation")
    assert item.decisions.count() == 2


def test_a_senseless_verdict_is_refused_and_leaves_nothing(item, judge):
    bodies = [
        {},
        {"label": key("juger", 1)},
        {"label": "OTHER_POS", "second_label": key("aboutir", 1)},
        {"label": key("aboutir", 1), "second_label": key("aboutir", 1)},
        {"label": key("aboutir", 1), "action": "exclude"},
        {"label": key("aboutir", 1), "reason": "\0"},
        {"action": "approve"},
        [],
    ]
    for body in bodies:
        assert client_for(judge).send("PUT", f"items/{item.pk}/decision/", body).status_code == 400
    assert (gold(item), item.rulings.count()) == (None, 0)


def test_an_item_that_awaits_labels_is_decided_only_once_the_campaign_closes(campaign, ann, judge):
    item = label_all(campaign, ann)[0].item
    with pytest.raises(ConflictError, match="waiting for labels"):
        rule(judge, item, 1)
    set_status(campaign, "closed", actor=None)
    assert len(disputes(campaign, judge, "pile=waiting")) == 10
    assert gold(rule(judge, item, 1)) == keys(1)


def test_undo_steps_back_through_ones_own_verdicts(item, judge, boss):
    rule(boss, item, 3, reason="Figurative")
    rule(judge, item, 1, sequence=1)
    rule(judge, item, action=Action.EXCLUDE, sequence=2)
    assert gold(rule(judge, item, action=Action.UNDO, sequence=3)) == keys(1)
    restored = rule(judge, item, action=Action.UNDO, sequence=4).decision
    assert (restored.adjudicator, restored.reason) == (boss, "Figurative")
    with pytest.raises(ConflictError, match="not yours"):
        rule(judge, item, action=Action.UNDO, sequence=5)
    for _ in range(2):
        assert rule(boss, item, action=Action.UNDO).status == Item.Status.DISPUTED


def test_undoing_a_review_makes_the_item_unanimous_again(campaign, ann, bea, judge):
    label_all(campaign, ann)
    item = label_all(campaign, bea)[0].item
    rule(judge, item, 2)
    assert rule(judge, item, action=Action.UNDO).decision.kind == Decision.Kind.UNANIMOUS
    assert gold(item) == keys(1)


def test_undoing_a_review_leaves_referred_gold_to_review(campaign, ann, bea, judge):
    label_all(campaign, ann)
    item = label_all(campaign, bea)[0].item
    refer_gold(member(campaign, judge), item.lemma, [item.pk])
    assert not rule(judge, item, 2).needs_review
    assert rule(judge, item, action=Action.UNDO).needs_review


def test_referred_gold_that_becomes_a_dispute_has_nothing_to_review(campaign, ann, bea, judge):
    label_all(campaign, ann)
    slot = label_all(campaign, bea)[0]
    refer_gold(member(campaign, judge), slot.item.lemma, [slot.item_id])
    label(bea, slot, 2)
    item = Item.objects.get(pk=slot.item_id)
    assert (item.status, item.needs_review) == (Item.Status.DISPUTED, False)


def test_five_decisions_stand_when_a_label_changes_and_that_one_is_flagged(
    campaign, ann, bea, judge
):
    five = disagree(campaign, ann, bea)[:5]
    for item in five:
        rule(judge, item, 2)
    label(ann, five[2].assignments.get(annotator=ann), 3)
    assert [gold(item) for item in five] == [keys(2)] * 5
    assert [found["id"] for found in disputes(campaign, judge, "pile=review")] == [five[2].pk]

    assert not rule(judge, five[2], 2).needs_review
    assert rule(judge, five[2], action=Action.UNDO).needs_review


def test_an_item_sent_back_returns_to_its_annotators_and_agreement_keeps_the_blind_labels(
    campaign, item, ann, bea, judge
):
    rule(judge, item, action=Action.SEND_BACK, reason="Mind the preposition")
    assert [found["id"] for found in disputes(campaign, judge, "pile=waiting")] == [item.pk]
    for user in (ann, bea):
        [slot] = claim(campaign, user, 5)
        label(user, slot, 1)
    assert gold(item) == keys(1)
    assert sorted(item.assignments.values_list("blind_label__answer", flat=True)) == keys(1, 2)


@pytest.mark.parametrize("action", [Action.UNDO, Action.EXCLUDE])
def test_a_send_back_can_be_called_off(campaign, item, ann, bea, judge, action):
    rule(judge, item, action=Action.SEND_BACK)
    label(ann, claim(campaign, ann)[0], 3)
    assert rule(judge, item, action=action).status != Item.Status.OPEN
    assert claim(campaign, bea) == []
    assert sorted(item.assignments.values_list("label__answer", flat=True)) == keys(2, 3)


def test_an_item_goes_back_only_to_those_who_may_still_label_it(campaign, item, ann, bea, judge):
    finish(campaign, ann)
    rule(judge, item, action=Action.SEND_BACK)
    assert claim(campaign, ann) == []
    label(bea, claim(campaign, bea)[0], 2)
    finish(campaign, bea)
    with pytest.raises(ConflictError, match="label it again"):
        rule(judge, item, action=Action.SEND_BACK)


def test_a_dropped_item_cannot_be_decided(item, judge):
    Item.objects.filter(pk=item.pk).update(status=Item.Status.DROPPED)
    with pytest.raises(ConflictError, match="dropped"):
        rule(judge, item, 1)


def test_only_adjudicators_decide_and_not_while_they_may_still_label(campaign, item, ann, stranger):
    def status(user):
        body = {"label": keys(1)[0]}
        return client_for(user).send("PUT", f"items/{item.pk}/decision/", body).status_code

    assert (status(None), status(stranger), status(ann)) == (401, 404, 403)
    for role in (Role.ANNOTATOR, Role.MANAGER):
        add_member(campaign, stranger, role, actor=None)
    assert (status(stranger), disputes(campaign, stranger)) == (404, [])
    finish(campaign, stranger)
    assert (len(disputes(campaign, stranger)), status(stranger)) == (5, 200)


def test_own_labels_are_decided_only_by_reconciling_once_both_have_finished(
    campaign, item, ann, bea
):
    add_member(campaign, ann, Role.ADJUDICATOR, actor=None)
    finish(campaign, ann)
    finish(campaign, bea, "juger")
    for reconciling, message in ((False, "someone else"), (True, "once all")):
        set_rules(campaign, reconciling=reconciling)
        assert disputes(campaign, ann) == []
        with pytest.raises(ForbiddenError, match=message):
            rule(ann, item, 1)
    finish(campaign, bea)
    assert len(disputes(campaign, ann)) == 5
    assert gold(rule(ann, item, 1)) == keys(1)
    set_rules(campaign, reconciling=False)
    assert disputes(campaign, ann) == []


def test_undo_does_not_make_gold_of_agreeing_labels_that_were_in_dispute(campaign, ann, bea, judge):
    label_all(campaign, ann)
    item = label_all(campaign, bea)[0].item
    Item.objects.filter(pk=item.pk).update(status=Item.Status.DISPUTED, decision=None)
    rule(judge, item, 2)
    assert rule(judge, item, action=Action.UNDO).status == Item.Status.DISPUTED
