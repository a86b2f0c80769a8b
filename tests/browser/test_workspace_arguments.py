from playwright.sync_api import expect

from tests.annotation.lab.arguments.fakes import TO_SOMETHING, parsed_campaign
from tests.browser.chromium import assert_accessible
from tests.browser.workspace import answer, expect_saved, open_workspace, sentence, start_lemma
from tests.builders import label_all, make_campaign

_UNDERLINED = """() => Object.fromEntries([...CSS.highlights]
  .filter(([name]) => name !== "why").map(([name, spans]) => [
    name,
    [...spans].map((span) => {
        const range = new Range();
        range.setStart(span.startContainer, span.startOffset);
        range.setEnd(span.endContainer, span.endOffset);
        return range.toString();
    }),
]))"""


def test_arguments_are_fetched_and_underlined_only_on_request(page_for, staffed, ann):
    staffed(parsed_campaign([TO_SOMETHING] * 3))
    page, requests = page_for(ann), []
    page.on("request", lambda sent: "/arguments/" in sent.url and requests.append(sent.url))
    answer(open_workspace(page), "1")
    expect_saved(page)
    assert not requests

    places = [page.locator(part).bounding_box() for part in ("#sentence mark", "#senses")]
    page.keyboard.press("r")
    expect(page.locator("#arguments")).to_have_text("subject plan à traité")
    assert places == [page.locator(part).bounding_box() for part in ("#sentence mark", "#senses")]
    assert_accessible(page)
    answer(page, "1")
    assert page.evaluate(_UNDERLINED) == {
        "argument-subject": ["plan"],
        "argument-object": [],
        "argument-complement": ["au", "traité"],
    }
    assert len(requests) == 1

    page.reload()
    expect(page.locator("#arguments")).to_contain_text("traité")
    page.keyboard.press("r")
    expect(page.locator("#arguments")).to_be_hidden()
    assert not any(page.evaluate(_UNDERLINED).values())


def test_a_lemma_ends_with_a_word_about_its_skipped_items(page_for, staffed, ann, bea):
    campaign = staffed(make_campaign(per_lemma=2, overlap=1))
    page = open_workspace(page_for(ann))
    page.keyboard.press("r")
    expect(page.locator("#arguments")).to_contain_text("No parse")
    skipped = answer(page, "s")
    expect(page.locator("#lemma-skipped")).to_be_hidden()
    answer(page, "1")
    expect(page.locator("#lemma-skipped")).to_contain_text("skipped in “aboutir”: 1.")
    page.keyboard.press("t")
    expect(page.locator("#lemma")).to_have_text("aboutir")
    assert sentence(page) == skipped
    expect(page.locator("#lemma-skipped")).to_be_hidden()

    answer(page, "s")
    expect(page.locator("#lemma-skipped")).to_be_visible()
    label_all(campaign, bea)
    start_lemma(page)
    page.keyboard.press("t")
    expect(page.locator("#lemma-skipped-text")).to_contain_text("Colleagues have taken")
