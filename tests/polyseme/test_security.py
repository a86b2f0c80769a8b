"""The settings behind TLS and without it, in real processes."""

import runpy
from contextlib import closing
from http.client import HTTPConnection
from subprocess import PIPE

import pytest
from django.core.exceptions import ImproperlyConfigured

from polyseme import security
from tests.services import wait_for
from tests.sites import Site

_PUBLIC = "senses.example.org"


def ask(site, path, **headers):
    with closing(HTTPConnection("127.0.0.1", site.port, timeout=60)) as connection:
        connection.request("GET", path, headers=headers)
        return connection.getresponse()


def is_ready(site):
    try:
        return ask(site, "/healthz").status == 200
    except ConnectionError:
        return False


def test_the_deployment_checks_are_clean_behind_tls_and_load_no_openid_connect(tmp_path):
    site = Site(tmp_path / "home")
    site.environment |= {"POLYSEME_URL": f"https://{_PUBLIC}", "PYTHONPROFILEIMPORTTIME": "1"}
    result = site.run("check", "--deploy", "--fail-level", "WARNING")
    assert "no issues (0 silenced)" in result.stdout, result.stderr[-2000:]
    assert "frontend.provider" in result.stderr
    assert "authlib" not in result.stderr


@pytest.mark.one_database
def test_behind_tls_only_the_health_check_answers_plain_http(site):
    site.environment["POLYSEME_URL"] = f"https://{_PUBLIC}"
    site.start("serve", "--no-worker", "--port", site.port, stdout=PIPE)
    wait_for(lambda: is_ready(site))
    plain = ask(site, "/login/")
    assert (plain.status, plain.headers["Location"]) == (301, f"https://{_PUBLIC}/login/")
    assert "default-src 'self'" in plain.headers["Content-Security-Policy"]
    secure = ask(site, "/login/", **{"Host": _PUBLIC, "X-Forwarded-Proto": "https"})
    assert secure.status == 200
    assert secure.headers["Strict-Transport-Security"].startswith("max-age=31536000")
    assert "Secure" in secure.headers["Set-Cookie"]


def test_without_tls_no_header_makes_a_request_secure(client, db):
    response = client.get("/login/", headers={"X-Forwarded-Proto": "https"})
    assert response.status_code == 200
    assert not response.wsgi_request.is_secure()
    assert not response.cookies["csrftoken"]["secure"]


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"ISSUER": "https://id.example"}, "together"),
        ({"ISSUER": "http://id.example", "CLIENT_ID": "a", "CLIENT_SECRET": "b"}, "https"),
    ],
)
def test_a_provider_that_is_half_set_or_not_encrypted_is_refused(monkeypatch, variables, message):
    for name, value in variables.items():
        monkeypatch.setenv(f"POLYSEME_OIDC_{name}", value)
    with pytest.raises(ImproperlyConfigured, match=message):
        runpy.run_path(security.__file__)
