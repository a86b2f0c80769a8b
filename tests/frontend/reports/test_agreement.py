import re
from datetime import timedelta
from html import unescape

import pytest
from django.db.models import F
from django.urls import reverse

from annotation.campaigns.members import add_member, finish_lemma
from annotation.models import Assignment, Label, Role, SenseGroup
from tests.builders import claim, client_for, key, label, label_all, make_campaign, member

DASHBOARD = "/campaigns/verbs/agreement/"


@pytest.fixture
def labelled(campaign, ann, bea):
    """Both give each lemma three 1s and two 2s, except that bea says 3 for aboutir’s 2s."""
    label_all(campaign, ann, lambda item: 1 + item.rank % 5 % 2)
    label_all(campaign, bea, lambda item: 1 + item.rank % 5 % 2 * (1 + (item.rank <= 5)))
    return campaign


def text(user, url, **query):
    response = client_for(user).get(url, query)
    assert response.status_code == 200
    return " ".join(unescape(re.sub("<[^>]*>", " ", response.text)).split())


def lemma_url(campaign, name, rest=""):
    return f"{DASHBOARD}{campaign.lemmas.get(name=name).pk}/{rest}"


def every_url(campaign):
    whole = ["", "report.html", "report.zip", "lemmas.svg", "pairs.svg"]
    lemma = [lemma_url(campaign, "aboutir", rest) for rest in ("", "sentences/", "confusions.svg")]
    return [DASHBOARD + rest for rest in whole] + lemma


def test_only_adjudicators_and_managers_see_any_of_it(labelled, ann, judge, boss, stranger):
    for user, status in ((ann, 403), (stranger, 404), (judge, 200), (boss, 200)):
        client = client_for(user)
        assert {client.get(url).status_code for url in every_url(labelled)} == {status}


def test_a_manager_who_labels_sees_only_finished_lemmas(labelled, ann):
    add_member(labelled, ann, Role.MANAGER, actor=None)
    assert "2 lemmas are hidden" in text(ann, DASHBOARD)
    finish_lemma(member(labelled, ann), labelled.lemmas.get(name="juger"))
    client = client_for(ann)
    page = text(ann, DASHBOARD)
    assert "Cohen’s kappa 1.00" in page
    assert "Labels given 10 / 10" in page
    assert "aboutir" not in page
    assert b"aboutir" not in client.get(DASHBOARD + "report.html").getvalue()
    assert {client.get(url).status_code for url in every_url(labelled)[-3:]} == {404}


def test_the_page_is_sent_again_only_when_a_visible_label_changes(campaign, ann, bea, judge):
    def changed_by(act, viewer):
        client = client_for(viewer)
        shown = {"X-Polyseme-Shown": client.get(DASHBOARD).context["state"]}
        act()
        return client.get(DASHBOARD, headers=shown).status_code == 200

    add_member(campaign, ann, Role.MANAGER, actor=None)
    [slot] = claim(campaign, bea)
    assert not changed_by(lambda: None, judge)
    assert changed_by(lambda: label(bea, slot, 1), judge)
    assert changed_by(lambda: label(bea, slot, 2), judge)
    assert not changed_by(lambda: label(bea, slot, 3), ann)


def test_too_little_to_measure_is_said_in_words(campaign, ann, bea, judge):
    assert "There are no labels yet." in text(judge, DASHBOARD)
    assert "Come back when" in text(judge, lemma_url(campaign, "juger"))
    slots = claim(campaign, ann, 2)
    label(ann, slots[0], 1)
    assert "only one annotator" in text(judge, DASHBOARD)
    label(bea, claim(campaign, bea)[0], 2)
    assert "only one shared item" in text(judge, DASHBOARD)
    assert "only one shared item" in text(judge, lemma_url(campaign, "aboutir"))
    assert {client_for(judge).get(url).status_code for url in every_url(campaign)} == {200}


def test_a_cell_opens_as_many_sentences_as_it_counts(labelled, judge):
    page = client_for(judge).get(lemma_url(labelled, "aboutir")).text
    cells = re.findall(r'<a href="([^"]*one=[^"]*)"[^>]*>(\d+)</a>', page)
    assert [count for _url, count in cells] == ["3", "2"]
    for url, count in cells:
        assert client_for(judge).get(unescape(url)).text.count("<article") == int(count)
    assert "aboutir: 2 sentences" in text(judge, lemma_url(labelled, "aboutir", "sentences/"))


def test_a_dominant_sense_is_explained(staffed, ann, bea, judge):
    campaign = staffed(make_campaign(per_lemma=20))
    label_all(campaign, ann, lambda item: 2 if item.rank == 1 else 1)
    label_all(campaign, bea, lambda item: 2 if item.rank == 2 else 1)
    dashboard = text(judge, DASHBOARD)
    assert dashboard.count("one sense dominates") == 2
    assert "on each run of about 20 items" in dashboard
    page = text(judge, lemma_url(campaign, "aboutir"))
    assert "Sense 1 takes 95% of the labels" in page
    assert "The annotators agree 90% of the time" in page
    assert "nothing is wrong" in text(judge, lemma_url(campaign, "juger"))


def test_the_control_group_stands_beside_the_headline_once_a_suggestion_is_shown(labelled, judge):
    labelled.items.update(control=False)
    labelled.items.filter(lemma__name="juger").update(control=True)
    assert "control group" not in text(judge, DASHBOARD)
    Label.objects.filter(item__control=False).update(shown=[{"key": "k", "probability": 1}])
    assert "(control group) 1.00" in text(judge, DASHBOARD)


def test_special_answers_can_be_left_out(campaign, ann, bea, judge):
    label_all(campaign, ann, lambda item: 1 + item.rank % 2)
    label_all(campaign, bea, lambda item: 1 + item.rank % 2 if item.rank > 1 else "OTHER_POS")
    assert "Observed agreement 0.90" in text(judge, DASHBOARD)
    assert "Observed agreement 1.00" in text(judge, DASHBOARD, special="left-out")


def test_a_confusion_within_a_group_is_agreement_at_the_coarse_level(labelled, judge):
    assert "Groups of senses" not in text(judge, DASHBOARD, level="coarse", coefficient="x")
    senses = [key("aboutir", 2), key("aboutir", 3)]
    lemma = labelled.lemmas.get(name="aboutir")
    SenseGroup.objects.create(lemma=lemma, key="g", gloss="Finir.", senses=senses)
    assert "Cohen’s kappa 1.00" in text(judge, DASHBOARD, level="coarse")
    assert "2+3 Finir." in text(judge, lemma_url(labelled, "aboutir"), level="coarse")
    url = reverse("agreement-sentences", args=["verbs", lemma.pk])
    assert "2 sentences" in text(judge, url, level="coarse", one="g", other="g")


def test_time_left_extends_the_recent_pace(staffed, ann, judge):
    campaign = staffed(make_campaign(per_lemma=10))
    assert "Too few recent labels" in text(judge, DASHBOARD)
    for slot in claim(campaign, ann, 10):
        label(ann, slot, 1, milliseconds=20_000)
    Label.objects.update(created_at=F("created_at") - timedelta(days=2))
    assert Assignment.objects.filter(label=None).count() == 30
    page = text(judge, DASHBOARD)
    assert "recent pace: about 6 days" in page
    assert "about 10 minutes of actual work" in page
