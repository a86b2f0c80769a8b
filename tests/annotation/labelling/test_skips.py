from annotation.adjudication.decisions import Verdict, decide
from annotation.labelling.skips import skip_item, skipped_claims, take_back_skipped
from tests.builders import claim, client_for, label, label_all, make_campaign, member


def test_a_skipped_item_goes_to_colleagues_and_can_be_taken_back_while_free(staffed, ann, bea):
    campaign = staffed(make_campaign(senses={"aboutir": 3}, per_lemma=3, overlap=1))
    first, second, _third = claim(campaign, ann, 3)
    for slot in (first, second, second):
        skip_item(annotator=ann, assignment_id=slot.pk)
    assert len(label_all(campaign, ann)) == 1
    assert claim(campaign, bea) == [first]

    take_back_skipped(member(campaign, ann))
    assert claim(campaign, ann, 3) == [second]


def test_a_skip_that_arrives_after_the_label_undoes_nothing(campaign, ann):
    [slot] = claim(campaign, ann)
    receipt = label(ann, slot, 1)
    skip_item(annotator=ann, assignment_id=slot.pk)
    slot.refresh_from_db()
    assert (slot.annotator, slot.label) == (ann, receipt.label)
    assert not skipped_claims(member(campaign, ann))


def test_an_item_sent_back_stays_with_its_annotator_through_skips(staffed, ann, bea, judge):
    campaign = staffed(make_campaign(senses={"aboutir": 3}, per_lemma=1))
    [slot] = claim(campaign, ann)
    skip_item(annotator=ann, assignment_id=slot.pk)
    label(ann, slot, 1)
    label_all(campaign, bea, lambda item: 2)
    decide(adjudicator=judge, item_id=slot.item_id, verdict=Verdict(action="send_back"))
    [returned] = claim(campaign, ann)

    skip_item(annotator=ann, assignment_id=returned.pk)
    assert claim(campaign, ann) == []
    assert not campaign.assignments.free()
    take_back_skipped(member(campaign, ann))
    assert claim(campaign, ann) == [returned]


def test_only_skips_that_can_come_back_are_counted_and_every_page_has_them(staffed, ann, bea):
    campaign = staffed(make_campaign(senses={"aboutir": 3}, per_lemma=2, overlap=1))
    for slot in claim(campaign, ann, 2):
        skip_item(annotator=ann, assignment_id=slot.pk)
    label(bea, claim(campaign, bea)[0], 1)
    client = client_for(ann)

    assert client.send("GET", "campaigns/verbs/skips/").json() == {"count": 1}
    aside = client.send("GET", "campaigns/verbs/history/").json()["aside"]
    assert [(one["skipped"], one["filled"]) for one in aside] == [(True, False), (True, True)]
    assert client.get("/campaigns/verbs/label/lemmas/").context["rows"][0]["skipped"] == 1
    assert client.get("/campaigns/verbs/").context["skipped"] == 1
    assert "Take back your skipped items" in client.get("/").text

    label_all(campaign, bea)
    assert "/campaigns/verbs/label/" not in client.get("/").text
