"""Every form is double-clicked, and every page changes language.

Pages are driven by plain scripts: Playwright's locators would load a large one into each of them.
"""

import sqlite3
import threading
import time
from contextlib import closing
from typing import NamedTuple
from urllib.parse import urlsplit

import pytest
from django.apps import apps
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import connection
from django.urls import resolve
from lxml import html

from annotation.site.backups.tables import saved_models
from tests.builders import client_for, key
from tests.routes.walk import pages
from tests.sites import wait_for

LATENCY = 0.2
# What to type where any words would not do.
ANSWERS = {"username": "ann", "password": "ann's password", "old_password": "boss's password"}
WORDS = "textarea, input:is([type=text], [type=search], [type=password], :not([type]))"
# Gives a button's form what it asks for, and returns where to click.
FILL = """([place, words, answers, table]) => {
  const button = document.querySelectorAll("main button")[place];
  button.closest("details")?.setAttribute("open", "");
  for (const field of button.form.querySelectorAll("[required]")) {
    if (field.matches(words)) field.value ||= answers[field.name] ?? "Typé-au-clavier";
    else if (field.type === "checkbox") field.checked = true;
    else if (field.options && !field.value) field.selectedIndex = 1;
    else if (field.type === "file") {
      const chosen = new DataTransfer();
      chosen.items.add(new File([table], "mine.csv"));
      field.files = chosen.files;
    }
  }
  button.scrollIntoView({block: "center", behavior: "instant"});
  window.listening = false;
  const once = {once: true};
  button.addEventListener("click", (click) => { click.preventDefault(); listening = true; }, once);
  const {x, y, width, height} = button.getBoundingClientRect();
  return button.form.checkValidity() && button.checkVisibility() && [x + width / 2, y + height / 2];
}"""
FIELDS = """[...document.querySelectorAll("main form :is(input, textarea, select)")]
  .filter((field) => !field.matches("[type=hidden], [type=password], dialog *"))"""
SCRIBBLE = f"""(words) => {FIELDS}.filter((field) => !field.readOnly).forEach((field) => {{
  if (field.matches(words)) field.value = "Typé au clavier";
  else if (field.type === "checkbox") field.checked = !field.checked;
  else if (field.options) field.selectedIndex = field.length - 1;
}})"""
HELD = f"""[document.documentElement.lang, location.pathname + location.search,
  {FIELDS}.map((field) => field.type === "checkbox" ? field.checked : field.value)]"""


class Answer(NamedTuple):
    status: int
    location: str | None
    content: bytes | None
    rows: dict[str, int]


def census():
    return {table: model._base_manager.count() for table, model in saved_models(apps).items()}


def a_table(world):
    """One file that is an inventory, a corpus, labels and automatic tags."""
    item, sense = world.campaign.items.filter(lemma__name="juger").first(), key("juger", 1)
    return (
        "occurrence,lemma,pos,text,target,sense,gloss,annotator,label\n"
        f"{item.key},juger,VERB,On juge.,juge,{sense},Estimer.,cleo,{sense}\n"
    )


def log_in(page, user):
    page.context.clear_cookies()
    if user:
        name = settings.SESSION_COOKIE_NAME
        cookie = {"name": name, "value": client_for(user).cookies[name].value}
        page.context.add_cookies([cookie | {"domain": "localhost", "path": "/"}])


def assert_changes_language(page):
    language, *held = page.evaluate(HELD)
    with page.expect_event("load"):
        page.evaluate("document.querySelector('#language button').click()")
    new_language, *kept = page.evaluate(HELD)
    assert (kept, new_language != language) == (held, True)


