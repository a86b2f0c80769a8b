"""The program as a shell runs it."""

import signal
import socket
import stat

import pytest
from django.core.management import call_command

from tests.builders import client_for


def test_an_error_on_an_empty_home_is_a_message_and_a_status(empty_site):
    site = empty_site
    result = site.run("import_corpus", "absent.conllu", "--name", "c", "--json")
    assert (result.returncode, result.stdout) == (1, "")
    assert "absent.conllu" in result.stderr
    assert "Traceback" not in result.stderr
    assert stat.S_IMODE((site.home / "secret-key").stat().st_mode) == 0o600

    with socket.create_server(("127.0.0.1", site.port)):
        result = site.run("serve", "--port", site.port)
    assert result.returncode == 1
    assert f"Port {site.port} cannot be used" in result.stderr


@pytest.mark.one_database
def test_the_usage_describes_our_commands_and_not_djangos(site):
    usage = site.run("--help").stdout
    assert "Run a Celery worker." in usage
    assert "invite_administrator  Print" in usage
    assert "startproject" not in usage


def test_ctrl_c_stops_the_server_and_its_workers(site):
    server = site.serve()
    assert "/invitations/" in server.link
    server.send_signal(signal.SIGINT)
    # The workers share the server's output, which ends only when all of them have.
    server.communicate(timeout=60)
    assert server.returncode == 0


@pytest.mark.one_database
def test_the_migrations_match_the_models(db):
    assert call_command("makemigrations", "--check", "--dry-run", verbosity=0) is None


def test_the_schema_is_valid_and_lists_the_routes(db, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema")
    paths = client_for(None).get("/api/v1/schema/").json()["paths"]
    routes = "claims", "progress", "disputes", "agreement"
    assert {f"/api/v1/campaigns/{{name}}/{route}/" for route in routes} <= set(paths)
    assert {"/api/v1/assignments/{id}/label/", "/api/v1/items/{id}/decision/"} <= set(paths)


@pytest.mark.one_database
def test_accents_are_read_and_written_in_an_ascii_locale(site):
    table = site.home.parent / "été.tsv"
    table.write_text("Gauche\tMot\tDroite\nIl\tgèle\t.\n", "utf-8")
    site.environment |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    columns = ("--column", "target=Mot", "--fill", "lemma=geler")
    result = site.run("import_corpus", table, "--name", "été", *columns)
    assert (result.stderr, result.stdout[:16]) == ("", "été: 1 sentences")


@pytest.mark.one_database
def test_an_export_loads_neither_celery_nor_numpy(site):
    site.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    lines = site.run("export", "absent", "--out", "out").stderr.splitlines()
    loaded = {line.rpartition("|")[2].strip() for line in lines}
    assert "annotation.exports" in loaded
    assert not loaded & {"celery", "kombu", "numpy", "scipy"}
