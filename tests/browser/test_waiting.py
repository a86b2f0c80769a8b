"""The page that waits for a worker goes on by itself."""

from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from annotation.models import Queue, Worker
from core import limits
from tests.browser.chromium import assert_accessible
from tests.builders import label_all, run_jobs


def test_a_page_a_file_and_a_form_come_when_the_worker_is_done(
    page_for, campaign, ann, bea, boss, monkeypatch
):
    monkeypatch.setattr(limits, "ITEMS_IN_A_REQUEST", 1)
    Worker.objects.create(name="one", queue=Queue.DEFAULT, seen_at=timezone.now() + timedelta(1))
    for user in (ann, bea):
        label_all(campaign, user)
    page = page_for(boss)

    def work():
        expect(page.get_by_text("Keep this page open")).to_be_visible()
        run_jobs("call")

    page.goto("/campaigns/verbs/quality/")
    assert_accessible(page)
    work()
    expect(page.get_by_role("link", name="Bring them up to date")).to_be_visible()

    page.goto("/campaigns/verbs/agreement/report.zip")
    with page.expect_download() as download:
        work()
    assert download.value.suggested_filename == "verbs-agreement.zip"
    expect(page.get_by_text("look in your downloads")).to_be_visible()
    page.get_by_role("button", name="Go back").click()
    expect(page.get_by_role("link", name="Bring them up to date")).to_be_visible()

    page.goto("/new-campaign/")
    page.get_by_label("Name", exact=True).fill("more")
    page.get_by_role("button", name="Preview the sample").click()
    work()
    expect(page.get_by_role("button", name="Start the campaign")).to_be_visible()
    expect(page.get_by_label("Name", exact=True)).to_have_value("more")
    page.go_back()
    page.get_by_role("button", name="Go back").click()
    expect(page.get_by_role("button", name="Preview the sample")).to_be_visible()
