"""A system as the source of suggestions."""

import pytest

from annotation.campaigns.members import add_member
from annotation.models import Job, Role
from annotation.suggestions import advice, request_due_preparations
from annotation.suggestions.anchoring import measure_anchoring
from annotation.systems.storing import delete_system
from annotation.systems.suggesting import Use, use_for_suggestions
from tests.annotation.revisions.acts import Manager, items_of, juger
from tests.annotation.suggestions.fakes import prepare
from tests.annotation.systems.acts import predict
from tests.builders import claim, client_for, command, label, label_all, make_campaign


@pytest.fixture(autouse=True)
def _no_record_kept():
    advice._record.cache_clear()


def use(campaign, name, how):
    use_for_suggestions(campaign.systems.get(name=name), how, actor=None)
    campaign.refresh_from_db()


def claimed(user):
    held = client_for(user).send("POST", "campaigns/verbs/claims/", {"count": 10}).json()
    return [each for each in held if each["occurrence"]["lemma"] == "juger"]


def firsts(user):
    return [each["suggestion"] and each["suggestion"][0]["key"] for each in claimed(user)]


def test_alone_it_is_shown_with_no_worker_but_never_on_the_control_group(campaign, ann, bea, boss):
    items = items_of(campaign)
    campaign.items.update(control=False)
    campaign.items.filter(pk=items[0].pk).update(control=True)
    predict(campaign, "mine", [4, 2, 3, 9])
    predict(campaign, "other", [1, 1, 1, 1, 1])
    assert firsts(ann) == [None] * 5
    address = f"/campaigns/verbs/systems/{campaign.systems.first().pk}/suggestions/"
    client_for(boss).post(address, {"use": "alone"})
    request_due_preparations()
    assert not Job.objects.filter(kind="prepare_suggestions").exists()
    assert firsts(ann) == firsts(bea) == [None, juger(2), juger(3), None, None]
    ranking = [ranked["probability"] for ranked in claimed(ann)[1]["suggestion"]]
    assert (len(ranking), ranking[0], sum(ranking)) == (4, 0.65, pytest.approx(1, abs=1e-5))

    # What an annotator gets does not depend on its answer for a control item.
    before = claimed(ann)
    predict(campaign, "mine", [1, 2, 3, 9])
    assert claimed(ann) == before

    for user in (ann, bea):
        label_all(campaign, user, lambda item: 2)
    board = command("score", "verbs")
    mine, other = board["systems"]["mine"], board["systems"]["other"]
    assert (mine["suggested"], other["suggested"]) == (True, False)
    assert (mine["control"]["items"], mine["control"]["f1"]["value"]) == (1, 0)
    assert "“mine” were suggested" in board["warnings"][0]
    assert "shown to annotators" in client_for(boss).get("/campaigns/verbs/systems/").text
    assert measure_anchoring(campaign, campaign.lemmas.all()).judged_items == 1


def test_its_suggestions_follow_revisions_and_end_with_it(campaign, ann, boss):
    campaign.items.update(control=False)
    predict(campaign, "mine", [1, 2, 3], confidence=0.9)
    use(campaign, "mine", Use.ALONE)
    assert claimed(ann)[0]["suggestion"][0]["probability"] == 0.9
    manager = Manager(campaign, boss)
    [merged] = manager.merge(1, 2).predecessors
    manager.split(3)
    assert firsts(ann)[:3] == [merged, merged, None]
    delete_system(campaign.systems.get(), actor=boss)
    assert firsts(ann) == [None] * 5


@pytest.mark.parametrize(("labellers", "shown"), [(2, 0.25), (1, 0.65)])
def test_with_no_confidence_it_shows_its_record_on_gold_that_two_stand_behind(
    campaign, ann, bea, judge, labellers, shown
):
    campaign.items.update(control=False)
    campaign.assignments.filter(item__lemma__name="aboutir", position__gte=labellers).delete()
    predict(campaign, "mine", [2] * 5, lemma="aboutir")
    predict(campaign, "mine", [3], add=True)
    for user in (ann, bea)[:labellers]:
        for slot in claim(campaign, user, 5):
            label(user, slot, 1)
    use(campaign, "mine", Use.ALONE)
    add_member(campaign, judge, Role.ANNOTATOR, actor=None)
    assert claimed(judge)[0]["suggestion"][0] == {"key": juger(3), "probability": shown}


def test_as_a_cue_it_weighs_what_the_teams_decisions_say(staffed, ann, bea, fake_encoder):
    lemmas = ("aboutir", "geler", "fuir", "juger")
    campaign = staffed(make_campaign(senses=dict.fromkeys(lemmas, 3), per_lemma=9, control_share=0))
    right, wrong = [1, 2, 3, 3, 1, 2, 2, 3, 1], [2, 3, 1, 1, 2, 3, 3, 1, 2]
    gold = {
        item: n
        for lemma in lemmas[:3]
        for item, n in zip(items_of(campaign, lemma), right, strict=True)
    }
    for user in (ann, bea):
        for slot in claim(campaign, user, 100):
            if slot.item in gold:
                label(user, slot, gold[slot.item])
    trusted = {}
    for name, answers in (("right", right), ("wrong", wrong)):
        for lemma in lemmas[:3]:
            predict(campaign, name, answers, lemma=lemma, add=True)
        predict(campaign, name, [3], add=True)
        use(campaign, name, Use.CUE)
        Job.objects.all().delete()
        request_due_preparations()
        assert Job.objects.filter(kind="prepare_suggestions").exists()
        prepare(campaign)
        ranking = claimed(ann)[0]["suggestion"]
        trusted[name] = next(r["probability"] for r in ranking if r["key"] == juger(3))
    assert trusted["right"] > 0.5 > trusted["wrong"]
