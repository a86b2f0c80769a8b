from playwright.sync_api import expect

from tests.annotation.revisions.acts import items_of, juger
from tests.annotation.systems.acts import make_gold, predict
from tests.browser.chromium import assert_accessible
from tests.builders import run_jobs


def test_a_manager_imports_a_systems_answers_and_reads_its_errors(
    campaign, ann, bea, boss, page_for, tmp_path
):
    make_gold(campaign, (ann, bea))
    predict(campaign, "baseline", [1] * 5)
    keys = tmp_path / "tagger.key.txt"
    keys.write_text("".join(f"{item.key} {juger(2)}\n" for item in items_of(campaign)))
    page = page_for(boss)
    page.goto("/campaigns/verbs/import-labels/")
    page.get_by_label("A system's").check()
    page.get_by_label("Files").set_input_files(keys)
    page.get_by_role("button", name="Upload and preview").click()
    page.get_by_role("button", name="Import", exact=True).click()
    page.wait_for_url("**/jobs/*/")
    run_jobs("import_predictions")
    page.get_by_role("link", name="See the scores").click()
    expect(page.get_by_role("row", name="tagger").first).to_contain_text("20.0")
    assert_accessible(page)
    page.get_by_role("link", name="tagger").click()
    page.get_by_role("link", name="juger").click()
    expect(page.get_by_role("heading", name="4 sentences that it gets wrong")).to_be_visible()
