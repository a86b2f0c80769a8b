"""Every route, by every method, as every kind of person."""

import pytest
from django.contrib.auth.models import Group, User

from frontend import admin_site
from tests.builders import client_for
from tests.routes.rules import MEMBERS, OWNER, PEOPLE, RULES, all_routes, people_for

# The walk has no finished export, test of an encoder, training item, token, provider or demo.
_FINDS_NOTHING = {
    *("account-revoke", "accounts-revoke"),
    *("provider-login", "provider-callback", "provider-invitation", "provider-link"),
    *("gold-download", "api:archive"),
    *("lab-map", "lab-attention-chart"),
    "suggestions-curve",
    "suggestions-tags",
    "api:training-label",
    "demo",
    "admin:view_on_site",
}
# One needs the arguments of an admin widget, and accounts are erased, never deleted.
_ALWAYS_REFUSED = {"admin:autocomplete", "admin:auth_user_delete"}


def outcome(route, response):
    if response.status_code == 302 and "login/" in response.url and not route.endswith("logout"):
        return "login"
    return {401: "login", 403: "forbidden", 404: "not found"}.get(response.status_code, "let in")


def expected(route, method, url, person):
    if person in people_for(route, method):
        if route in _ALWAYS_REFUSED:
            return {"forbidden"}
        return {"not found" if route in _FINDS_NOTHING else "let in"}
    if route == "admin:logout":
        # Django sends anyone else to the admin's index, which asks them to log in.
        return {"login", "let in"}
    if person == "anonymous" or route.startswith("admin:"):
        return {"login"}
    if RULES[route] is OWNER:
        return {"not found", "forbidden"}
    if route in ("join", "demo-role"):
        return {"not found"}
    if "/assignments/" in url:
        return {"not found", "forbidden"} if person in MEMBERS else {"not found"}
    in_a_campaign = "/campaigns/" in url.removesuffix("campaigns/") or "/items/" in url
    return {"not found" if in_a_campaign and person not in MEMBERS else "forbidden"}


def test_every_route_has_a_stated_rule():
    assert {name for name, _arguments in all_routes()} == set(RULES)


@pytest.mark.one_database
def test_every_route_keeps_its_rule(world, ann, judge, boss, stranger):
    users = None, stranger, User.objects.create_superuser("admin", password="x"), ann, judge, boss
    clients = {person: client_for(user) for person, user in zip(PEOPLE, users, strict=True)}
    wrong = []
    for route, arguments in all_routes():
        url, answered = world.url(route, arguments), False
        for method in ("GET", "POST", "PUT", "DELETE")[: 4 if route.startswith("api:") else 2]:
            for person, client in clients.items():
                response = world.call(client, method, route, arguments)
                if response.status_code == 405:
                    continue
                answered |= person != "anonymous"
                if outcome(route, response) not in expected(route, method, url, person):
                    wrong.append((method, route, person, response.status_code))
        assert answered, route
    assert not wrong


def test_the_admin_site_holds_accounts_and_no_labels():
    assert set(admin_site.site._registry) == {User, Group}