class SlowLine:
    """Delays each answer to a form, and notes it with the state that it left."""

    def __init__(self, monkeypatch):
        self.answers, self.answered = [], threading.Semaphore(0)
        self.clicked = threading.Event()
        get_response = WSGIHandler.get_response

        def slowly(handler, request):
            response = get_response(handler, request)
            if request.POST and request.path != "/language/" and "kept_page" not in request.POST:
                # A refusal or a download is made anew.
                is_kept = response.status_code < 400 and not response.streaming
                said = response.get("Location"), response.content if is_kept else None
                self.answers.append(Answer(response.status_code, *said, census()))
                self.answered.release()
                time.sleep(LATENCY)
                # However busy the machine, the second click comes before the first answer.
                self.clicked.wait(30)
            return response

        monkeypatch.setattr(WSGIHandler, "get_response", slowly)

    def double_click(self, page, point):
        # Chromium ignores clicks until it has painted. The first that it hears sends nothing.
        wait_for(lambda: page.mouse.click(*point) or page.evaluate("listening"))
        self.answers.clear()
        self.clicked.clear()
        for _ in range(2):
            page.mouse.click(*point)
            assert self.answered.acquire(timeout=30), f"no form was sent from {page.url}"
        first, second = self.answers
        with page.expect_event("download" if first[:3] == (200, None, None) else "load"):
            self.clicked.set()
        return first, second


def main_buttons(tree, address):
    """Yield a name for the main button of each form that changes something, and its place."""
    every = tree.xpath("//main//button[not(ancestor::template)]")
    for form in tree.xpath("//main//form[@method='post'][not(ancestor::dialog)]"):
        buttons = form.xpath(".//button[not(@hidden or @disabled or @formnovalidate or @type)]")
        primary = [button for button in buttons if "primary" in button.get("class", "")]
        for button in (primary or buttons)[:1]:
            route = resolve(urlsplit(form.get("action", "")).path or urlsplit(address).path)
            yield (route.url_name, button.text_content().strip()), every.index(button)


@pytest.fixture
def page(page_for, boss):
    return page_for(boss, viewport={"width": 400, "height": 300})


@pytest.fixture
def start_afresh(page, world, cast):
    if connection.vendor != "sqlite":
        pytest.skip("the state is put back with SQLite's backup")
    with closing(sqlite3.connect(":memory:")) as saved:
        connection.connection.backup(saved)
        yield lambda: saved.backup(connection.connection)


def test_a_double_click_on_any_form_does_it_once(page, world, cast, start_afresh, monkeypatch):
    forms = {
        name: (person, url, place)
        for _route, person, url, tree in pages(world, cast)
        for name, place in main_buttons(tree, url)
    }
    line, table, known, effective = SlowLine(monkeypatch), a_table(world), set(forms), set()

    def press(name, place):
        before, point = census(), page.evaluate(FILL, [place, WORDS, ANSWERS, table])
        assert point, f"{name} cannot be sent: give its fields in ANSWERS"
        first, second = line.double_click(page, point)
        assert (first, first.status < 500) == (second, True), name
        if second.rows != before:
            effective.add(name[0])
        # A preview has a form that no address leads to.
        onward = [
            b for b in main_buttons(html.fromstring(page.content()), page.url) if b[0] not in known
        ]
        if first.status == 200 and first.content:
            assert_changes_language(page)
            assert census() == second.rows, name
            if onward:
                assert_changes_language(page)
        for button in onward[:1]:
            known.add(button[0])
            press(*button)

    for name, (person, url, place) in forms.items():
        start_afresh()
        log_in(page, cast[person])
        page.goto(url)
        press(name, place)

    assert effective >= {
        *("new-campaign", "members", "senses-add", "account", "gold-freeze"),
        *("corpora-preview", "inventories-preview", "import-labels-preview", "new-audit-preview"),
    }


def test_any_page_changes_language_and_keeps_what_was_typed(page, world, cast):
    present, typed_in = None, set()
    for route, person, url, _tree in sorted(pages(world, cast), key=lambda found: found[1]):
        if person != present:
            log_in(page, cast[present := person])
        page.goto(url)
        before = census()
        page.evaluate(SCRIBBLE, WORDS)

        assert_changes_language(page)

        # The keyboard screens claim work as they open.
        assert census() == before or route.startswith("label"), route
        if "Typé au clavier" in page.evaluate(HELD)[-1]:
            typed_in.add(route)
    assert typed_in >= {"guidelines", "new-campaign", "members", "senses-add", "login"}
