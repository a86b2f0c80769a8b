"""Coming back to a form."""

from playwright.sync_api import expect

from annotation.campaigns.guidelines import set_guidelines
from annotation.campaigns.lifecycle import set_status
from annotation.models import Campaign, Job


def test_a_failed_job_leads_back_to_what_was_typed_and_can_be_tried_again(page_for, campaign, boss):
    page = page_for(boss)
    page.goto("/new-inventory/wiktionary/")
    page.locator("[name=name]").fill("mine")
    page.locator("[name=contact]").fill("lab@example.org")
    page.locator("textarea").fill("filer\nlier")
    page.locator("main .primary").click()
    page.wait_for_url("**/jobs/*/")
    Job.objects.update(status="failed", error="Wiktionary did not answer.")

    page.get_by_role("link", name="Go back").click()

    expect(page.locator("textarea")).to_have_value("filer\nlier")
    page.locator("main .primary").click()
    page.wait_for_url("**/jobs/*/")
    assert Job.objects.filter(kind="fetch_inventory").count() == 2


def test_the_same_form_sent_after_back_works_again(page_for, campaign, boss):
    page = page_for(boss)
    page.goto("/campaigns/verbs/rules/?first")
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    set_status(Campaign.objects.get(), Campaign.Status.OPEN, actor=None)

    page.go_back()
    page.get_by_role("button", name="Pause").click()

    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    assert Campaign.objects.get().status == "paused"


def test_text_carried_to_another_language_still_names_what_it_replaces(page_for, campaign, boss):
    page = page_for(boss)
    page.goto("/campaigns/verbs/guidelines/")
    page.locator("textarea").fill("Mine")
    set_guidelines(campaign, None, "Theirs", actor=boss)

    page.get_by_role("button", name="Français").click()
    expect(page.locator(".guidelines")).to_have_text("Theirs")
    expect(page.locator("textarea")).to_have_value("Mine")
    page.locator("main .primary").click()

    expect(page.locator(".notice.pinned")).to_be_visible()
    assert Campaign.objects.get().guidelines == "Theirs"
