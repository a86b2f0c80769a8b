"""Finding Chromium, and checking a page with axe-core."""

import os
import shutil
from contextlib import contextmanager
from functools import cache

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.data import ROOT

_WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]

expect.set_options(timeout=30_000)


@contextmanager
def launch_chromium():
    names = (
        os.environ.get("POLYSEME_TEST_CHROMIUM", ""),
        # The same engine, without the window and toolbar that the others build for each test.
        "chromium-headless-shell",
        "chromium",
        "chromium-browser",
        "google-chrome",
    )
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        pytest.skip("Chromium is absent: install it, or set POLYSEME_TEST_CHROMIUM")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield browser
        browser.close()


def assert_accessible(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(_axe())
    # Describing every node that passed, and sending it here, would take most of the time.
    options = {"runOnly": _WCAG_22_AA, "resultTypes": ["violations"]}
    violations = page.evaluate("async given => (await axe.run(given)).violations", options)
    found = [(v["id"], [node["html"][:160] for node in v["nodes"][:3]]) for v in violations]
    assert not found, f"{page.url}: {found}"


@cache
def _axe():
    path = ROOT / "node_modules" / "axe-core" / "axe.min.js"
    if not path.exists():
        pytest.skip("axe-core is absent: run `npm ci`")
    return path.read_text()
