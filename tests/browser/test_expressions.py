"""Marking an expression in the workspace, and adjudicating its extent."""

from playwright.sync_api import expect

from annotation.models import Item
from tests.annotation.labelling.expression_campaign import in_place, make_expression_campaign
from tests.browser.adjudication import open_screen, press
from tests.browser.chromium import assert_accessible
from tests.browser.workspace import expect_saved, open_workspace, stored
from tests.builders import key
from tests.corpora.test_expressions import PUT


def test_one_key_finds_the_expression_and_the_adjudicator_sees_both_extents(
    page_for, staffed, ann, bea, judge
):
    staffed(make_expression_campaign(sentences=[PUT]))
    page = open_workspace(page_for(ann))
    press(page, "w")
    expect(page.locator("#expression-rows li").last).to_contain_text("mettre en place")
    assert_accessible(page)
    press(page, "2")
    expect(page.locator("#sentence mark")).to_have_text(["met", "en place"])
    press(page, "2")
    expect_saved(page)
    page.reload()
    expect(page.locator("#undo")).to_be_enabled()
    press(page, "z")
    expect(page.locator("#senses [aria-current]")).to_contain_text("Sens 2 de mettre en place")
    assert stored(ann) == [("Il met tout en place", in_place(2))]

    page = open_workspace(page_for(bea))
    press(page, "w")
    expect(page.locator("#expression-words :focus")).to_have_text("met")
    press(page, "ArrowRight ArrowRight Space")
    expect(page.locator("#expression-rows")).to_contain_text("not in the inventory")
    press(page, "Enter m Enter")
    expect_saved(page)
    assert stored(bea)[0][1] == "mwe:3-6,12-14|VERB|mettre en|MISSING_SENSE"

    page = open_screen(page_for(judge), Item.objects.get())
    expect(page.locator("#contenders mark")).to_have_text(["met … en", "met … en place"])
    page.locator("#contenders button", has_text="Sens 2").click()
    expect_saved(page)
    assert Item.objects.get().decision.answers == [in_place(2)]


def test_it_works_in_reading_order(page_for, staffed, ann):
    staffed(make_expression_campaign(order="text"))
    page = page_for(ann)
    page.goto("/campaigns/verbs/label/")
    expect(page.locator("#text [aria-current]")).to_have_text("met")
    press(page, "w")
    page.locator("#expression-rows button", has_text="en place").click()
    expect(page.locator("#read-as")).to_contain_text("met … en place")
    press(page, "3")
    expect(page.locator("#read-as")).to_be_hidden()
    press(page, "1")
    expect_saved(page)
    assert [answer for _text, answer in stored(ann)] == [in_place(3), key("mettre", 1)]
