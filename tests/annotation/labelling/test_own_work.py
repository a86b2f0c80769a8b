import json

import pytest

from annotation.campaigns.members import finish_lemma
from corpora.models import Sentence
from tests.builders import claim, client_for, key, label, label_all, make_campaign, member


def reading_routes(campaign, slot):
    lemma = slot.item.lemma_id
    names = "history/", f"history/?lemma={lemma}", f"lemmas/{lemma}/", "skips/"
    return [f"campaigns/{campaign.name}/{name}" for name in names] + [
        f"assignments/{slot.pk}/neighbours/"
    ]


def test_nothing_that_an_annotator_reads_changes_with_a_colleagues_answers(campaign, ann, bea):
    own, *_ = claim(campaign, bea, 3)
    label(bea, own, 1)
    client = client_for(bea)

    def everything():
        page = client.get("/campaigns/verbs/label/lemmas/").context["rows"]
        return [client.send("GET", path).json() for path in reading_routes(campaign, own)], page

    before = everything()
    first, second, *others = claim(campaign, ann, 10)
    for slot in (first, *others):
        label(ann, slot, 2, comment="secret", unsure=True)
    client_for(ann).send("PUT", f"assignments/{second.pk}/flag/", {"reason": "idiom"})
    assert everything() == before
    assert before[0][0]["results"][0]["answer"]["label"] == key("aboutir", 1)


@pytest.mark.parametrize(
    ("method", "action"), [("GET", "neighbours"), ("PUT", "skip"), ("PUT", "flag")]
)
def test_a_colleagues_assignment_is_not_found(campaign, ann, bea, method, action):
    [slot] = claim(campaign, ann)
    answer = client_for(bea).send(method, f"assignments/{slot.pk}/{action}/", {"reason": "span"})
    assert answer.status_code == 404


def test_history_is_paged_last_answered_first_and_leaves_out_finished_lemmas(staffed, ann):
    campaign = staffed(make_campaign(per_lemma=101))
    slots = label_all(campaign, ann)
    label(ann, slots[0], 2)
    client = client_for(ann)
    first = client.send("GET", "campaigns/verbs/history/").json()
    second = client.get(first["next"]).json()
    listed = [row["id"] for row in first["results"] + second["results"]]
    assert listed == [slot.pk for slot in [slots[0], *slots[:0:-1]]]

    lemma = slots[0].item.lemma
    finish_lemma(member(campaign, ann), lemma)
    assert lemma.name not in json.dumps(client.send("GET", "campaigns/verbs/history/").json())
    asked_for = client.send("GET", f"campaigns/verbs/history/?lemma={lemma.pk}").json()
    assert len(asked_for["results"]) == 101


@pytest.mark.parametrize(
    ("query", "status"), [("lemma=x", 400), (f"lemma={10**30}", 200), ("cursor=x", 404)]
)
def test_history_answers_a_bad_query_calmly(campaign, ann, query, status):
    assert client_for(ann).send("GET", f"campaigns/verbs/history/?{query}").status_code == status


def test_neighbours_stop_at_the_edge_of_the_document(campaign, ann):
    Sentence.objects.filter(position__lt=2).update(document="earlier")
    slots = claim(campaign, ann, 5)
    [slot] = [slot for slot in slots if slot.item.occurrence.sentence.position == 3]
    assert client_for(ann).send("GET", f"assignments/{slot.pk}/neighbours/").json() == {
        "before": ["La phrase 2 fait aboutir le projet."],
        "after": ["La phrase 4 fait aboutir le projet.", "La phrase 0 fait juger le projet."],
    }
