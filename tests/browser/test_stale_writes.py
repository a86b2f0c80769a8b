"""A colleague or a manager changes what an open page shows."""

import pytest
from playwright.sync_api import expect

from annotation.models import Item, Ruling
from tests.annotation.adjudication.acts import disagree, rule
from tests.annotation.revisions.acts import Manager, gloss, said
from tests.browser.adjudication import open_screen, outcomes, press
from tests.browser.chromium import assert_accessible
from tests.browser.workspace import answer, expect_saved, open_workspace, sentence, status
from tests.builders import claim, label, make_campaign


@pytest.fixture
def campaign(staffed, transactional_db):
    return staffed(make_campaign(senses={"juger": 6}, per_lemma=4))


@pytest.fixture
def items(campaign, ann, bea):
    return disagree(campaign, ann, bea)


def test_a_verdict_made_before_a_colleagues_is_shown_theirs(page_for, items, judge, boss):
    page = open_screen(page_for(judge), items[0])
    assert sentence(open_screen(page_for(boss), items[0])) != sentence(page)
    rule(boss, items[0], 1, reason="Literal")
    page.keyboard.type("nFigurative\n2")
    expect(status(page)).to_have_text("1 not stored")
    assert outcomes(items[:1]) == [[1]]

    press(page, "3")
    expect(page.locator("#standing")).to_have_text("Gold: 1. Sens 1 de juger. · boss · Literal")
    expect(page.locator("#refused")).to_contain_text("2. Sens 2 de juger.")
    assert_accessible(page)
    press(page, "2")
    expect_saved(page)
    assert outcomes(items) == [[2], [3], "disputed", "disputed"]
    assert Item.objects.get(pk=items[0].pk).decision.reason == "Figurative"


def test_verdicts_queued_offline_follow_each_other_but_no_colleagues(page_for, items, judge, boss):
    page = open_screen(page_for(judge), items[0])
    page.route("**/decision/", lambda route: route.abort())
    press(page, "w 1 z 2 3 ArrowLeft 4")
    rule(boss, items[1], 5)
    page.unroute("**/decision/")
    page.goto("/")
    expect(status(page)).to_have_text("1 not stored")
    assert outcomes(items) == [[2], [5], "disputed", "disputed"]

    page.get_by_role("link", name="Look again").click()
    expect(page.locator("#standing")).to_contain_text("Gold: 5.")
    press(page, "Enter")
    expect_saved(page)
    assert Item.objects.get(pk=items[1].pk).decision.adjudicator == boss


def test_a_refused_verdict_is_never_applied_unasked(page_for, campaign, ann, bea, judge):
    [slot] = claim(campaign, ann)
    label(ann, slot, 1)
    page = open_screen(page_for(judge), slot.item, f"?item={slot.item_id}")
    press(page, "2")
    expect(page.locator("#outbox-refusals")).to_contain_text("still waiting for labels")
    label(bea, claim(campaign, bea)[0], 1)

    page.goto("/", wait_until="networkidle")
    assert (outcomes([slot.item]), Ruling.objects.count()) == ([[1]], 0)
    page.get_by_role("button", name="Send again").click()
    expect(page.get_by_role("link", name="Look again")).to_be_visible()
    assert outcomes([slot.item]) == [[1]]


def test_the_page_stops_when_the_senses_change_and_says_why_an_item_is_back(
    page_for, campaign, ann, boss
):
    page = open_workspace(page_for(ann))
    answer(page, "3")
    expect_saved(page)
    Manager(campaign, boss).merge(2, 3)
    Manager(campaign, boss).split(6)
    withdrawn = answer(page, "6")

    changes = page.get_by_role("dialog", name="The senses have changed")
    expect(changes.locator(".sense-gone")).to_contain_text([gloss(3), gloss(6)])
    expect(changes).to_contain_text("L'autre.")
    expect(page.locator("#outbox-causes")).to_contain_text("A revision took away")
    assert_accessible(page)
    page.keyboard.type("3\n1")
    expect(page.locator("#revised")).to_be_visible()
    assert answer(page, "1") == withdrawn
    expect_saved(page)
    assert said(campaign, ann)[1:] == [gloss(1), gloss(1), None]
    answer(page, "z", "z", "z")
    expect(page.locator(".sense[aria-current]")).to_contain_text(said(campaign, ann)[0])


def test_the_adjudicator_is_stopped_by_a_revision_too(page_for, campaign, items, judge, boss):
    page = open_screen(page_for(judge), items[0])
    Manager(campaign, boss).split(5)
    press(page, "5")
    expect(page.get_by_role("dialog", name="The senses have changed")).to_contain_text("L'autre.")
    press(page, "1 Enter 2")
    expect_saved(page)
    assert outcomes(items) == [[2], "disputed", "disputed", "disputed"]
