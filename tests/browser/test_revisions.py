"""A manager revises senses, as far as the annotator's screen."""

import pytest
from playwright.sync_api import expect

from annotation.answers import MISSING_SENSE
from annotation.revisions.groups import coarse_keys
from tests.annotation.revisions.acts import Manager, answer_juger, gloss, gold, newer_dump, said
from tests.browser.chromium import assert_accessible
from tests.browser.workspace import open_workspace
from tests.builders import claim, make_campaign, run_jobs


@pytest.fixture
def page(page_for, campaign, ann, bea, boss):
    answer_juger(campaign, ann, [2, 2, 4, MISSING_SENSE], proposed_gloss="Jauger.")
    answer_juger(campaign, bea, [2, 3, 4, MISSING_SENSE])
    page = page_for(boss)
    page.goto("/campaigns/verbs/senses/")
    return page


def follow(page, name):
    page.get_by_role("link", name=name).first.click()
    page.wait_for_load_state()


def preview(page):
    assert_accessible(page)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("This is a preview")).to_be_visible()


def apply(page):
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_role("status")).to_contain_text("is in force")


def test_merging_splitting_grouping_and_undoing(page, campaign):
    assert_accessible(page)
    follow(page, "juger")
    follow(page, "Merge senses")
    page.get_by_label(gloss(2)).check()
    page.get_by_label(gloss(3)).check()
    preview(page)
    page.get_by_role("button", name="Back to the form").click()
    page.get_by_label("Gloss").fill("Estimer.")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".figures")).to_contain_text("Disputes ended1")
    assert_accessible(page)
    apply(page)

    follow(page, "Split 4")
    page.get_by_label("Part 1", exact=True).fill("Trancher.")
    page.get_by_label("Part 2", exact=True).fill("Condamner.")
    page.get_by_label("Example:").select_option("Part 2")
    preview(page)
    page.get_by_label("Reason").fill("Two constructions.")
    apply(page)
    assert_accessible(page)
    campaign.refresh_from_db()
    assert gold(campaign)[:3] == ["Estimer.", "Estimer.", "open"]

    follow(page, "Undo 2")
    apply(page)
    assert gold(campaign)[2] == gloss(4)
    follow(page, "Coarse groups")
    page.get_by_label(gloss(1)).fill("Décider")
    page.get_by_label(gloss(4)).fill("decider")
    preview(page)
    apply(page)
    assert len(set(coarse_keys(campaign)["juger"].values())) == 1
    follow(page, "The whole history")
    expect(page.get_by_text("Two constructions.")).to_be_visible()


def test_a_proposal_becomes_a_sense(page, campaign):
    follow(page, "Inbox")
    assert_accessible(page)
    follow(page, "juger")
    expect(page.get_by_label("Gloss")).to_have_value("Jauger.")
    preview(page)
    apply(page)

    campaign.refresh_from_db()
    assert gold(campaign)[3] == "Jauger."


def test_moving_needs_the_doubtful_links_confirmed(page, campaign):
    newer_dump(order=("Sens 4 du verbe juger.", 1, 2, 3, "Jauger."))
    follow(page, "Move to a newer dump")
    follow(page, "newer")
    expect(page.locator(".figures")).to_contain_text("Doubtful1")

    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_label("I have checked")).to_be_focused()
    page.get_by_label("I have checked").check()
    preview(page)
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_role("heading", name="Revising the senses")).to_be_visible()
    run_jobs("revise")
    expect(page.get_by_role("status")).to_contain_text("Revision 1 is in force")
    follow(page, "Open the senses")

    campaign.refresh_from_db()
    assert gold(campaign)[:3] == [gloss(2), "disputed", "Sens 4 du verbe juger."]


def test_a_sense_chosen_on_a_screen_from_before_a_move_keeps_its_meaning(
    page_for, staffed, ann, boss
):
    campaign = staffed(make_campaign(senses={"juger": 4}))
    page = open_workspace(page_for(ann))
    Manager(campaign, boss).move(newer_dump(order=(4, 1, 2, 3)))
    # Another tab has already been sent the new senses.
    claim(campaign, ann, 5)

    with page.expect_response("**/label/"):
        page.keyboard.press("1")

    assert said(campaign, ann)[0] == gloss(1)
