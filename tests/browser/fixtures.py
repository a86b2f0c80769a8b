"""Chromium, and pages logged in to the test server."""

import threading

import pytest
from django.conf import settings
from django.contrib.staticfiles import views
from django.core.signals import request_finished, request_started
from django.views.decorators.cache import cache_control

from tests.browser.chromium import launch_chromium
from tests.builders import client_for
from tests.sites import wait_for


@pytest.fixture(scope="session")
def browser():
    with launch_chromium() as browser:
        yield browser


@pytest.fixture
def new_page(browser):
    """Open a page in a fresh profile. An uncaught error or a policy violation fails the test."""
    contexts, errors = [], []

    def open_page(base_url, **options):
        defaults = {"viewport": {"width": 1280, "height": 800}, "locale": "en-GB"}
        contexts.append(browser.new_context(base_url=base_url, **{**defaults, **options}))
        contexts[-1].on("weberror", lambda event: errors.append(str(event.error)))
        contexts[-1].on("console", lambda m: "Content Security" in m.text and errors.append(m.text))
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def settling_server(live_server, transactional_db, monkeypatch):
    """The test server. Its last requests end before the tables are emptied under them."""
    # As a real server has them: fetching them for each page would take most of the time.
    cached = cache_control(max_age=3600)(views.serve)
    monkeypatch.setattr("django.contrib.staticfiles.handlers.serve", cached)
    at_work = set()

    def started(**_):
        at_work.add(threading.current_thread())

    def finished(**_):
        at_work.discard(threading.current_thread())

    request_started.connect(started)
    request_finished.connect(finished)
    yield live_server
    wait_for(lambda: not any(t.is_alive() for t in at_work - {threading.current_thread()}))


@pytest.fixture
def page_for(settling_server, new_page):
    """Open a page as this user. Keywords are Playwright's options for a context."""

    def open_page(user, **options):
        page = new_page(settling_server.url, **options)
        name = settings.SESSION_COOKIE_NAME
        value = client_for(user).cookies[name].value
        page.context.add_cookies([{"name": name, "value": value, "url": settling_server.url}])
        return page

    return open_page
