"""The content security policy is on every kind of answer, and no page needs what it forbids."""

import re

import pytest
from django.contrib.auth.models import User
from django.test import Client

from tests.builders import client_for
from tests.routes.rules import RULES, all_routes

_INLINE = re.compile(rb"<style|<script(?![^>]*(src=|application/json))|<[^<>]*\s(style|on\w+)=")


def assert_strict(response, where):
    policy = response["Content-Security-Policy"]
    assert "default-src 'self'" in policy, where
    assert "unsafe" not in policy, where
    is_saved = response.get("Content-Disposition", "").startswith("attachment")
    if "text/html" in response.get("Content-Type", "") and not is_saved:
        assert not _INLINE.search(response.content), where


@pytest.mark.one_database
def test_every_route_keeps_to_the_policy(world, ann, boss):
    users = {"boss": boss, "ann": ann, "admin": User.objects.create_superuser("admin")}
    clients = {name: client_for(user) for name, user in users.items()}
    for route, arguments in all_routes():
        person = next((name for name in clients if name in RULES[route]), "ann")
        assert_strict(world.call(clients[person], "GET", route, arguments), route)


def test_errors_and_static_files_keep_to_the_policy(db, monkeypatch):
    client = Client(enforce_csrf_checks=True, raise_request_exception=False)
    monkeypatch.setattr("frontend.views.site.health.queue_states", None)
    answers = {
        200: client.get("/static/frontend/icon.svg"),
        301: client.get("/login"),
        400: client.get("/login/", headers={"Host": "elsewhere.example"}),
        403: client.post("/login/"),
        404: client.get("/nothing/"),
        500: client.get("/healthz"),
    }
    for status, response in answers.items():
        assert response.status_code == status
        assert_strict(response, status)
