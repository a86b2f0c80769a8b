"""Pending, saved, saved but not counted, and refused."""

import json

import pytest
from playwright.sync_api import expect

from annotation.campaigns.members import add_member
from annotation.models import Campaign, Role
from annotation.rules.slots import release_slots
from tests.browser.chromium import assert_accessible
from tests.browser.workspace import answer, expect_saved, open_workspace, status, stored
from tests.builders import claim, key, label_all, make_campaign
from tests.sites import wait_for

ONE, TWO = key("aboutir", 1), key("aboutir", 2)


@pytest.fixture
def campaign(staffed, transactional_db):
    return staffed(make_campaign(senses={"aboutir": 3}, per_lemma=4))


@pytest.fixture
def page(page_for, campaign, ann):
    return open_workspace(page_for(ann))


def test_late_labels_are_said_not_to_count_on_every_page_and_device(
    page, page_for, campaign, ann, bea, stranger
):
    release_slots(campaign.assignments.all())
    add_member(campaign, stranger, Role.ANNOTATOR, actor=None)
    for colleague in (bea, stranger):
        label_all(campaign, colleague)
    text = answer(page, "2")
    expect(status(page)).to_have_text("1 not counted")
    page.goto("/")
    expect(page.get_by_role("alert")).to_contain_text("Colleagues had taken the item over (1)")
    assert_accessible(page)
    page.get_by_role("button", name="Understood").click()
    expect(status(page)).to_be_hidden()

    elsewhere = page_for(ann)
    elsewhere.goto("/campaigns/verbs/")
    elsewhere.get_by_role("link", name="Not counted").click()
    expect(elsewhere.locator("#uncounted tbody tr")).to_contain_text([text])
    expect(elsewhere.locator("#uncounted")).to_contain_text("Sens 2 de aboutir.")
    elsewhere.goto("/campaigns/verbs/label/")
    expect(elsewhere.locator("#previous")).to_contain_text("not counted")


@pytest.mark.parametrize("failure", [500, 503])
def test_a_write_that_always_fails_blocks_no_other(page, campaign, ann, failure):
    first = f"**/assignments/{claim(campaign, ann)[0].pk}/label/"
    page.route(first, lambda route: route.fulfill(status=failure, body="<h1>Error</h1>"))
    failing, second = answer(page, "1"), answer(page, "2")
    expect(page.locator("#outbox-failures")).to_contain_text(failing[:12])
    expect(status(page)).to_have_text("1 pending")
    assert stored(ann) == [(second, TWO)]

    page.unroute(first)
    page.reload()
    expect_saved(page)
    assert stored(ann) == [(second, TWO), (failing, ONE)]


def test_a_full_disk_is_named_and_the_label_waits_for_room(page, ann):
    page.route("**/label/", lambda route: route.fulfill(status=503, json={"detail": "Disk full."}))
    text = answer(page, "1")
    expect(page.locator("#outbox-notice")).to_have_text("Disk full.")
    expect(page.locator("#outbox-network")).to_be_hidden()
    page.unroute("**/label/")
    expect_saved(page)
    expect(page.locator("#outbox-notice")).to_be_hidden()
    assert stored(ann) == [(text, ONE)]


def test_a_refused_label_waits_for_its_author_and_is_not_shown_as_given(page, campaign, ann):
    answer(page, "1")
    expect_saved(page)
    answer(page, "z")
    Campaign.objects.update(status=Campaign.Status.CLOSED)
    text = answer(page, "2")
    expect(status(page)).to_have_text("1 not stored")
    expect(page.locator("#previous")).to_contain_text("Sens 1 de aboutir")
    Campaign.objects.update(status=Campaign.Status.OPEN)

    page.reload()
    page.route("**/label/", lambda route: route.abort())
    answer(page, "3")
    expect(status(page)).to_have_text("1 not stored · 1 pending")
    page.unroute("**/label/")
    page.goto("/")
    expect(status(page)).to_have_text("1 not stored")
    assert (text, TWO) not in stored(ann)
    page.get_by_role("button", name="Send again").click()
    assert wait_for(lambda: (text, TWO) in stored(ann))


def test_what_the_first_release_left_in_the_browser_is_sent(page, campaign, ann):
    slot = claim(campaign, ann)[0]
    path, account = f"assignments/{slot.pk}/label/", page.get_attribute("body", "data-account")
    write = {"sequence": 7, "path": path, "body": {"label": TWO, "sequence": 7}, "summary": "…"}
    entry = [f"polyseme.outbox.{account}.7.{path}", json.dumps(write)]
    page.evaluate("entry => localStorage.setItem(...entry)", entry)
    page.goto("/")
    assert wait_for(lambda: stored(ann)) == [(slot.item.occurrence.sentence.text, TWO)]


def test_a_removed_member_is_told_so_and_offered_no_more(page, campaign, ann):
    campaign.members.filter(user=ann).update(is_annotator=False)
    answer(page, "1")
    expect(page.locator("#outbox-refusals")).to_contain_text("removed you from the campaign")
    expect(page.locator("#rest-text")).to_contain_text("removed you from the campaign")


def test_offline_the_guidelines_stay_and_no_key_leaves_the_page(page_for, campaign, ann):
    Campaign.objects.update(guidelines="Prefer the narrower sense.")
    page = page_for(ann)
    page.clock.install()
    open_workspace(page)
    expect(page.locator("#progress-count")).to_have_text("0 / 4")
    Campaign.objects.update(guidelines="Prefer the broader sense.")
    # The page does not ask again while an earlier answer is on its way.
    wait_for(lambda: page.clock.fast_forward(31_000) or page.is_visible("#new-guidelines"))

    page.context.set_offline(True)
    answer(page, "k")
    expect(page.get_by_text("That page cannot be opened")).to_be_visible()
    with page.expect_event("requestfailed"):
        answer(page, "g")
    expect(page.get_by_text("Prefer the broader sense.")).to_be_visible()
