"""Driving the adjudicator's screen."""

from playwright.sync_api import expect

from annotation.models import Item


def press(page, keys):
    for name in keys.split():
        page.keyboard.press(name)


def open_screen(page, item, query=""):
    page.goto(f"/campaigns/verbs/adjudicate/{item.lemma_id}/{query}")
    expect(page.locator("#item")).to_be_visible()
    return page


def outcomes(items):
    """Each item's gold as sense numbers, or its status if it has none."""
    fresh = Item.objects.filter(pk__in=[item.pk for item in items]).order_by("pk")
    return [[int(k[5]) for k in i.decision.answers] if i.decision else i.status for i in fresh]
