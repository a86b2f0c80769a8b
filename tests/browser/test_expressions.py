"""Marking an expression in the workspace, and adjudicating its extent."""

from playwright.sync_api import expect

from annotation.models import Item
from tests.annotation.labelling.expression_campaign import in_place, make_expression_campaign
from tests.browser.adjudication import open_screen, press
from tests.browser.chromium import assert_accessible
from tests.browser.workspace import expect_saved, open_workspace, stored
from tests.corpora.test_expressions import PUT


def test_one_key_finds_the_expression_and_the_adjudicator_sees_both_extents(
    page_for, staffed, ann, bea, judge
):
    staffed(make_expression_campaign(sentences=[PUT]))
    page = open_workspace(page_for(ann))
    press(page, "w")
    expect(page.locator("#expression-rows li").first).to_contain_text("mettre en place")
    assert_accessible(page)
    page.screenshot(path="/tmp/expr-tools/1.png")
    press(page, "1")
    expect(page.locator("#sentence mark")).to_have_text(["met", "en place"])
    press(page, "2")
    expect_saved(page)
    page.reload()
    expect(page.locator("#rest-title")).to_have_text("All done")
    press(page, "z")
    expect(page.locator("#senses [aria-current]")).to_contain_text("Sens 2 de mettre en place")
    page.screenshot(path="/tmp/expr-tools/2.png")
    assert stored(ann) == [("Il met tout en place", in_place(2))]

    page = open_workspace(page_for(bea))
    press(page, "w")
    expect(page.locator("#expression-words :focus")).to_have_text("met")
    press(page, "ArrowRight ArrowRight Space")
    expect(page.locator("#expression-rows")).to_contain_text("not in the inventory")
    page.screenshot(path="/tmp/expr-tools/3.png")
    press(page, "Enter m Enter")
    expect_saved(page)
    assert stored(bea)[0][1] == "mwe:3-6,12-14|VERB|mettre en|MISSING_SENSE"

    page = open_screen(page_for(judge), Item.objects.get())
    expect(page.locator("#contenders mark")).to_have_text(["met … en", "met … en place"])
    page.screenshot(path="/tmp/expr-tools/4.png")
    page.locator("#contenders button", has_text="Sens 2").click()
    expect_saved(page)
    assert Item.objects.get().decision.answers == [in_place(2)]
