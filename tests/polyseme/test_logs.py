import json
import logging
import logging.config

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.test import Client

from annotation.accounts.invitations import issue_invitation
from annotation.accounts.users import create_account, issue_token
from annotation.jobs.kinds import KINDS, Kind
from annotation.jobs.queueing import enqueue
from core.errors import PolysemeError
from polyseme.logs import logging_settings
from tests.builders import claim, key, run_jobs

LABEL = key("juger", 3)


@pytest.fixture
def log_as(capsys, settings):
    """Configure the logs, and return what reads them."""
    handlers = logging.root.handlers[:]

    def configure(form):
        logging.config.dictConfig(logging_settings(form))
        return lambda: capsys.readouterr().err

    yield configure
    logging.config.dictConfig(settings.LOGGING)
    logging.getLogger("annotation").setLevel(logging.NOTSET)
    logging.captureWarnings(False)
    logging.root.handlers[:] = handlers


def go_wrong(*_, **__):
    try:
        raise FileNotFoundError(2, "No such file")
    except OSError as error:
        raise KeyError(LABEL) from error


def refuse(job):
    raise PolysemeError(f"Line 3 has {LABEL}.")


def succeed(job):
    return {"label": LABEL}


def test_failed_requests_are_logged_by_their_route_and_others_not_at_all(campaign, ann, log_as):
    read = log_as("json")
    link = issue_invitation(create_account("new"), by=None)
    token, slot = issue_token(ann), claim(campaign, ann)[0]
    client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Token {token}"})
    address = f"/api/v1/assignments/{slot.pk}/label/"
    assert client.put(address, {"label": "OTHER_POS"}, "application/json").status_code == 200
    assert read() == ""

    client.put(f"{address}?token={token}", {"label": LABEL + "x"}, "application/json")
    client.post(link, {"new_password1": "hunter2"})
    client.get("/invitation/short-secret/")
    text = read()
    lines = [json.loads(line) for line in text.splitlines()]
    assert [(line["method"], line["route"], line["status"]) for line in lines] == [
        ("PUT", "/api/v1/assignments/<int:pk>/label/", 400),
        ("POST", "/invitations/<str:secret>/", 403),
        ("GET", None, 404),
    ]
    assert {"time", "level", "logger", "message"} <= lines[0].keys()
    for secret in (token, link.split("/")[-2], "hunter2", LABEL, "short-secret"):
        assert secret not in text


@pytest.mark.parametrize("form", ["plain", "json"])
def test_a_crash_is_logged_with_its_frames_and_without_its_words(db, log_as, monkeypatch, form):
    read = log_as(form)
    link = issue_invitation(create_account("new"), by=None)
    monkeypatch.setattr("annotation.accounts.invitations.secret_digest", go_wrong)
    assert Client(raise_request_exception=False).get(link).status_code == 500
    logging.getLogger("gunicorn.error").error("Error handling request GET %s", link)
    text = read()
    for expected in ("answered 500", "in go_wrong", "KeyError", "No such file", "Error handling"):
        assert expected in text
    assert LABEL not in text
    assert link.split("/")[-2] not in text


def test_each_job_is_logged_with_its_kind_duration_and_outcome(db, log_as, monkeypatch):
    read, jobs = log_as("json"), []
    for name in ("succeed", "refuse", "go_wrong"):
        monkeypatch.setitem(KINDS, name, Kind(name, f"{__name__}.{name}"))
        jobs.append(enqueue(name, {"label": LABEL}, requested_by=None).pk)
    run_jobs()
    text = read()
    done, refused, crash, failed = map(json.loads, text.splitlines())
    assert [(line["job"], line["kind"], line["outcome"]) for line in (done, refused, failed)] == [
        (jobs[0], "succeed", "done"),
        (jobs[1], "refuse", "refused"),
        (jobs[2], "go_wrong", "failed"),
    ]
    assert (crash["job"], crash["exception"], type(done["seconds"])) == (jobs[2], "KeyError", float)
    assert LABEL not in text


def test_an_unknown_format_is_refused():
    with pytest.raises(ImproperlyConfigured, match="plain or json"):
        logging_settings("xml")
