"""Finding the site's pages from its routes, so that a new one is tested without being named."""

from lxml import html

from tests.builders import client_for
from tests.routes.rules import RULES, all_routes


def pages(world, cast):
    """Yield each page's route, someone whom it is for, its address, and what it shows them."""
    clients = {person: client_for(user) for person, user in cast.items()}
    for route, arguments in all_routes():
        person = next((person for person in cast if person in RULES[route]), None)
        if person and ":" not in route:
            response = world.call(clients[person], "GET", route, arguments)
            is_page = "text/html" in response["Content-Type"] and not response.streaming
            if response.status_code == 200 and is_page:
                yield route, person, world.url(route, arguments), html.fromstring(response.body)
