"""Requests that schemathesis draws from our own schema, and hostile values in every field.

POLYSEME_TEST_EXAMPLES=60 makes a longer pass.
"""

import json
import os
import re
from pprint import pformat
from urllib.parse import quote, urlencode

import pytest
import schemathesis
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.urls import resolve
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from annotation.campaigns.lifecycle import create_campaign
from annotation.campaigns.members import add_member
from annotation.campaigns.sampling import Sampling
from annotation.gold.jobs import archive_name
from annotation.models import Campaign, Item, Job, Role
from annotation.quality.exercises import set_training
from tests.builders import client_for, key, label_all, make_corpus, member
from tests.routes.rules import all_routes, people_for

_EXAMPLES = int(os.environ.get("POLYSEME_TEST_EXAMPLES", "6"))
_TEXTS = ["a\0b", "\ud800", "9" * 30, "-1", "²", "9" * 5000]
_VALUES = [*_TEXTS, 2**31, 2**63, -(2**63) - 1, 10**400, 1e308, None, ["\0"], {"\ud800": "\0"}]
# A body that each route accepts, so that one spoilt field reaches the database.
_ACCEPTED = {"label": key("aboutir", 2), "reason": "idiom", "attempt": 1, "count": 1, "sequence": 9}
_ACCEPTED_BY = {
    **{f"api:{route}": {"name": "new"} for route in ("inventories", "corpora", "datasets")},
    "api:campaigns": {"name": "new", "inventory": "verbs", "corpora": ["verbs"]},
    "api:status": {"status": "paused"},
    "api:member": {"roles": ["annotator"]},
    "api:system": {"predictions": [{"occurrence": "d000.s000.t017", "label": key("aboutir", 2)}]},
    "api:releases": {"name": "v2"},
}
_FILES = {"a.data.xml": b"<corpus><text/></corpus>", "a.key.csv": b"lemma,text\njuger,Il juge.\n"}


class Api:
    """The schema's operations, each with real ids and the people who may call it."""

    def __init__(self, world, people, training_item):
        self.clients = {name: client_for(user) for name, user in people.items()}
        self.document = self.clients["ann"].get("/api/v1/schema/").json()
        self.crashes = {}
        self._world, self._training_item = world, training_item

    def operations(self):
        """Yield each operation with its route's name and its real path parameters."""
        for result in schemathesis.openapi.from_dict(self.document).get_all_operations():
            operation = result.ok()
            match = resolve(re.sub(r"{\w+}", "1", operation.path))
            real = resolve(self._world.url(match.view_name, match.kwargs)).kwargs
            if match.view_name == "api:training-label":
                real["pk"] = self._training_item.pk
            names = re.findall(r"{(\w+)}", operation.path)
            yield operation, match.view_name, dict(zip(names, real.values(), strict=True))

    def send(self, person, operation, ids, query, body):
        """Return the status, and undo whatever the request did."""
        path = operation.path.format_map({name: _quoted(value) for name, value in ids.items()})
        url = f"{path}?{urlencode(query, doseq=True, errors='surrogatepass')}"
        data = body if isinstance(body, bytes) else json.dumps(body, default=repr)
        kind = "application/json"
        if "multipart/form-data" in _content(operation) and isinstance(body, dict):
            data, kind = _as_form(body), MULTIPART_CONTENT
        with transaction.atomic():
            try:
                status = (
                    self.clients[person]
                    .generic(operation.method.upper(), url, data, kind)
                    .status_code
                )
            except Exception as error:
                self.crashes[operation.label, repr(error)[:100]] = url[:200], ascii(data)[:200]
                status = 500
            transaction.set_rollback(True)
        return status

    def body_fields(self, operation):
        for content in _content(operation).values():
            name = content["schema"]["$ref"].rpartition("/")[2]
            return list(self.document["components"]["schemas"][name]["properties"])
        return []


def _content(operation):
    return operation.definition.raw.get("requestBody", {}).get("content", {})


def _as_form(body):
    files = [SimpleUploadedFile(*pair) for pair in _FILES.items()]
    said = {_quoted(name): str(v).encode(errors="surrogatepass") for name, v in body.items()}
    return encode_multipart(BOUNDARY, {**said, "files": files})


def _quoted(value):
    return quote(str(value), safe="", errors="surrogatepass")


@pytest.fixture
def api(world, campaign, ann, judge, boss, both, stranger):
    pilot = Campaign(name="pilot", inventory=campaign.inventory, overlap=1)
    texts = make_corpus([("aboutir", "Le pilote doit [aboutir].")], "pilot")
    create_campaign(pilot, [texts], Sampling(), manager=boss)
    add_member(pilot, judge, Role.ANNOTATOR, actor=None)
    label_all(pilot, judge)
    set_training(member(campaign, boss), member(pilot, boss), size=1, pass_mark=50)
    campaign.jobs.filter(kind="export").update(status=Job.Status.DONE, report={"name": "a.zip"})
    default_storage.save(archive_name(campaign.jobs.get(kind="export")), ContentFile(b"gold"))
    people = {"ann": ann, "judge": judge, "boss": boss, "both": both, "stranger": stranger}
    return Api(world, people, campaign.items.get(purpose=Item.Purpose.TRAINING))


def _caller(route, operation):
    # `both` has yet to do the training round, and `ann` was excused from it.
    people = people_for(route, operation.method) - {"admin"}
    return "both" if route.startswith("api:training") else min(people)


@pytest.mark.one_database
def test_no_request_drawn_from_the_schema_is_a_server_error(api):
    for operation, route, real in api.operations():
        _fuzz(api, operation, route, real)
    assert not api.crashes, pformat(api.crashes, width=200)


def _fuzz(api, operation, route, real):
    cases = [operation.as_strategy(path_parameters=real), operation.as_strategy()]
    if operation.body or len(operation.query):
        cases.append(operation.as_strategy(GenerationMode.NEGATIVE, path_parameters=real))

    @settings(max_examples=_EXAMPLES, phases=[Phase.generate], suppress_health_check=HealthCheck)
    @given(st.one_of(cases), st.sampled_from(sorted(api.clients)))
    def run(case, anyone):
        for person in {_caller(route, operation), anyone}:
            status = api.send(person, operation, case.path_parameters, case.query or {}, case.body)
            assert status < 500 or api.crashes

    run()


def test_no_hostile_value_in_any_field_is_a_server_error(api):
    tried = set()
    for operation, route, real in api.operations():
        person, fields = _caller(route, operation), api.body_fields(operation)
        accepted = _ACCEPTED | _ACCEPTED_BY.get(route, {})
        body = {name: value for name, value in accepted.items() if name in fields}
        assert api.send(person, operation, real, {}, body) < 300, operation.label
        tried.add(route)
        for text in _TEXTS:
            for name in real:
                api.send(person, operation, real | {name: text}, {}, body)
            for parameter in operation.query:
                api.send(person, operation, real, {parameter.name: text}, body)
        for value in _VALUES:
            for spoilt in [value, *(body | {name: value} for name in fields)] if fields else []:
                api.send(person, operation, real, {}, spoilt)
    assert tried == {name for name, _ in all_routes() if name.startswith("api:")} - {"api:schema"}
    assert not api.crashes, pformat(api.crashes, width=200)
