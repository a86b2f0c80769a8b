from annotation.campaigns.lifecycle import top_up
from annotation.campaigns.members import add_member
from annotation.campaigns.sampling import Sampling
from annotation.labelling.progress import own_progress
from annotation.models import Item, Role
from annotation.quality.exercises import set_checks, set_training
from annotation.quality.figures import Share, annotator_figures
from tests.annotation.adjudication.acts import finish
from tests.builders import claim, client_for, key, label, label_all, make_corpus, member

ROUTE = "campaigns/verbs/training/"


def answer(client, exercise, number):
    body = {"label": key(exercise["lemma"]["name"], number), "attempt": exercise["attempt"]}
    return client.send("PUT", f"{ROUTE}{exercise['id']}/label/", body)


def sit(user, numbers):
    """Answer the next items with these senses, and return the state of the training."""
    client = client_for(user)
    training = client.send("GET", ROUTE).json()
    for number in numbers:
        training = answer(client, training["next"], number).json()["training"]
    return training


def test_items_are_held_back_until_an_attempt_reaches_the_pass_mark(campaign, manager, pilot, ann):
    assert set_training(manager, pilot, size=4, pass_mark=75) == 4
    assert own_progress(member(campaign, ann)).state == "training"
    failed = sit(ann, [2, 2, 1, 1])
    assert (failed["due"], failed["right"], failed["next"]["attempt"]) == (True, 2, 2)
    assert claim(campaign, ann) == []

    assert not sit(ann, [2, 1, 2, 2])["due"]
    assert len(label_all(campaign, ann)) == own_progress(member(campaign, ann)).labelled == 10
    figures = annotator_figures(campaign, campaign.lemmas.all())[0]
    assert (figures.training, figures.attempts, figures.labels) == (Share(2, 4), 2, 10)


def test_the_answer_comes_only_as_feedback_and_cannot_be_sent_back_in(
    campaign, manager, pilot, ann
):
    set_training(manager, pilot, size=2, pass_mark=100)
    client, exercise = client_for(ann), sit(ann, [])["next"]
    assert set(exercise) == {"id", "attempt", "lemma", "occurrence", "senses"}
    first = answer(client, exercise, 1).json()
    assert first["gold"] == [key("aboutir", 2)]
    assert answer(client, exercise, 2).json() == first
    assert answer(client, {**exercise, "attempt": 2}, 2).status_code == 409


def test_the_training_route_gives_no_answer_to_a_check_or_a_real_item(
    campaign, manager, pilot, ann
):
    set_training(manager, pilot, size=2, pass_mark=50)
    assert set_checks(manager, pilot, per_lemma=3) == 4
    exercise = sit(ann, [])["next"]
    for purpose in (Item.Purpose.CHECK, Item.Purpose.REGULAR):
        other = {**exercise, "id": campaign.items.filter(purpose=purpose)[0].pk}
        assert answer(client_for(ann), other, 1).status_code == 404


def test_nobody_learns_the_gold_of_an_item_that_they_may_still_revise(
    campaign, manager, ann, bea, stranger
):
    for user in (ann, bea):
        label(user, claim(campaign, user)[0], 1)
    set_training(manager, manager, size=5, pass_mark=100)
    add_member(campaign, stranger, Role.ANNOTATOR, actor=None)
    exercise = sit(stranger, [])["next"]
    assert (sit(ann, [])["next"], sit(ann, [])["due"]) == (None, False)
    assert answer(client_for(ann), exercise, 1).status_code == 404
    finish(campaign, ann)
    assert answer(client_for(ann), exercise, 1).status_code == 200


def test_nor_of_one_in_another_campaign(campaign, manager, pilot, judge):
    set_training(manager, pilot, size=6, pass_mark=100)
    add_member(campaign, judge, Role.ANNOTATOR, actor=None)
    assert sit(judge, [])["total"] == 0
    finish(pilot.campaign, judge)
    assert sit(judge, [])["total"] == 3


def test_a_sentence_added_after_training_goes_only_to_those_who_did_not_see_its_answer(
    campaign, manager, pilot, ann, bea
):
    set_training(manager, pilot, size=1, pass_mark=0)
    shown = sit(ann, [])["next"]["occurrence"]
    sit(ann, [2])
    text = shown["text"].replace(shown["lemma"], f"[{shown['lemma']}]")
    top_up(campaign, [make_corpus([(shown["lemma"], text)], "copy")], Sampling(), actor=None)
    assert sit(bea, [])["total"] == 0
    assert (len(label_all(campaign, ann)), len(label_all(campaign, bea))) == (10, 11)


def test_those_who_have_begun_and_those_whom_a_manager_excuses_go_on(
    campaign, manager, pilot, ann, bea, boss
):
    label(ann, claim(campaign, ann)[0], 1)
    set_training(manager, pilot, size=2, pass_mark=100)
    assert (len(claim(campaign, ann)), len(claim(campaign, bea))) == (1, 0)
    excuse = f"/campaigns/verbs/quality/excuse/{member(campaign, bea).pk}/"
    assert client_for(bea).post(excuse).status_code == 403
    client_for(boss).post(excuse)
    assert len(claim(campaign, bea)) == 1
