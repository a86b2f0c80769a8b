import pytest

from annotation.campaigns.members import add_member
from annotation.models import Assignment, Campaign, Claim, Decision, Item, Label, Role
from annotation.rules.items import put_in_force
from annotation.suggestions import change_encoder
from annotation.suggestions.dossiers import item_targets
from annotation.suggestions.sources import Source
from annotation.suggestions.tagging import Tagger
from senses.models import Sense
from tests.annotation.suggestions.fakes import prepare
from tests.builders import claim, client_for, key, label, make_campaign

pytestmark = pytest.mark.usefixtures("fake_encoder")

ROADS = [f"Le chemin de terre {n} [aboutit] au village voisin." for n in range(10, 14)]
TALKS = [f"Les longues négociations {n} [aboutissent] à un accord." for n in range(10, 14)]
OTHERS = [
    (lemma, f"On va [{lemma}] ce cas {word} numéro {n}.")
    for lemma in ("juger", "tenir", "voir")
    for n, word in enumerate(["grave", "grave", "léger", "léger"])
]


@pytest.fixture
def build(staffed):
    def build(extra=(), **rules):
        sentences = [("aboutir", text) for text in (*ROADS, *TALKS)] + OTHERS + list(extra)
        senses = {"aboutir": 3, "juger": 2, "tenir": 2, "voir": 2}
        rules = {"control_share": 0, **rules}
        campaign = staffed(make_campaign(senses=senses, sentences=sentences, **rules))
        prepare(campaign)
        return campaign

    return build


def claimed(user, name="verbs"):
    """The annotator's assignments, by their sentence with its target in brackets."""

    def marked(text, start, end, **_):
        return f"{text[:start]}[{text[start:end]}]{text[end:]}"

    answer = client_for(user).send("POST", f"campaigns/{name}/claims/", {"count": 100})
    return {marked(**assignment["occurrence"]): assignment for assignment in answer.json()}


def put(user, assignment, number):
    body = {"label": key(assignment["occurrence"]["lemma"], number)}
    return client_for(user).send("PUT", f"assignments/{assignment['id']}/label/", body).json()


def decide(items, number):
    put_in_force(
        [
            Decision(
                item=item,
                kind=Decision.Kind.ADJUDICATED,
                answers=[key(item.lemma.lemma, number)],
                inventory=item.campaign.inventory,
            )
            for item in items
        ]
    )


def item_of(assignment):
    return Assignment.objects.get(pk=assignment["id"]).item


def test_a_new_campaign_ranks_every_sense_from_the_inventory(build, ann):
    build()
    assignment = claimed(ann)[ROADS[0]]
    chances = [sense["probability"] for sense in assignment["suggestion"]]
    assert {sense["key"] for sense in assignment["suggestion"]} == {
        key("aboutir", n) for n in (1, 2, 3)
    }
    assert chances == sorted(chances, reverse=True)
    assert sum(chances) == pytest.approx(1, abs=1e-4)
    assert assignment["reason"]["text"].startswith("Il faut aboutir")


def test_the_next_claim_has_learned_the_last_label_and_gives_it_as_the_reason(build, ann):
    build()
    mine = claimed(ann)
    put(ann, mine[ROADS[0]], 3)
    put(ann, mine[TALKS[0]], 2)
    after = claimed(ann)
    assert after[ROADS[1]]["suggestion"][0]["key"] == key("aboutir", 3)
    assert after[TALKS[1]]["suggestion"][0]["key"] == key("aboutir", 2)
    assert after[TALKS[1]]["reason"]["text"] == mine[TALKS[0]]["occurrence"]["text"]


def test_a_colleagues_unsettled_labels_change_nothing(build, ann, bea):
    campaign = build()
    before, hers = claimed(ann), claimed(bea)
    for number in (1, 2):
        for assignment in hers.values():
            put(bea, assignment, number)
        prepare(campaign)
        assert claimed(ann) == before


def test_a_colleagues_lone_labels_change_nothing_even_as_gold(build, ann, bea):
    campaign = build(overlap_share=0.5)
    hers = claimed(bea)
    before = claimed(ann)
    for assignment in hers.values():
        put(bea, assignment, 2)
    prepare(campaign)
    assert campaign.items.filter(status=Item.Status.DECIDED).count() == 10
    assert claimed(ann) == before
    taught = [Tagger(campaign).evidence(lemma.listed_as).labels for lemma in campaign.lemmas.all()]
    assert sum(map(len, taught)) == 10


def test_nothing_said_of_the_item_or_of_a_copy_of_its_sentence_changes_it(build, ann):
    copy = ROADS[0].upper()
    neighbour = "Le chemin de [terre] 10 aboutit au village voisin."
    campaign = build([("aboutir", copy), ("juger", neighbour)])
    mine = claimed(ann)
    decide(campaign.items.filter(occurrence__sentence__text__contains="grave"), 1)
    decide(campaign.items.filter(occurrence__sentence__text__contains="léger"), 2)
    prepare(campaign)
    before = claimed(ann)
    assert before[ROADS[0]] != mine[ROADS[0]]
    for number in (1, 2):
        put(ann, mine[copy], number)
        decide([item_of(mine[text]) for text in (ROADS[0], copy, neighbour)], number)
        prepare(campaign)
        after = claimed(ann)
        assert after[ROADS[0]] == before[ROADS[0]]
        assert after[ROADS[1]] != before[ROADS[1]]


