"""The demo, before any model has been downloaded."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

from annotation.demo.access import demo_link
from annotation.demo.loading import load_demo
from annotation.models import CampaignLemma, Job
from tests.browser.workspace import answer, expect_saved


def test_the_demo_opens_on_a_sentence_and_its_lab_has_findings(settling_server, new_page):
    load_demo()
    page = new_page(settling_server.url)

    page.goto(urlsplit(demo_link()).path)
    answer(page, "1")
    expect_saved(page)

    page.get_by_role("button", name="Adjudicator").click()
    page.wait_for_url("**/adjudicate/")
    page.goto(f"/campaigns/demo/lab/{CampaignLemma.objects.get(name='toucher').pk}/")
    expect(page.locator(".diagnosis")).to_contain_text("between senses 2 and 7")
    expect(page.locator("main")).to_contain_text("affecter, atteindre")
    expect(page.locator(".frame", has_text="toucher à + noun").first).to_be_visible()
    assert len(Job.objects.get(kind="sense_lab").parameters["lemmas"]) == 8
