"""Driving the labelling screen as an annotator does."""

from urllib.parse import urlsplit

from playwright.sync_api import expect


def accept_invitation(page, link):
    page.goto(urlsplit(link).path)
    for field in page.locator("[type=password]").all():
        field.fill("correct horse battery")
    page.keyboard.press("Enter")
    page.wait_for_url("/")


def open_workspace(page, campaign_name="verbs"):
    """Open the screen, and go past the first entry to the first sentence."""
    page.goto(f"/campaigns/{campaign_name}/label/")
    start_lemma(page)
    return page


def start_lemma(page):
    expect(page.locator("#entry")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator("#sentence")).to_be_visible()


def sentence(page):
    expect(page.locator("#sentence")).to_be_visible()
    return page.locator("#sentence").text_content()


def answer(page, *keys):
    """Press the keys, and return the sentence that they were for."""
    text = sentence(page)
    for key in keys:
        page.keyboard.press(key)
    return text


def status(page):
    return page.locator("#outbox-status")


def expect_saved(page):
    expect(status(page)).to_have_text("All saved")


def stored(user):
    """Every label of the person's, oldest first, as (sentence, answer)."""
    labels = user.labels.order_by("pk")
    return list(labels.values_list("item__occurrence__sentence__text", "answer"))