def test_a_decision_teaches_but_is_never_shown_as_a_reason(build, ann):
    build()
    decide([item_of(claimed(ann)[ROADS[0]])], 3)
    assignment = claimed(ann)[ROADS[1]]
    assert assignment["suggestion"][0]["key"] == key("aboutir", 3)
    assert assignment["reason"]["text"] == "Il faut aboutir au sens 3."


def test_an_earlier_campaign_on_the_same_inventory_teaches(build, ann):
    earlier = build()
    decide(earlier.items.filter(occurrence__sentence__text__contains="chemin"), 3)
    text = "Le chemin de terre bleu [aboutit] au village voisin."
    later = make_campaign("later", sentences=[("aboutir", text)], control_share=0)
    Campaign.objects.filter(pk=later.pk).update(inventory=earlier.inventory)
    add_member(later, ann, Role.ANNOTATOR, actor=None)
    prepare(later)
    first = claimed(ann, "later")[text]["suggestion"][0]
    assert first["key"] == key("aboutir", 3)
    assert first["probability"] > 0.9


def test_it_is_silent_when_it_knows_nothing(staffed, ann):
    campaign = staffed(make_campaign(control_share=0))
    Sense.objects.update(gloss="…", examples=[])
    prepare(campaign)
    mine = list(claimed(ann).values())
    assert [assignment["suggestion"] for assignment in mine] == [None] * 10
    put(ann, mine[0], 2)
    assert [a["suggestion"] is not None for a in claimed(ann).values()] == [True] * 4 + [False] * 5


def test_a_control_item_is_predicted_but_never_shown(build, ann):
    build(control_share=0.5)
    for assignment in claimed(ann).values():
        control = item_of(assignment).control
        assert (assignment["suggestion"] is None) == (assignment["reason"] is None) == control
        assert put(ann, assignment, 1)["suggestion"] is None
        assert Label.objects.latest("pk").shown == assignment["suggestion"]
    assert Item.objects.filter(control=True).count() == 10
    assert not Claim.objects.filter(prediction="").exists()


def test_in_after_mode_it_follows_the_first_choice_and_ignores_it(build, ann, bea):
    build(suggestions="after")
    mine, hers = claimed(ann)[ROADS[0]], claimed(bea)[ROADS[0]]
    assert mine["suggestion"] is None
    shown = put(ann, mine, 1)["suggestion"]
    assert shown
    assert put(bea, hers, 2)["suggestion"] == shown
    put(ann, mine, 3)
    slot = Assignment.objects.get(pk=mine["id"])
    assert (slot.blind_label.answer, slot.blind_label.shown) == (key("aboutir", 1), None)
    assert (slot.label.answer, slot.label.shown) == (key("aboutir", 3), shown)


class Adviser:
    """Gives the roads to sense 3 and, less surely, the talks to sense 2."""

    name = "adviser"

    def opinions(self, lemma):
        sure, unsure = {key("aboutir", 1): 0.1, key("aboutir", 3): 0.9}, {key("aboutir", 2): 0.4}
        targets = item_targets(lemma.items.filter(lemma__lemma="aboutir"))
        return {target: sure if "chemin" in target.text else unsure for target in targets}


def advise(monkeypatch, **options):
    def source(encoder, **own):
        return Source(encoder, Adviser(), **options, **own)

    monkeypatch.setattr("annotation.suggestions.sources.Source", source)


def test_only_a_sense_likelier_right_than_wrong_is_marked_and_the_label_says_which(
    build, ann, monkeypatch, fake_encoder
):
    advise(monkeypatch, alone=True)
    build()
    mine = claimed(ann)
    road, talk = mine[ROADS[0]], mine[TALKS[0]]
    assert [sense["probability"] for sense in road["suggestion"]] == [0.9, 0.1]
    assert (road["suggestion_marked"], talk["suggestion_marked"]) == (True, False)
    put(ann, road, 1), put(ann, talk, 1)
    history = client_for(ann).send("GET", "campaigns/verbs/history/").json()["results"]
    assert [(one["answer"]["shown"], one["answer"]["shown_marked"]) for one in history] == [
        (talk["suggestion"], False),
        (road["suggestion"], True),
    ]
    assert not fake_encoder


def test_an_adviser_is_one_more_cue(build, ann, monkeypatch):
    def chance():
        ranking = claimed(ann)[ROADS[0]]["suggestion"]
        return next(sense["probability"] for sense in ranking if sense["key"] == key("aboutir", 3))

    build()
    alone = chance()
    advise(monkeypatch)
    assert alone + 0.1 < chance() < 1


def test_turning_them_off_hides_what_was_prepared(build, ann):
    campaign = build()
    Campaign.objects.update(suggestions="off")
    assert not any(assignment["suggestion"] for assignment in claimed(ann).values())
    assert label(ann, claim(campaign, ann)[0], 1).label.shown is None


def test_a_new_encoder_never_uses_the_old_ones_vectors(build, ann, boss, fake_encoder):
    campaign = build()
    before, encoded = claimed(ann), len(fake_encoder)
    change_encoder(campaign, "another/model", actor=boss)
    assert not any(assignment["suggestion"] for assignment in claimed(ann).values())
    prepare(campaign)
    assert claimed(ann)[ROADS[0]]["suggestion"] not in (None, before[ROADS[0]]["suggestion"])
    change_encoder(campaign, "", actor=boss)
    prepare(campaign)
    assert claimed(ann) == before
    assert len(fake_encoder) == 2 * encoded
