from playwright.sync_api import expect

from tests.annotation.lab.campaigns import labelled_campaign
from tests.browser.chromium import assert_accessible
from tests.builders import run_jobs


def test_the_lab_leads_from_a_map_to_the_adjudicator_and_to_a_merge(
    page_for, staffed, ann, bea, boss, fake_encoder
):
    labelled_campaign(staffed, ann, bea)
    page = page_for(boss)
    page.goto("/campaigns/verbs/lab/")
    page.get_by_role("link", name="aboutir").click()
    page.get_by_role("button", name="Compute").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_jobs("sense_lab")

    pointed = page.locator(".pointed > div:visible")
    page.get_by_role("listbox").get_by_role("option").first.hover(force=True)
    expect(pointed).to_contain_text("Sens 1 de aboutir.")
    page.get_by_role("listbox").press("ArrowDown")
    expect(pointed).to_contain_text("Sens 2 de aboutir.")
    page.keyboard.press("d")
    expect(pointed.locator(".tag")).to_have_text(["1 label", "1 label"])
    assert_accessible(page)

    suspect = page.locator(".suspect").first
    expect(suspect.locator(".sentence")).to_contain_text("trois17")
    suspect.get_by_role("button", name="Send to the adjudicator").click()
    expect(suspect).to_contain_text("waits for an adjudicator")

    page.get_by_role("link", name="Preview the merge").first.click()
    expect(page.locator("main")).to_contain_text("Sens 2 de aboutir.")
    assert "/merge/?sense=" in page.url
