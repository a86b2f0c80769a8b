import json

import pytest
from django.conf import settings
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotation.campaigns.lifecycle import set_status
from annotation.models import Campaign, Label
from annotation.rules.slots import release_slots
from tests.browser.chromium import assert_accessible
from tests.browser.workspace import (
    accept_invitation,
    answer,
    expect_saved,
    open_workspace,
    sentence,
    status,
    stored,
)
from tests.builders import claim, client_for, key, make_campaign
from tests.sites import wait_for

ONE, TWO = key("aboutir", 1), key("aboutir", 2)
_SET_UP = """
import json
from tests.builders import command, make_campaign
make_campaign(senses={"aboutir": 3}, per_lemma=8)
print(json.dumps(command("add_member", "verbs", "ann", "--role", "annotator")))
"""
_READ_LABELS = """
import json
from annotation.models import Label
labels = Label.objects.order_by("pk").values_list("item__occurrence__sentence__text", "answer")
print(json.dumps(list(labels)))
"""


@pytest.fixture
def campaign(staffed, transactional_db):
    return staffed(make_campaign(senses={"aboutir": 3}, per_lemma=8))


@pytest.fixture
def page(page_for, campaign, ann):
    return open_workspace(page_for(ann))


def on_writes(page, handler):
    page.context.route(
        "**/api/v1/assignments/**",
        lambda route: handler(route) if route.request.method == "PUT" else route.continue_(),
    )


def test_a_label_made_after_the_login_and_csrf_token_expired_is_stored_on_logging_in(page, ann):
    Session.objects.all().delete()
    page.context.clear_cookies()
    text = answer(page, "2")
    expect(page.get_by_text("Your login has expired. Your answers")).to_be_visible()
    expect(status(page)).to_have_text("1 pending")
    assert stored(ann) == []

    # Any page sends what is pending, not only the one where it was typed.
    page.goto("/")
    page.get_by_label("Username").fill("ann")
    page.get_by_label("Password").fill("ann's password")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="verbs").first).to_be_visible()
    assert wait_for(lambda: stored(ann)) == [(text, TWO)]


def test_an_expired_csrf_cookie_is_renewed_unseen(page, ann):
    page.context.clear_cookies(name=settings.CSRF_COOKIE_NAME)
    text = answer(page, "1")
    expect_saved(page)
    assert stored(ann) == [(text, ONE)]


def test_labels_whose_acknowledgement_is_lost_are_pending_then_stored_once(page, ann):
    def lose_the_answer(route):
        route.fetch()
        route.fulfill(status=200, content_type="text/html", body="<h1>Hotel Wi-Fi</h1>")

    on_writes(page, lose_the_answer)
    texts = [answer(page, "1"), answer(page, "2")]
    expect(page.get_by_text("The server cannot be reached. Your answers")).to_be_visible()
    page.reload()
    assert sentence(page) not in texts
    expect(status(page)).to_have_text("2 pending")

    page.context.unroute_all(behavior="ignoreErrors")
    expect_saved(page)
    assert stored(ann) == list(zip(texts, (ONE, TWO), strict=True))


def test_a_comment_followed_at_once_by_a_key_stays_on_its_item(page, ann):
    first = sentence(page)
    page.keyboard.type("nsens 1 ou 2\n21")
    expect_saved(page)
    labels = Label.objects.order_by("pk")
    assert [(label.answer, label.comment) for label in labels] == [(TWO, "sens 1 ou 2"), (ONE, "")]
    assert stored(ann)[0][0] == first


def test_a_comment_and_a_doubt_survive_a_reload_before_the_label(page):
    page.keyboard.type("unhalf a thou")
    page.reload()
    answer(page, "1")
    expect_saved(page)
    assert list(Label.objects.values_list("comment", "unsure")) == [("half a thou", True)]


def test_a_second_tab_follows_the_first_and_nothing_is_doubled(page, ann):
    other = page.context.new_page()
    other.goto(page.url)
    assert sentence(other) == sentence(page)
    first = answer(page, "1")
    expect(other.locator("#sentence")).to_have_text(sentence(page))
    second = answer(other, "2")
    expect_saved(other)
    assert stored(ann) == [(first, ONE), (second, TWO)]


def test_a_tab_left_open_never_answers_as_the_next_person(page, campaign, ann, bea, live_server):
    release_slots(campaign.assignments.all())
    held_by_ann = set(ann.claims.values_list("assignment", flat=True))
    campaign.assignments.exclude(pk__in=held_by_ann).delete()
    assert {slot.pk for slot in claim(campaign, bea, 8)} == held_by_ann
    name = settings.SESSION_COOKIE_NAME
    cookie = {"name": name, "value": client_for(bea).cookies[name].value, "url": live_server.url}
    page.context.add_cookies([cookie])

    answer(page, "1")
    expect(page.get_by_role("link", name="Log in to send them")).to_be_visible()
    open_workspace(page)
    text = answer(page, "2")
    expect_saved(page)
    assert (stored(ann), stored(bea)) == ([], [(text, TWO)])


def test_a_refused_label_is_kept_with_its_reason_until_discarded(page, campaign):
    set_status(campaign, Campaign.Status.CLOSED, actor=None)
    answer(page, "1")
    expect(status(page)).to_have_text("1 not stored")
    page.reload()
    expect(page.locator("#outbox-refusals")).to_contain_text("The campaign is closed")
    expect(page.locator("#rest-title")).to_have_text("The campaign is closed")
    assert_accessible(page)

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Discard").click()
    expect(page.locator("#outbox-refused")).to_be_hidden()


def test_labels_are_sent_when_the_browsers_storage_is_full(page, ann):
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    text = answer(page, "1")
    expect_saved(page)
    assert stored(ann) == [(text, ONE)]


@pytest.mark.one_database
def test_five_labels_made_while_the_server_is_down_are_each_stored_once(site, new_page):
    member = json.loads(site.run("shell", "-v0", "-c", _SET_UP).stdout)
    site.serve("--no-worker")
    page = new_page(site.url)
    accept_invitation(page, member["invitation"])
    open_workspace(page)

    site.stop()
    answered = [answer(page, digit) for digit in "12121"]
    expect(page.get_by_text("The server cannot be reached. Your answers")).to_be_visible()
    expect(status(page)).to_have_text("5 pending")
    address = page.url
    page.goto("about:blank")

    site.serve("--no-worker")
    page.goto(address)
    answered += [answer(page, "2") for _ in range(3)]
    expect(page.locator("#rest-title")).to_have_text("All done")
    assert len(set(answered)) == 8
    assert json.loads(site.run("shell", "-v0", "-c", _READ_LABELS).stdout) == [
        [text, key("aboutir", digit)] for text, digit in zip(answered, "12121222", strict=True)
    ]
