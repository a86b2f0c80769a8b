"""Every release's database and backup, opened by today's code. Never make them again to pass."""

import json
from zipfile import ZipFile

import pytest
from django.contrib.auth.hashers import check_password
from django.contrib.auth.models import User
from django.test import Client

from annotation.models import Job, Label, Unit
from annotation.site.backups.restoring import restore_backup
from corpora.models import Corpus
from senses.models import Inventory
from tests.annotation.rules.invariants import assert_sizes_are_noted
from tests.annotation.site.backups.acts import sqlite_site
from tests.builders import run_jobs
from tests.stored import VERSIONS
from tests.stored.facts import facts
from tests.stored.population import PASSWORD, WAITING_CORPUS


def stored_backup(version, tmp_path):
    return version / "backup.zip"


def stored_database(version, tmp_path):
    """Upgrade it in place, as any command does, and carry it to the tests' database."""
    site = sqlite_site(tmp_path / "home")
    with ZipFile(version / "home.zip") as archive:
        archive.extractall(site.home)
    assert "v1" in json.dumps(site.command("releases", "demo"))
    site.command("backup", tmp_path / "upgraded.zip")
    return tmp_path / "upgraded.zip"


def test_the_first_release_is_stored():
    assert "0.1.0" in [version.name for version in VERSIONS]


@pytest.mark.parametrize("source", [stored_backup, stored_database])
@pytest.mark.parametrize("version", VERSIONS, ids=lambda path: path.name)
def test_a_stored_site_says_the_same_and_work_goes_on(
    transactional_db, settings, tmp_path, version, source
):
    settings.MEDIA_ROOT = tmp_path / "files"
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    restore_backup(source(version, tmp_path), tmp_path / "key")
    settings.SECRET_KEY = (tmp_path / "key").read_text()
    expected = json.loads((version / "expected.json").read_text())

    assert_sizes_are_noted(Inventory.objects.all(), Corpus.objects.all())
    found = facts()
    assert {name: found[name] for name in expected["facts"]} == expected["facts"]
    assert list(Unit.objects.exclude(finished_by=None).values_list("lemma__name")) == [("jouer",)]
    assert check_password(PASSWORD, User.objects.get(username="simulated-manager").password)

    client = Client(headers={"Authorization": f"Token {expected['token']}"})
    slots = client.post("/api/v1/campaigns/demo/claims/", {"count": 5}, "application/json").json()
    # From the stored vectors, whatever the default encoder has become.
    assert any(slot["suggestion"] for slot in slots)
    slot = slots[0]
    answer = {"label": slot["senses"][0]["key"]}
    client.put(f"/api/v1/assignments/{slot['id']}/label/", answer, "application/json")
    assert Label.objects.count() == expected["facts"]["labels"]["count"] + 1

    run_jobs("import_corpus")
    assert Job.objects.get(kind="import_corpus").status == Job.Status.DONE
    assert Corpus.named(WAITING_CORPUS).sentences.count() == 3
