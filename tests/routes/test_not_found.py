"""Only what a request named can be "not found". Any other missing row is a bug, and is logged."""

import uuid

import pytest
from django.contrib.auth.models import User

from annotation.models import Campaign, Membership
from tests.builders import client_for
from tests.routes.rules import RULES, all_routes

_NOTHING = {"name": "nothing", "release": "nothing", "upload_id": uuid.UUID(int=0)}
_IDS = "pk", "lemma_id", "inventory_id", "job_id", "user_id", "token_id", "number"


def test_no_route_takes_a_name_or_an_id_of_nothing_for_a_bug(world, ann, boss, monkeypatch):
    users = {"boss": boss, "ann": ann, "admin": User.objects.create_superuser("admin")}
    clients = {name: client_for(user) for name, user in users.items()}
    nothing, real, crashes, found = _NOTHING | dict.fromkeys(_IDS, 10**6), world._particular, [], 0
    for route, arguments in all_routes():
        client = clients[next((name for name in clients if name in RULES[route]), "ann")]
        client.raise_request_exception = False
        for spoilt in nothing.keys() & arguments:
            monkeypatch.setattr(world, "_particular", [*real, (route, spoilt, nothing[spoilt])])
            for method in ("GET", "POST", "PUT", "DELETE")[: 4 if route.startswith("api:") else 2]:
                status = world.call(client, method, route, arguments).status_code
                found += status == 404
                crashes += [(method, route, spoilt)] * (status == 500)
    assert crashes == []
    assert found > 100


@pytest.mark.parametrize(
    "mistake",
    [lambda *_, **__: Campaign.objects.get(name="gone"), lambda *_, **__: Membership().campaign],
    ids=["lookup", "relation"],
)
@pytest.mark.parametrize(
    ("path", "service"),
    [
        ("/api/v1/campaigns/verbs/progress/", "annotation.api.labelling.own_progress"),
        ("/status/", "annotation.site.operation.status.worker_states"),
    ],
)
def test_a_row_that_a_service_misses_is_a_logged_bug(
    campaign, ann, root, path, service, mistake, monkeypatch, caplog
):
    monkeypatch.setattr(service, mistake)
    client = client_for(ann if "api" in path else root)
    client.raise_request_exception = False
    assert client.get(path).status_code == 500
    assert "DoesNotExist" in caplog.text
