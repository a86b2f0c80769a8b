"""Whenever a key can label, the sentence, its target and the save status are on screen."""

import pytest
from playwright.sync_api import expect

from annotation.models import Campaign
from tests.annotation.adjudication.acts import disagree
from tests.browser.adjudication import open_screen
from tests.browser.workspace import answer, open_workspace
from tests.builders import make_campaign

_IN_VIEW = """() => ["#sentence mark", "#outbox-status"].every((selector) => {
  const node = document.querySelector(selector);
  const {left, right, top, bottom} = node.getBoundingClientRect();
  const x = (left + right) / 2;
  const dialog = document.querySelector("dialog[open]")?.getBoundingClientRect();
  // Behind a modal dialog nothing can be hit.
  if (dialog) return !node.matches("mark") || (top >= 0 && bottom <= dialog.top);
  return [top + 3, bottom - 3].every((y) => node.contains(document.elementFromPoint(x, y)));
})"""
_LINES_CUT = """() => {
  const stage = document.querySelector("#stage").getBoundingClientRect();
  const text = new Range();
  text.selectNodeContents(document.querySelector("#sentence"));
  const crosses = ({top, bottom}) =>
    [stage.top, stage.bottom].some((y) => top + 3 < y && y < bottom - 3);
  return [...text.getClientRects()].filter(crosses).length;
}"""
_CLAUSE = "et la commission, réunie de nouveau, en a longuement débattu, "


def expect_page(page, condition):
    # `wait_for_function` would need a policy that allows `eval`.
    for _ in range(100):
        if page.evaluate(condition):
            return
        page.wait_for_timeout(50)
    pytest.fail(f"Not at {page.viewport_size}: {condition}")


def test_with_a_long_entry_any_panel_and_any_window(page_for, staffed, ann):
    staffed(make_campaign(senses={"laisser": 26}, per_lemma=6))
    Campaign.objects.update(guidelines="Prefer the narrower sense.")
    page = page_for(ann, viewport={"width": 768, "height": 1024})
    page.goto("/campaigns/verbs/label/")
    expect(page.locator("#campaign-guidelines")).to_be_in_viewport()
    open_workspace(page)
    answer(page, "v", "x")
    page.route("**/label/", lambda route: route.abort())
    for width, height in ((1280, 800), (768, 1024), (640, 360), (360, 600)):
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("scrollTo(0, document.body.scrollHeight)")
        answer(page, "b", "5")
        expect(page.locator("#outbox-network")).to_be_visible()
        expect_page(page, _IN_VIEW)
        page.evaluate("scrollTo(0, 0)")
        answer(page, "f")
        expect_page(page, _IN_VIEW)
        page.keyboard.press("Escape")


def test_no_line_of_a_long_sentence_is_cut(page_for, staffed, ann, bea, judge):
    sentences = [("aboutir", f"{_CLAUSE * n}il [aboutit], {_CLAUSE * n}.") for n in (4, 14)]
    items = disagree(staffed(make_campaign(senses={"aboutir": 3}, sentences=sentences)), ann, bea)
    page = open_screen(page_for(judge), items[0])
    for _ in items:
        expect_page(page, f"() => ({_IN_VIEW})() && !({_LINES_CUT})()")
        page.keyboard.press("s")
