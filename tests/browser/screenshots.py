"""Take the manual's pictures from the demo: `python -m tests.browser.screenshots`."""

import json
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from core.tables import read_table
from tests.browser.chromium import launch_chromium
from tests.browser.workspace import answer, expect_saved, sentence, start_lemma
from tests.data import ROOT
from tests.sites import running_site, wait_for

IMAGES = ROOT / "docs" / "images"
SENTENCES = ROOT / "annotation/demo/data/sentences.tsv"
WIDTH = 1366
MOST_BYTES = 200_000


def save(page, name, height):
    page.set_viewport_size({"width": WIDTH, "height": height})
    page.mouse.move(0, 0)
    page.wait_for_load_state("networkidle")
    picture = page.screenshot()
    assert len(picture) < MOST_BYTES, f"{name}: {len(picture)} bytes"
    (IMAGES / f"{name}.png").write_bytes(picture)


def labelling(page):
    page.get_by_role("button", name="Annotator").click()
    expect(page.locator("#campaign-guidelines")).to_be_visible()
    start_lemma(page)
    rows = read_table(SENTENCES, ["text", "sense"])
    intended = {row["text"]: row["sense"][0].lower() for _line, row in rows}
    suggested = page.locator("#senses button:has(.suggested-first) kbd")
    answer(page, intended[sentence(page)])
    # Stop at a suggestion that is right. Items of the control group come with none.
    while intended[sentence(page)] not in suggested.all_inner_texts()[:1]:
        answer(page, intended[sentence(page)])
    expect_saved(page)
    save(page, "labelling", 720)


def adjudication(page):
    page.get_by_role("button", name="Adjudicator").click()
    page.get_by_role("link", name="Start with").click()
    expect(page.locator(".precedent").first).to_be_visible()
    save(page, "adjudication", 840)


def agreement(page):
    page.goto("/campaigns/demo/agreement/")
    ranking = page.locator(".ranking").bounding_box()
    save(page, "agreement", round(ranking["y"] + ranking["height"]) + 24)


def sense_lab(page):
    page.get_by_role("link", name="Sense lab").click()
    expect(page.locator(".hardest")).to_be_visible()
    expect(page.locator(".computing")).to_have_count(0, timeout=900_000)
    page.get_by_role("link", name="toucher").click()
    page.get_by_role("listbox").press("d")
    page.evaluate("scrollTo({top: 0, behavior: 'instant'})")
    card = page.locator(".sense-map").bounding_box()
    save(page, "sense-lab", round(card["y"] + card["height"]) + 24)


def audit(page, site):
    """Of a tagger that always gives sense 1."""
    columns = ["occurrence", "lemma", "pos", "text", "target"]
    rows = read_table(SENTENCES, columns)
    tags = (row | {"predicted_sense": f"__ws_1_{row['lemma']}__verb__1"} for _line, row in rows)
    table = site.home / "tags.jsonl"
    table.write_text("\n".join(map(json.dumps, tags)))
    inventory = "Demo verbs (model-written)"
    site.command("create_audit", "first-sense", table, "--inventory", inventory, "--sample", 80)
    site.command("add_member", "first-sense", "demo-annotator", "--role", "annotator")
    page.goto("/")
    page.get_by_role("button", name="Annotator").click()
    page.goto("/campaigns/first-sense/label/")
    expect(page.locator("#campaign-guidelines")).to_be_visible()
    start_lemma(page)
    answer(page, "i")
    expect_saved(page)
    save(page, "audit", 720)


def main():
    IMAGES.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        running_site(Path(folder) / "home") as site,
        launch_chromium() as browser,
    ):
        del site.environment["POLYSEME_ENCODER"]
        page = browser.new_page(base_url=site.url, locale="en-GB")
        page.goto(site.serve("--demo").link)
        status = "/api/v1/campaigns/demo/suggestions/"
        wait_for(lambda: page.request.get(status).json()["state"] == "ready", 900)
        page.get_by_role("button", name="Manager").click()
        sense_lab(page)
        for picture in (agreement, adjudication, labelling):
            picture(page)
        audit(page, site)


if __name__ == "__main__":
    main()
