"""A sense that the lab finds missing is given to its sentences, and taken back."""

import pytest

from annotation.adjudication.decisions import Verdict, decide
from annotation.campaigns.members import add_member, finish_lemma
from annotation.models import Role
from tests.annotation.lab.campaigns import sentence
from tests.builders import claim, command, key, label, make_campaign, member
from tests.tabs import Tab, browser_of

NEW, FIRST, SECOND = ([key("aboutir", number)] for number in ("r1", 1, 2))


@pytest.fixture
def apart(staffed, ann, bea, judge, fake_encoder):
    """Five items of another topic: agreed on 1, agreed as missing, disputed, overruled, agreed."""
    sentences = [sentence("aboutir", "ab"[n < 5], n) for n in range(20)]
    campaign = staffed(make_campaign(senses={"aboutir": 2}, sentences=sentences))
    items = list(campaign.items.order_by("occurrence")[:5])
    for user, answers in (
        (ann, [1, "MISSING_SENSE", 1, 1, 1]),
        (bea, [1, "MISSING_SENSE", 2, 2, 1]),
    ):
        said = dict(zip(items, answers, strict=True))
        for slot in claim(campaign, user, 100):
            label(
                user,
                slot,
                said.get(slot.item, 1 + slot.item.occurrence_id % 2),
                proposed_gloss="Réussir.",
            )
    decide(adjudicator=judge, item_id=items[3].pk, verdict=Verdict(tuple(SECOND)))
    command("sense_report", "verbs")
    return items


def lab(items, user):
    return Tab(browser_of(user), f"/campaigns/verbs/lab/{items[0].lemma_id}/")


def form_of(items, user):
    page = lab(items, user)
    [link] = page.page.xpath("//form[.//button='Add a sense for these sentences']/@action")
    return Tab(page.client, link)


def gold(items):
    for item in items:
        item.refresh_from_db()
    return [item.decision.answers if item.decision else item.status for item in items]


def test_lines_ticked_in_the_lab_go_straight_to_the_preview(apart, boss):
    page = lab(apart, boss)
    assert set(page.values("//input[@name='items'][@checked]")) == {str(i.pk) for i in apart}
    preview = page.press("Add a sense for these sentences", items=[i.pk for i in apart[:4]])
    assert "Réussir." in preview.text
    preview.press("Apply")
    assert [answers == NEW for answers in gold(apart)] == [True] * 4 + [False]


def test_the_sentences_get_the_sense_and_an_undo_gives_back_what_they_had(apart, boss, judge):
    before = gold(apart)
    form = form_of(apart, boss)
    assert set(form.values("//input[@name='items'][@checked]")) == {str(i.pk) for i in apart}
    preview = form.press("Preview")
    assert "Réussir." in preview.text
    assert "Items that get this sense as gold5" in preview.text
    preview.press("Apply")

    assert gold(apart) == [NEW] * 5
    assert {slot.label.answer for slot in apart[0].assignments.all()} == {*FIRST}
    assert "No group of sentences stands far" in lab(apart, boss).text
    command("sense_report", "verbs")
    assert "No group of sentences stands far" in lab(apart, boss).text

    decide(adjudicator=judge, item_id=apart[4].pk, verdict=Verdict(tuple(SECOND)))
    Tab(browser_of(boss), "/campaigns/verbs/senses/history/1/undo/").press("Apply")
    assert before == [FIRST, ["MISSING_SENSE"], "disputed", SECOND, FIRST]
    assert gold(apart) == [*before[:4], SECOND]
    assert (apart[0].decision.kind, apart[3].decision.adjudicator) == ("unanimous", judge)


def test_a_manager_who_labelled_them_leaves_them_to_the_adjudicator(apart, ann):
    campaign = apart[0].campaign
    add_member(campaign, ann, Role.MANAGER, actor=None)
    finish_lemma(member(campaign, ann), apart[0].lemma)
    form_of(apart, ann).press("Preview").press("Apply")

    assert gold(apart) == [FIRST, NEW, "disputed", SECOND, FIRST]
    assert [item.needs_review for item in apart] == [True, False, False, True, True]
    assert "No group of sentences stands far" in lab(apart, ann).text


def test_the_proposals_are_offered_only_while_some_wait(apart, boss, judge):
    assert "Read the proposals" in lab(apart, boss).text
    decide(adjudicator=judge, item_id=apart[1].pk, verdict=Verdict(tuple(FIRST)))
    assert "Read the proposals" not in lab(apart, boss).text
