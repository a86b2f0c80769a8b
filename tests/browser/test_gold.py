import zipfile

from playwright.sync_api import expect

from tests.browser.chromium import assert_accessible
from tests.builders import command, label_all, run_jobs


def test_a_manager_freezes_a_release_downloads_it_and_compares(page_for, campaign, ann, bea, boss):
    for user in ann, bea:
        label_all(campaign, user)
    command("freeze", "verbs", "v0")
    page = page_for(boss)
    page.goto("/campaigns/verbs/gold/")
    page.get_by_label("Name").fill("v1.0")
    page.get_by_role("button", name="Freeze the gold").click()
    page.wait_for_url("**/jobs/*/")
    run_jobs("freeze")
    page.get_by_role("link", name="Open the release").click()

    page.get_by_label("Format").select_option("CoNLL-U")
    page.get_by_text("Options").click()
    page.get_by_label("Train, dev and test").fill("80, 0, 20")
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "verbs-v1.0-conllu.zip"
    with zipfile.ZipFile(download.value.path()) as archive:
        assert archive.read("verbs-v1.0-conllu/test/verbs-v1.0-test.conllu").count(b"Sense=") == 2

    page.goto("/campaigns/verbs/gold/")
    assert_accessible(page)
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_role("heading", name="From v0 to v1.0")).to_be_visible()


def test_the_gold_is_read_and_a_page_of_it_redecided(page_for, campaign, ann, bea, judge):
    for user in ann, bea:
        label_all(campaign, user)
    page = page_for(judge)
    page.goto("/campaigns/verbs/gold/items/?lemma=juger")
    page.get_by_label("Tick this page").check()
    page.locator("[name=item]").first.uncheck()
    page.get_by_label("What to do").select_option("3. Sens 3 de juger.")
    page.get_by_label("Reason").fill("As agreed.")
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_text("Done for 4 items.")).to_be_visible()
    assert_accessible(page)
    page.locator(".gold-lines a").last.click()
    expect(page.get_by_role("row", name="As agreed.")).to_contain_text("3. Sens 3 de juger.")
