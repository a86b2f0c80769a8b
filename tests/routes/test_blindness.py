"""Whatever a colleague answers, someone who may still label reads the same, and writes alike."""

import io
import re
import zipfile
from contextlib import contextmanager
from urllib.parse import urljoin

import pytest
from django.contrib.messages import get_messages
from django.db import transaction
from lxml import html

from annotation.models import Assignment
from annotation.rules.policies import open_units
from tests.annotation.suggestions.fakes import prepare
from tests.builders import client_for, key, label, member
from tests.routes.rules import all_routes

_SECRETS = re.compile(rb'name="(csrfmiddlewaretoken|kept_page)" value="[^"]+"|/invitations/[\w-]+')
_CLOCK = re.compile(rb"\d\d?:\d\d(:\d\d)?")
# A rollback does not give PostgreSQL's ids back.
_NEW_IDS = re.compile(rb'/(jobs|members)/\d+|"id":\d+(?=,"kind")|"created_at":"[^"]+"')
_OF_A_SENSE = "senses-retire", "senses-split", "senses-reword"


def steady(response):
    """The answer without what changes from one request to the next."""
    body = getattr(response, "body", None) or response.getvalue()
    if zipfile.is_zipfile(io.BytesIO(body)):
        archive = zipfile.ZipFile(io.BytesIO(body))
        body = b"".join(map(archive.read, archive.namelist()))
    for pattern in (_SECRETS, _CLOCK, _NEW_IDS):
        body = pattern.sub(b"", body)
    return response.status_code, body, [str(m) for m in get_messages(response.wsgi_request)]


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def routes():
    return [(r, a) for r, a in all_routes() if not r.startswith(("admin:", "api:schema", "manual"))]


def calls(world, user):
    """What each route answers to a GET and, in the API, to each write."""
    client, seen = client_for(user), {}
    for route, arguments in routes():
        for method in ("GET", "POST", "PUT", "DELETE")[: 4 if route.startswith("api:") else 1]:
            response = world.call(client, method, route, arguments)
            if response.status_code != 405:
                seen[route, method] = steady(response)
    return seen


def pressings(address, response):
    """Each button of each form of a page, with words typed in the empty boxes and as a gloss."""
    if response.status_code != 200 or response.streaming or "html" not in response["Content-Type"]:
        return
    for form in html.fromstring(response.text).xpath("//main//form[@method='post']"):
        values = {}
        for name, value in form.form_values():
            typed = name == "gloss" or not value.strip()
            values.setdefault(name, []).append(f"Mot {name}" if typed else value)
        for button in form.xpath(".//button[not(@type='button')]"):
            pressed = {button.get("name"): button.get("value", "")} if button.get("name") else {}
            yield urljoin(address, form.get("action", "")), values | pressed


def side_effects(world, user, under=""):
    """For each form of the campaign's pages, what sending it says, and then shows elsewhere."""
    campaign, client, seen = world.campaign, client_for(user), {}
    units = open_units(member(campaign, user)).count()

    def press(address, response, trail):
        for number, (target, values) in enumerate(pressings(address, response)):
            with undone():
                answer = client.post(target, values)
                # Whoever gives up labelling may see.
                if open_units(campaign.members.get(user=user)).count() < units:
                    continue
                seen[*trail, number] = [steady(answer)]
                if answer.status_code == 302:
                    seen[*trail, number] += [
                        steady(client.get("/campaigns/verbs/members/")),
                        steady(client.send("GET", "campaigns/verbs/progress/")),
                        steady(client.send("POST", "campaigns/verbs/claims/", {"count": 20})),
                    ]
                elif len(trail) == 1:
                    press(target, answer, (*trail, number))

    for route, arguments in routes():
        address = world.url(route, arguments)
        address += f"?sense={key('aboutir', 1)}" * (route in _OF_A_SENSE)
        if address.startswith(f"/campaigns/verbs/{under}"):
            press(address, client.get(address), (route,))
    return seen


def differences(world, bea, answers, look):
    """What `look` finds under the first of bea's two answers, and where the second changes it."""
    views = []
    for answer, comment in zip(answers, ("", "A private remark."), strict=True):
        with undone():
            said = {"comment": comment, "proposed_gloss": comment, "unsure": bool(comment)}
            for slot in world.colleagues_slots:
                label(bea, slot, answer, sequence=1, **said)
            views.append(look())
    assert views[0].keys() == views[1].keys()
    return views[0], {place for place, seen in views[0].items() if seen != views[1][place]}


@pytest.mark.one_database
def test_no_route_depends_on_what_a_colleague_answered(world, ann, bea, boss, both):
    def look():
        people = ann, both, boss
        return {(u.username, *c): seen for u in people for c, seen in calls(world, u).items()}

    seen, telling = differences(world, bea, (1, "MISSING_SENSE"), look)
    assert {place for place in telling if place[0] != "boss"} == set()
    # The same comparison does find the difference, for someone who may see it.
    assert {route for _boss, route, _method in telling} >= {
        *("campaign", "api:disputes", "api:decision", "api:agreement", "gold", "audit-log"),
        *("api:campaign", "api:items", "api:gold"),
    }
    writes = {route for (who, route, method), (status, *_) in seen.items()
              if who == "ann" and method != "GET" and status < 300}  # fmt: skip
    assert writes >= {"api:claims", "api:label", "api:skip", "api:flag", "api:finished"}


@pytest.mark.one_database
def test_no_form_tells_a_manager_who_labels_what_a_colleague_answered(world, bea, both):
    seen, telling = differences(world, bea, (1, 3), lambda: side_effects(world, both))
    assert telling == set()
    done = {trail[0] for trail, answers in seen.items() if len(answers) > 1}
    assert done >= {"members", "rules", "senses-add", "senses-reword", "guidelines"}


def test_no_suggestion_rests_on_a_colleagues_lone_or_disputed_label(
    world, ann, bea, both, fake_encoder
):
    # Bea's last two items become the kind that gets a single label.
    Assignment.objects.free().filter(item__in=[s.item for s in world.colleagues_slots]).delete()

    def look():
        prepare(world.campaign)
        claim = "POST", "campaigns/verbs/claims/", {"count": 20, "known": []}
        return {user: client_for(user).send(*claim).json() for user in (ann, both)}

    seen, telling = differences(world, bea, (2, 3), look)
    assert telling == set()
    assert world.campaign.items.count() > len(seen[both]) > 0
    assert all(any(held["suggestion"] for held in seen[user]) for user in (ann, both))
