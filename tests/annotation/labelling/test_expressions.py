"""Labels that say that their target is part of an expression."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.answers import ExtentAnswer, expression_in
from annotation.labelling import flags
from annotation.models import Item
from annotation.revisions.applying import preview_revision
from annotation.revisions.drafting import draft_merge
from core.errors import PolysemeError
from tests.annotation.adjudication.acts import disputes, finish, rule
from tests.annotation.exports.gold import csv_rows, json_rows
from tests.annotation.labelling.expression_campaign import (
    in_place,
    make_expression_campaign,
    slot_on,
)
from tests.annotation.revisions.acts import Manager, gloss, newer_dump
from tests.builders import claim, client_for, command, key, label, make_campaign, member

BOTH = ("mettre", "mettre en place")


@pytest.fixture
def campaign(staffed):
    return staffed(make_expression_campaign())


def offers(user, slot, spans=""):
    query = f"?spans={spans}" * bool(spans)
    return client_for(user).send("GET", f"assignments/{slot.pk}/expressions/{query}")


def listed(user, slot, spans=""):
    found = offers(user, slot, spans).json()["expressions"]
    return [(each["lemma"], each["spans"], len(each["senses"]) - 1) for each in found]


def gold_of(slot):
    item = Item.objects.get(pk=slot.item_id)
    return item.decision.answers if item.decision else item.status


@settings(max_examples=50)
@given(
    st.text(min_size=1), st.text(), st.lists(st.tuples(st.integers(0, 20_000), st.integers(0, 99)))
)
def test_any_reading_is_read_back(lemma, sense, spans):
    said = ExtentAnswer(lemma, "NOUN", tuple(spans), sense)
    assert expression_in(said.answer) == said
    assert expression_in(said.answer.replace("mwe:", "mwe:0", 1)) is None


def test_the_expressions_that_fit_are_offered_and_any_words_can_be_marked(campaign, ann, bea):
    slot = slot_on(campaign, ann)
    in_place_offer = ("mettre en place", [[3, 6], [12, 20]], 3)
    assert listed(ann, slot) == [("mettre tout", [[3, 11]], 1), in_place_offer]
    assert listed(ann, slot, "3-6,12-14,15-20")[0] == in_place_offer
    assert listed(ann, slot, "0-2,3-6")[-1] == ("il mettre", [[0, 6]], 0)
    senses = offers(ann, slot).json()["expressions"][1]["senses"]
    assert [sense["key"] for sense in senses] == [*map(in_place, (1, 2, 3, "MISSING_SENSE"))]
    assert listed(ann, slot_on(campaign, ann, "Elle")) == []
    assert [offers(ann, slot, bad).status_code for bad in ("12-20", "3-99", "6-3", "x")] == [
        400
    ] * 4
    assert offers(bea, slot).status_code == 404


@pytest.mark.parametrize(
    "answer",
    [
        in_place(4),
        in_place("OTHER_POS"),
        in_place(key("mettre", 1)),
        in_place(1).replace("3-6,", ""),
        in_place(1).replace("12-20", "12-14,15-20"),
        in_place(1).replace("12-20", "12-99"),
        "mwe:3-6,12-20|VERB|prendre froid|MISSING_SENSE",
        f"mwe:3-6|VERB|mettre|{key('mettre', 1)}",
    ],
)
def test_an_extent_that_cannot_be_is_refused(campaign, ann, answer):
    with pytest.raises(PolysemeError):
        label(ann, slot_on(campaign, ann), answer)
    assert not ann.labels.exists()


def test_a_dispute_on_the_extent_is_decided_reported_and_exported(
    campaign, ann, bea, judge, tmp_path
):
    for user, answer in ((ann, in_place(2)), (bea, 1)):
        label(user, slot := slot_on(campaign, user), answer)
        label(user, slot_on(campaign, user, "Elle"), 2)
    (dispute,) = disputes(campaign, judge)
    assert {vote["label"] for vote in dispute["labels"]} == {in_place(2), key("mettre", 1)}
    assert dispute["senses"][2]["headword"] == "mettre en place (met … en place)"
    report = command("agreement", "verbs", "--report", tmp_path / "r.zip")
    extents = report["extents"]
    assert (extents["items"], extents["differing"], extents["observed"]["value"]) == (2, 1, 0.5)
    assert report["overall"]["items"] == 1

    with pytest.raises(PolysemeError, match="the same words"):
        rule(judge, slot.item, in_place(1), 1)
    rule(judge, slot.item, in_place(3))
    command("export", "verbs", "--out", tmp_path / "a", "--labels")
    row = json_rows(tmp_path / "a/verbs.jsonl")[0]
    said = row["lemma"], row["spans"], row["start"], row["end"], row["gloss"]
    assert said == ("mettre en place", [[3, 6], [12, 20]], 3, 6, gloss(3, "mettre en place"))
    served = client_for(judge).send("GET", "campaigns/verbs/gold/").json()["results"]
    assert row in served
    assert command("score", "verbs")["left_out"] == {"expression": 1}
    labels = {each["label"] for each in csv_rows(tmp_path / "a/labels/labels.csv")[:2]}
    assert labels == {key("mettre en place", 2), f"mwe:3-6|VERB|mettre|{key('mettre', 1)}"}
    command("freeze", "verbs", "v1")
    command("export", "verbs", "--release", "v1", "--out", tmp_path / "b", "--format", "cupt")
    assert "not in the table: 1." in (tmp_path / "b/README.md").read_text()
    rows = (tmp_path / "b/verbs-v1.cupt").read_text().split("\n\n")[0].splitlines()[-5:]
    marks = [line.rpartition("\t")[2].partition(":")[0] for line in rows]
    assert marks == ["*", "1", "*", "1", "1"]


def test_every_page_reads_such_answers(campaign, ann, bea, judge, boss):
    for user, number in ((ann, 1), (bea, "MISSING_SENSE")):
        label(user, slot := slot_on(campaign, user), in_place(number))
        label(user, slot_on(campaign, user, "Elle"), 2)
    rule(judge, slot.item, in_place(2))
    lemma, client = slot.item.lemma_id, client_for(boss)
    for page in (
        f"agreement/{lemma}/",
        f"agreement/{lemma}/sentences/",
        "gold/items/?lemma=mettre",
    ):
        assert "mettre en place" in client.get(f"/campaigns/verbs/{page}").text
    assert "Agreement on extents" in client.get("/campaigns/verbs/agreement/").text
    assert client.get(f"/campaigns/verbs/lab/{lemma}/").status_code == 200
    history = client.send("GET", f"items/{slot.item_id}/evidence/").json()["history"]
    assert history[0]["answers"] == ["mettre en place · 2. Sens 2 de mettre en place."]
    own = client_for(ann).send("GET", "campaigns/verbs/history/").json()
    assert list(own["expressions"]) == [in_place(1)]


def test_a_drawn_expression_may_be_its_verb_alone(staffed, ann, tmp_path):
    campaign = staffed(make_expression_campaign(["mettre en place"], overlap=1))
    slot = slot_on(campaign, ann, lemma="mettre en place")
    alone = offers(ann, slot).json()["expressions"][-1]
    label(ann, slot, alone["senses"][1]["key"])
    command("export", "verbs", "--out", tmp_path, "--format", "conllu")
    assert f"root\t_\tSense={key('mettre', 2)}\n" in (tmp_path / "verbs.conllu").read_text()


def test_a_move_keeps_the_meaning_even_of_a_late_answer(campaign, ann, bea, boss):
    first, late = slot_on(campaign, ann), slot_on(campaign, bea)
    label(ann, first, in_place(1))
    manager = Manager(campaign, boss)
    manager.move(newer_dump((), "a", (), {"mettre": (1, 2), "mettre en place": (2, 3, 1)}))
    label(bea, late, in_place(1), senses_version=0)
    assert gold_of(first) == [in_place(3)]
    move = manager.move(newer_dump((), "b", (), {"mettre": (1, 2)}))
    assert gold_of(first) == "open"
    manager.undo(move)
    assert gold_of(first) == [in_place(3)]


def test_a_revision_of_the_expression_reaches_its_hosts_and_stays_blind(staffed, ann, bea, boss):
    campaign = staffed(make_expression_campaign(BOTH))
    for user, number in ((ann, 1), (bea, 2)):
        label(user, slot := slot_on(campaign, user), in_place(number))
    lemma = campaign.lemmas.get(name="mettre en place")
    draft = draft_merge(lemma, [key(lemma.name, 1), key(lemma.name, 2)])
    campaign.members.filter(user=boss).update(is_annotator=True)
    finish(campaign, boss, lemma.name)
    assert preview_revision(member(campaign, boss), draft) is None
    finish(campaign, boss, "mettre")
    assert Manager(campaign, boss).apply(draft).effect["disputes_ended"] == 1
    assert gold_of(slot) == [in_place(draft.successors[key(lemma.name, 1)])]


def test_any_marked_words_take_a_tagsets_labels_and_follow_its_revisions(staffed, ann, boss):
    campaign = staffed(make_expression_campaign(senses={"*": 3}, overlap=1))
    slot = slot_on(campaign, ann)
    (offer,) = offers(ann, slot, "3-6,12-20").json()["expressions"]
    label(ann, slot, offer["senses"][1]["key"])
    merge = Manager(campaign, boss).apply(draft_merge(slot.item.lemma, [key("*", 1), key("*", 2)]))
    assert gold_of(slot) == [in_place(merge.successors[key("*", 2)])]


def test_in_a_plain_text_an_inflected_word_is_told_by_its_neighbours(staffed, ann):
    senses = dict.fromkeys(("place", "mettre en place", "faire place", "prendre place"), 2)
    campaign = staffed(make_campaign(senses=senses, sentences=[("place", "Il a pris [place].")]))
    (slot,) = claim(campaign, ann)
    assert [offer[0] for offer in listed(ann, slot, "5-15")] == ["prendre place", "pris place"]


@pytest.mark.parametrize(("lemma", "pieces"), [("mettre en scène", 2), ("mettre", 1)])
def test_a_mended_expression_keeps_its_gaps_while_it_is_one(staffed, ann, boss, lemma, pieces):
    campaign = staffed(make_expression_campaign(["mettre en place"]))
    slot = slot_on(campaign, ann, lemma="mettre en place")
    flags.flag_item(annotator=ann, assignment_id=slot.pk, reason="lemma")
    flags.mend_item(member(campaign, boss), slot.item_id, lemma=lemma, start=3, end=6)
    assert len(campaign.items.kept().get().occurrence.spans) == pieces
    corpus = campaign.corpora.get()
    assert corpus.occurrence_count == corpus.occurrences.count()
