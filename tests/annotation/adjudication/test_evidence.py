from annotation.campaigns.members import add_member
from annotation.models import Role
from tests.annotation.adjudication.acts import disagree, finish, rule, set_rules
from tests.builders import client_for, key, label, label_all, make_campaign


def evidence(user, item):
    return client_for(user).send("GET", f"items/{item.pk}/evidence/")


def test_precedents_are_the_most_alike_of_those_decided_each_way(staffed, ann, bea, judge):
    texts = {
        "Le chemin [aboutit] à la rivière.": None,
        "Un sentier [aboutit] à la rivière.": 1,
        "Ces tuyaux [aboutissent] dans une cuve.": 1,
        "La rue [aboutit] à une place.": 1,
        "Les pourparlers ont [abouti].": 2,
        "Le chemin [aboutit] à la mer.": 3,
    }
    campaign = staffed(make_campaign(sentences=[("aboutir", text) for text in texts]))
    items = sorted(disagree(campaign, ann, bea), key=lambda item: item.occurrence_id)
    for item, number in list(zip(items, texts.values(), strict=True))[1:]:
        rule(judge, item, number)
    found = evidence(judge, items[0]).json()["precedents"]
    assert {answer: [one["text"][:9] for one in some] for answer, some in found.items()} == {
        key("aboutir", 1): ["Un sentie", "La rue ab"],
        key("aboutir", 2): ["Les pourp"],
    }


def test_the_history_keeps_every_act_and_names_annotators_only_on_request(
    campaign, ann, bea, judge
):
    item = disagree(campaign, ann, bea)[0]
    rule(judge, item, 1, 3, reason="Both fit")
    rule(judge, item, action="undo")
    label(ann, item.assignments.get(annotator=ann), 2)
    history = evidence(judge, item).json()["history"]
    assert [(act["what"], act["who"], len(act["answers"]), act["note"]) for act in history] == [
        ("Unanimous", None, 1, ""),
        ("Labelled again", None, 1, ""),
        ("Undone", "judge", 0, ""),
        ("Decided", "judge", 2, "Both fit"),
    ]
    assert history[1]["answers"] == ["2. Sens 2 de aboutir."]
    set_rules(campaign, named_annotators=True)
    assert evidence(judge, item).json()["history"][1]["who"] == "ann"


def test_evidence_guesses_and_the_screen_are_blind(campaign, ann, bea, boss, stranger):
    add_member(campaign, boss, Role.ANNOTATOR, actor=None)
    item = disagree(campaign, ann, bea)[0]

    def statuses(user):
        client = client_for(user)
        return {
            evidence(user, item).status_code,
            client.send("GET", f"campaigns/verbs/lemmas/{item.lemma_id}/guesses/").status_code,
            client.get(f"/campaigns/verbs/adjudicate/{item.lemma_id}/").status_code,
        }

    assert (statuses(ann), statuses(stranger), statuses(boss)) == ({403}, {404}, {404})
    assert "2 lemmas are hidden" in client_for(boss).get("/campaigns/verbs/adjudicate/").text
    finish(campaign, boss)
    assert statuses(boss) == {200}


def test_a_guess_is_never_gold(staffed, ann, bea, judge, stranger):
    campaign = staffed(make_campaign(senses={"aboutir": 3}, overlap=3))
    add_member(campaign, stranger, Role.ANNOTATOR, actor=None)
    for user in (ann, bea, stranger):
        label_all(campaign, user, lambda item, user=user: 2 if user == bea else 1)
    route = f"campaigns/verbs/lemmas/{campaign.lemmas.get().pk}/guesses/"
    guesses = client_for(judge).send("GET", route).json()
    assert [guess["label"] for guess in guesses] == [key("aboutir", 1)] * 5
    assert campaign.items.filter(status="disputed").count() == 5


def test_only_a_manager_sets_the_rules_and_the_log_says_so(campaign, judge, boss):
    for user, status in ((judge, 403), (boss, 302), (boss, 302)):
        response = client_for(user).post(
            "/campaigns/verbs/adjudicate/rules/", {"reconciling": "on"}
        )
        assert response.status_code == status
    campaign.refresh_from_db()
    assert (campaign.reconciling, campaign.named_annotators) == (True, False)
    assert campaign.events.filter(action="adjudication_rules_set").count() == 1
