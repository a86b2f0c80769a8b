"""Filling in a page's forms as a browser without scripts does."""

from urllib.parse import urljoin

from django.test import Client
from lxml import html


def browser_of(user):
    client = Client(enforce_csrf_checks=True)
    if user:
        client.force_login(user)
    return client


class Tab:
    """A page as it was drawn. Pressing a button gives a new one, and this one stays as it is."""

    def __init__(self, client, address, response=None):
        self.client = client
        self.response = response or client.get(address, follow=True)
        for step, _status in getattr(self.response, "redirect_chain", ()):
            address = urljoin(address, step)
        self.address = address
        self.page = html.fromstring(self.response.text)
        self.text = " ".join(self.page.text_content().split())

    def filled(self, button, *, nth=0, **typed):
        """The address and the values that the button would send."""
        found = [b for b in self.page.iter("button") if b.text_content().strip() == button]
        assert found, self.text
        pressed = found[nth]
        form = next(pressed.iterancestors("form"))
        values = {}
        for name, value in form.form_values():
            values.setdefault(name, []).append(value.removeprefix("\n"))
        if pressed.get("name"):
            values[pressed.get("name")] = pressed.get("value", "")
        return urljoin(self.address, form.get("action", "")), values | typed

    def press(self, button, **typed):
        address, values = self.filled(button, **typed)
        return Tab(self.client, address, self.client.post(address, values, follow=True))

    def values(self, xpath):
        return self.page.xpath(f"{xpath}/@value")
