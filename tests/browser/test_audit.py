"""An audit, from the upload of a tagger's table to its report."""

import csv
import re

from playwright.sync_api import expect

from annotation.models import Campaign
from tests.annotation.audits.builders import SENSES, make_audit, number_of, tag_rows, write_table
from tests.browser.chromium import assert_accessible
from tests.browser.workspace import expect_saved, open_workspace, sentence
from tests.builders import label_all, make_inventory, run_jobs


def start_audit(page, table):
    page.goto("/")
    page.get_by_role("link", name="Audit automatic tags").click()
    page.get_by_label("Files").set_input_files(table)
    page.get_by_role("button", name="Upload and preview").click()
    expect(page.locator("tbody tr").first).to_contain_text("__ws_1_aboutir__verb__1")
    page.get_by_label("Tagger").fill("EuroToy")
    page.get_by_label("Or tags for each lemma").fill("3")
    page.get_by_role("button", name="Start the audit").click()
    page.wait_for_url("**/jobs/*/")
    run_jobs()
    page.reload()
    expect(page.locator("main")).to_contain_text("Tags to judge: 6 of 10.")


def judge_all(page, keys):
    """One key a tag, also where the lemma changes."""
    open_workspace(page, "tags")
    for key in keys:
        text = sentence(page)
        number, lemma = re.search(r"(\d+) fait (\w+)", text).groups()
        tagged = f"Sens {1 + int(number) % 2} de {lemma}."
        expect(page.locator("#tag")).to_contain_text(tagged)
        expect(page.locator("#other-senses > li")).to_have_count(SENSES[lemma] - 1)
        expect(page.locator("#other-senses")).not_to_contain_text(tagged)
        # A sense's key means nothing here.
        page.keyboard.press("1")
        page.keyboard.press(key)
        expect(page.locator("#previous")).to_contain_text(text[:15])
    expect(page.locator("#rest-title")).to_have_text("All done")
    expect_saved(page)


def test_an_audit_runs_from_import_to_report(page_for, staffed, ann, bea, judge, boss, tmp_path):
    make_inventory(SENSES)
    boss.is_superuser = True
    boss.save()
    manager = page_for(boss)
    start_audit(manager, write_table(tmp_path / "tags.csv", tag_rows({"aboutir": 5, "juger": 5})))
    staffed(Campaign.named("tags"))

    judge_all(page_for(ann), "ccicci")
    judge_all(page_for(bea), "cciici")
    manager.goto("/campaigns/tags/precision/")
    expect(manager.locator("[data-figure=precision]")).to_have_text("0.60 [0.23, 0.88]")
    expect(manager.locator("main")).to_contain_text("precision will be from 0.50 to 0.67")

    third = page_for(judge)
    third.goto("/campaigns/tags/adjudicate/")
    third.get_by_role("link", name="Start with juger").click()
    expect(third.locator("#tag")).to_contain_text("de juger.")
    expect(third.locator(".contender .sense-gloss")).to_have_text(["Correct", "Incorrect"])
    assert_accessible(third)
    third.keyboard.press("c")
    expect(third.locator("#rest-title")).to_have_text("Nothing left here")
    expect_saved(third)

    manager.reload()
    expect(manager.locator("[data-figure=precision]")).to_have_text("0.67 [0.30, 0.90]")
    expect(manager.locator("main")).to_contain_text("Tags model-labelled by EuroToy")
    expect(manager.locator(".notice")).to_have_count(0)
    assert_accessible(manager)
    with manager.expect_download() as download:
        manager.get_by_role("link", name="Judged tags (CSV)").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [row["judgement"][0] for row in rows] == list("ccicci")


def test_the_concordance_groups_a_judges_answers_by_tag(page_for, staffed, ann):
    audit = staffed(make_audit(counts={"aboutir": 4}))
    label_all(audit, ann, lambda item: "CORRECT" if number_of(item) else "INCORRECT")
    page = page_for(ann)
    page.goto(f"/campaigns/tags/label/lemmas/{audit.lemmas.get().pk}/")
    headings = page.locator(".kwic-heading h2")
    groups = ("Correct", 1), ("Incorrect", 1), ("Correct", 2)
    expect(headings).to_have_text([re.compile(f"{said} · {n} Sens {n}") for said, n in groups])
    page.locator(".kwic-line input").last.check()
    expect(page.locator("#tag")).to_contain_text("Sens 2 de aboutir.")
    page.keyboard.press("i")
    expect(headings).to_have_count(4)
    expect_saved(page)
    assert ann.labels.latest("pk").answer == "INCORRECT"
