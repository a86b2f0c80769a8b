"""Slips are put right, and nothing typed is lost on the way."""

import pytest
from playwright.sync_api import expect

from annotation.campaigns.lifecycle import set_status
from annotation.models import Campaign, Flag
from tests.browser.chromium import assert_accessible
from tests.browser.workspace import answer, expect_saved, open_workspace, sentence, stored
from tests.builders import make_campaign


@pytest.fixture
def campaign(staffed, transactional_db):
    return staffed(make_campaign(senses={"aboutir": 11}, per_lemma=5))


@pytest.fixture
def page(page_for, campaign, ann):
    return open_workspace(page_for(ann))


def test_a_comment_added_to_a_label_is_sent_though_the_page_is_reloaded(page, ann):
    page.keyboard.type("1znSense 2?")
    page.reload()
    expect(page.locator("#previous")).to_contain_text("Sense 2?")
    expect_saved(page)
    assert ann.assignments.get(label__isnull=False).label.comment == "Sense 2?"

    page.keyboard.type("mTo end in a poi")
    page.reload()
    answer(page, "m")
    expect(page.get_by_label("What does it mean here?")).to_have_value("To end in a poi")


def test_a_flag_takes_the_comment_and_can_be_withdrawn(page):
    flagged = sentence(page)
    page.keyboard.type("nIt is a noun.\nf\n")
    expect_saved(page)
    assert list(Flag.objects.values_list("comment", "resolved")) == [("It is a noun.", False)]

    page.reload()
    expect(page.locator("#previous")).to_contain_text("Wrong lemma")
    answer(page, "z", "f")
    assert_accessible(page)
    page.keyboard.press("w")
    expect_saved(page)
    assert Flag.objects.get().resolved
    page.reload()
    assert sentence(page) == flagged


def test_a_double_click_skips_once_and_a_key_that_no_sense_has_does_nothing(page, ann):
    page.get_by_role("button", name="Skip").dblclick()
    assert answer(page, "b", "1") == sentence(page)
    expect_saved(page)
    assert (stored(ann), ann.claims.filter(skipped=True).count()) == ([], 1)


def test_the_history_has_all_that_was_said_after_a_reload_and_a_closing(page, campaign):
    page.keyboard.type("nHard.\nmTo taper.\ns1zf3\n")
    said = [
        "Flagged 1 Sens 1 de aboutir. Part of an idiom",
        "Skipped",
        "Missing senseTo taper. · Hard.",
    ]
    for closed in (False, True):
        expect_saved(page)
        if closed:
            set_status(campaign, Campaign.Status.CLOSED, actor=None)
        page.reload()
        expect(page.locator("#undo")).to_be_enabled()
        page.keyboard.press("h")
        expect(page.locator(".history-row")).to_contain_text(said)


def test_undo_goes_to_an_answer_just_changed_from_the_history(page):
    oldest = answer(page, "1")
    page.keyboard.type("11h")
    for stroke in ("ArrowDown", "ArrowDown", "Enter", "2", "z"):
        page.keyboard.press(stroke)
    assert sentence(page) == oldest


def test_a_label_is_removed_and_an_unsent_flag_keeps_its_words(page, ann):
    slip = sentence(page)
    page.keyboard.type("nOops.\n1z")
    answer(page, "Delete")
    expect_saved(page)
    assert not ann.assignments.exclude(label=None).exists()
    expect(page.locator("#retract")).to_be_hidden()

    page.reload()
    assert sentence(page) == slip
    expect(page.locator("#comment")).to_have_value("Oops.")
    answer(page, "f")
    page.locator("#flagging [name=comment]").fill("A noun")
    page.reload()
    answer(page, "f")
    expect(page.locator("#flagging [name=comment]")).to_have_value("A noun")
