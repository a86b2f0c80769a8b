"""Every page links to its part of the manual, which the site serves whole."""

from functools import cache
from urllib.parse import urldefrag, urljoin

import pytest
from django.test import Client
from lxml import html

from frontend.manual import address_for
from tests.builders import client_for
from tests.data import ROOT
from tests.routes.walk import pages


@cache
def served(address):
    response = Client().get(address)
    assert response.status_code == 200, address
    return html.fromstring(response.text) if address.endswith("/") else response.getvalue()


def assert_alive(link):
    address, anchor = urldefrag(link)
    assert len(served(address))
    assert not anchor or anchor in served(address).xpath("//@id"), link


@pytest.mark.one_database
def test_every_page_links_to_its_part(world, cast):
    found = {route: page for route, _person, _url, page in pages(world, cast)}
    assert len(found) > 60
    links = {route: page.xpath("//a[@rel='help']/@href") for route, page in found.items()}
    unexplained = [
        r for r in links if links[r] in ([], ["/manual/"]) and not r.startswith("manual")
    ]
    assert not unexplained, "Name their part of the manual in frontend/manual.py."
    for [link] in links.values():
        assert_alive(link)


def test_a_route_takes_the_part_of_the_page_above_it():
    assert address_for("members-invitation") == "/manual/managers/#members"
    assert address_for("unheard-of") == "/manual/"


def test_the_manual_is_whole_and_no_link_of_it_is_dead(db):
    topics = {f"/manual/{file.stem}/" for file in ROOT.glob("docs/*.md")}
    assert set(served("/manual/").xpath("//article//a/@href")) == topics
    for topic in topics:
        for link in served(topic).xpath("//main//@href | //main//@src"):
            if "://" not in link:
                assert_alive(urljoin(topic, link))


def test_nothing_else_is_served(db):
    for address in ("/manual/README/", "/manual/images/", "/manual/images/none.png"):
        assert client_for(None).get(address).status_code == 404
