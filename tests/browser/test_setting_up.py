"""A new user's path from two downloads to a running campaign, in the browser alone."""

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import assert_accessible
from tests.browser.whole_job import accept_invitation, label_in_browser
from tests.data import public_data


def press(page, name):
    """Check the page that is showing, then leave it by a button or a link."""
    control = page.get_by_role("button", name=name, exact=True)
    control = control.or_(page.get_by_role("link", name=name, exact=True))
    expect(control).to_be_visible(timeout=120_000)
    assert_accessible(page)
    control.click()


def upload(page, files):
    page.get_by_label("Files").set_input_files(files)
    press(page, "Upload and preview")


@pytest.mark.one_database
def test_two_downloads_become_a_running_campaign(site, new_page):
    treebank = sorted(public_data("sequoia").glob("*.conllu"))
    page = new_page(site.url)
    accept_invitation(page, site.serve().link)

    press(page, "Add an inventory")
    upload(page, public_data("wiktionary/verbes.jsonl"))
    expect(page.get_by_text("Mettre en position plus basse")).to_be_visible()
    press(page, "Import")
    expect(page.get_by_role("definition").filter(has_text="1,648")).to_be_visible(timeout=120_000)

    press(page, "Add a corpus")
    upload(page, treebank)
    expect(page.locator("main mark").first).to_have_text("changé")
    press(page, "Import")
    press(page, "Start a campaign")

    page.get_by_label("Name").fill("Verbes de Séquoia")
    page.get_by_label("Suggestions").select_option("off")
    press(page, "Preview the sample")
    expect(page.get_by_role("definition").first).to_have_text("664")
    press(page, "Start the campaign")
    press(page, "Invite annotators")
    page.get_by_label("User names").fill("simulated-1, simulated-2")
    press(page, "Invite")

    annotator = new_page(site.url)
    accept_invitation(annotator, page.get_by_label("simulated-2").input_value())
    press(annotator, "Start labelling")
    label_in_browser(annotator, 1)
