"""Firefox as people install it, which Playwright cannot drive, through Selenium."""

import os
import shutil
from contextlib import contextmanager

import pytest
from django.conf import settings
from selenium import webdriver
from selenium.webdriver.common.by import By

from tests.builders import client_for
from tests.sites import wait_for


class Firefox:
    def __init__(self, driver, base_url):
        self.driver, self._base_url = driver, base_url

    def open(self, user, path):
        self.driver.get(f"{self._base_url}/static/frontend/icon.svg")
        name = settings.SESSION_COOKIE_NAME
        self.driver.add_cookie({"name": name, "value": client_for(user).cookies[name].value})
        self.driver.get(self._base_url + path)

    def type(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def see(self, element_id, text=""):
        """Wait until the element shows this text, and return all that it shows."""

        def shown():
            found = self.driver.find_element(By.ID, element_id).text
            return text in found and found

        return wait_for(shown)


@contextmanager
def launch_firefox(base_url):
    names = os.environ.get("POLYSEME_TEST_FIREFOX", ""), "firefox-esr", "firefox"
    browser, gecko = next(filter(None, map(shutil.which, names)), None), shutil.which("geckodriver")
    if not browser or not gecko:
        pytest.skip("Firefox or geckodriver is absent: put both on the PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = browser
    options.add_argument("-headless")
    # With the driver's path, Selenium downloads nothing.
    with webdriver.Firefox(options, webdriver.FirefoxService(gecko)) as driver:
        yield Firefox(driver, base_url)
