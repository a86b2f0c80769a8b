import pytest

from annotation.campaigns.members import add_member
from annotation.labelling.own_work import work_on_lemmas
from annotation.labelling.progress import own_progress
from annotation.labelling.skips import skip_item
from annotation.models import Assignment, Decision, Item, Role
from annotation.quality.exercises import set_checks
from annotation.quality.figures import Share, annotator_figures
from core.errors import PolysemeError
from tests.annotation.adjudication.acts import disputes, finish, rule, set_rules
from tests.annotation.suggestions.fakes import prepare
from tests.builders import claim, client_for, label, label_all, member
from tests.statements import statements


def is_check(slot):
    return slot.item.purpose == Item.Purpose.CHECK


def checks_of(campaign):
    figures = annotator_figures(campaign, campaign.lemmas.all())
    return {one.user.username: one.checks for one in figures}


@pytest.fixture
def checked(campaign, manager, pilot):
    assert set_checks(manager, pilot, per_lemma=2) == 4
    return campaign


def test_checks_are_scored_and_stay_out_of_agreement_disputes_and_gold(
    checked, pilot, ann, bea, judge, boss
):
    assert sum(map(is_check, label_all(checked, ann, lambda item: 1))) == 4
    label_all(checked, bea, lambda item: 1 if item.purpose == "regular" else 2)
    assert checks_of(checked) == {"ann": Share(0, 4), "bea": Share(4, 4)}
    assert disputes(checked, judge) == []
    assert Decision.objects.filter(item__campaign=checked).count() == 10
    overall = client_for(judge).send("GET", "campaigns/verbs/agreement/").json()["overall"]
    assert (overall["items"], overall["observed"]["value"]) == (10, 1)

    rule(boss, pilot.campaign.items.filter(exercises__isnull=False)[0], 1)
    assert checks_of(checked) == {"ann": Share(1, 4), "bea": Share(3, 4)}


@pytest.mark.parametrize("count", [1, 4])
def test_neither_ids_nor_order_nor_counts_tell_a_check_from_an_item(checked, ann, count):
    own, aboutir = member(checked, ann), checked.lemmas.first()
    done = []
    while slots := claim(checked, ann, count):
        assert own_progress(own).remaining == 14 - len(done)
        assert work_on_lemmas(own, [aboutir.pk])[aboutir.pk].total == 7
        assert label(ann, slots[0], 1).counted
        done.append(slots[0])
    assert [slot.pk - done[0].pk for slot in done] == list(range(14))
    assert [slot.item.lemma.name for slot in done] == ["aboutir"] * 7 + ["juger"] * 7


def test_a_check_has_a_suggestion_and_is_in_the_history_like_any_item(checked, ann, fake_encoder):
    checked.items.update(control=False)
    prepare(checked)
    client = client_for(ann)
    sent = client.send("POST", "campaigns/verbs/claims/", {"count": 20}).json()
    assert len(sent) == 14
    assert len({tuple((name, type(value)) for name, value in one.items()) for one in sent}) == 1
    assert all(one["suggestion"] for one in sent)
    label_all(checked, ann)
    assert len(client.send("GET", "campaigns/verbs/history/").json()["results"]) == 14


def test_a_check_that_is_skipped_or_left_behind_goes_like_any_item(checked, ann):
    slots = claim(checked, ann, 20)
    skipped = next(slot for slot in reversed(slots) if is_check(slot))
    skip_item(annotator=ann, assignment_id=skipped.pk)
    finish(checked, ann, "aboutir")
    assert len(label_all(checked, ann)) == 6


def test_a_slot_that_someone_held_keeps_its_id_for_their_late_answer(checked, ann, bea):
    held = next(slot for slot in claim(checked, ann, 3) if not is_check(slot))
    skip_item(annotator=ann, assignment_id=held.pk)
    label_all(checked, bea)
    assert label(ann, held, 1).counted
    assert Assignment.objects.filter(item__in=checked.items.regular()).count() == 20


def test_nobody_is_checked_on_a_sentence_that_they_labelled(campaign, manager, ann, bea, stranger):
    for user in (ann, bea):
        for slot in claim(campaign, user, 2):
            label(user, slot, 1)
    assert set_checks(manager, manager, per_lemma=5) == 2
    add_member(campaign, stranger, Role.ANNOTATOR, actor=None)
    assert sum(map(is_check, label_all(campaign, stranger))) == 2
    assert sum(map(is_check, label_all(campaign, ann))) == 0


def test_checks_need_gold_and_can_be_stopped(campaign, manager, pilot, ann):
    with pytest.raises(PolysemeError, match="no unused gold"):
        set_checks(manager, manager, per_lemma=1)
    set_checks(manager, pilot, per_lemma=1)
    set_checks(manager, pilot, per_lemma=0)
    assert len(label_all(campaign, ann)) == 10


def test_a_campaign_with_neither_checks_nor_training_never_asks_about_them(campaign, ann):
    def asks():
        with statements() as queries:
            label(ann, claim(campaign, ann)[0], 1)
            own_progress(member(campaign, ann))
        return any("annotation_exercise" in query for query in queries)

    assert not asks()
    set_rules(campaign, has_checks=True)
    assert asks()
