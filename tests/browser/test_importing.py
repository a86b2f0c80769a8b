from playwright.sync_api import expect

from annotation.models import Campaign
from corpora.models import Corpus
from tests.browser.chromium import assert_accessible
from tests.builders import run_jobs
from tests.corpora.samples import webanno_project, write


def test_a_manager_moves_a_project_in_and_reads_its_concordance(campaign, boss, page_for, tmp_path):
    page = page_for(boss)
    page.goto("/corpora/")
    page.get_by_role("link", name="Move in from INCEpTION").click()
    page.get_by_label("Files").set_input_files(write(tmp_path, "old.zip", webanno_project()))
    page.get_by_role("button", name="Upload and preview").click()
    expect(page.get_by_role("radio", name="WordSense › value")).to_be_checked()
    assert_accessible(page)
    page.get_by_role("button", name="Import").click()
    page.wait_for_url("**/jobs/*/")
    run_jobs("import_webanno")
    page.get_by_role("link", name="Search the corpus").click()
    page.get_by_role("link", name="juger").click()
    expect(page.get_by_role("main").locator("mark")).to_have_text(["juge"] * 4)
    assert_accessible(page)
    assert Campaign.named("old").items.filter(status="decided").count() == 2


def test_a_manager_says_which_column_of_a_concordance_is_which(campaign, boss, page_for, tmp_path):
    lines = "Texte\tAvant\tMot\tAprès\nroman\tLe petit lac\tgèle\tchaque hiver .\n"
    page = page_for(boss)
    page.goto("/new-corpus/")
    page.get_by_label("Files").set_input_files(write(tmp_path, "lac.tsv", lines))
    page.get_by_role("button", name="Upload and preview").click()
    chosen = {"Document": "1", "Left context": "2", "Target word": "3", "Right context": "4"}
    for column, number in chosen.items():
        page.get_by_label(column).select_option(number)
    page.get_by_label("Sentence").select_option("none")
    page.get_by_label("Lemma of every row").fill("geler")
    assert_accessible(page)
    page.get_by_role("button", name="Read the table so").click()
    expect(page.get_by_role("main").locator("mark")).to_have_text("gèle")
    page.get_by_role("button", name="Import").click()
    page.wait_for_url("**/jobs/*/")
    run_jobs("import_corpus")
    assert Corpus.named("lac").sentences.get().text == "Le petit lac gèle chaque hiver."
