import errno
from contextlib import contextmanager

import pytest
from django.core.files.base import File
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connection
from django.urls import reverse

from annotation.gold.releases import freeze
from annotation.jobs.queueing import enqueue
from annotation.models import Label, Release, Upload
from corpora.models import Corpus
from tests.annotation.jobs.test_jobs import after_running, import_job
from tests.builders import claim, client_for, key, label_all

FULL = "The disk is full"


@pytest.fixture
def stored(settings, tmp_path):
    """Lists the files in the storage."""
    settings.MEDIA_ROOT = tmp_path
    return lambda: [path.name for path in tmp_path.rglob("*") if path.is_file()]


@pytest.fixture
def full_storage(monkeypatch):
    """Takes the first bytes of each file."""

    def chunks(*_):
        yield b"The start"
        raise OSError(errno.ENOSPC, "No space left on device")

    for kind in (File, SimpleUploadedFile.__base__):
        monkeypatch.setattr(kind, "chunks", chunks)


@contextmanager
def no_room_in(table):
    """The database itself answers each insert into the table as it does on a full disk."""

    def refuse(execute, sql, *rest):
        if sql.startswith("INSERT") and f'"{table}"' in sql:
            with connection.cursor() as cursor:
                if connection.vendor == "postgresql":
                    cursor.execute("DO $$ BEGIN RAISE disk_full; END $$")
                cursor.execute("PRAGMA max_page_count = 1")
                try:
                    cursor.execute("CREATE TABLE filler AS SELECT zeroblob(100000000)")
                finally:
                    cursor.execute("PRAGMA max_page_count = 1073741823")
        return execute(sql, *rest)

    with connection.execute_wrapper(refuse):
        yield


def tolerant_client(user):
    client = client_for(user)
    client.raise_request_exception = False
    return client


@pytest.mark.django_db(transaction=True)
def test_a_label_is_told_to_wait_and_counts_once_there_is_room(campaign, ann, caplog):
    [slot] = claim(campaign, ann)
    write = "PUT", f"assignments/{slot.pk}/label/", {"label": key(slot.item.lemma.lemma, 1)}
    client = tolerant_client(ann)
    with no_room_in("annotation_label"):
        refusal = client.send(*write)
    assert (refusal.status_code, refusal["Retry-After"]) == (503, "5")
    assert refusal.json()["detail"].startswith(FULL)
    assert FULL in caplog.text
    assert client.send(*write).json()["counted"]
    assert Label.objects.count() == 1


def test_an_upload_leaves_no_part(campaign, boss, stored, full_storage):
    body = {"files": SimpleUploadedFile("phrases.txt", b"Je vois.")}
    response = tolerant_client(boss).post(reverse("corpora-upload"), body)
    assert response.status_code == 503
    assert FULL in response.text
    assert (stored(), Upload.objects.count()) == ([], 0)


@pytest.mark.parametrize("kind", ["freeze", "export"])
def test_a_job_says_why_it_failed_and_leaves_no_file(
    campaign, ann, bea, boss, stored, full_storage, kind
):
    for user in (ann, bea):
        label_all(campaign, user)
    given = {"name": "v1", "notes": "", "release": "", "options": {}}
    job = after_running(enqueue(kind, given, requested_by=boss, campaign=campaign))
    assert (job.status, job.error[: len(FULL)]) == ("failed", FULL)
    assert (stored(), Release.objects.count()) == ([], 0)


@pytest.mark.django_db(transaction=True)
def test_a_release_whose_row_finds_no_room_leaves_no_file(campaign, ann, bea, stored):
    for user in (ann, bea):
        label_all(campaign, user)
    with no_room_in("annotation_release"), pytest.raises(OperationalError, match="full"):
        freeze(campaign, "v1", actor=None)
    assert stored() == []


@pytest.mark.django_db(transaction=True)
def test_an_import_fails_at_once_with_the_cause(ann):
    job = import_job(ann)
    with no_room_in("corpora_corpus"):
        assert after_running(job).error.startswith(FULL)
    assert (job.status, Corpus._base_manager.count()) == ("failed", 0)


def test_the_health_route_tells_of_a_full_disk_and_of_jobs_that_nobody_takes(root, monkeypatch):
    def health():
        response = client_for(None).get("/healthz")
        assert response.status_code == 200
        return response.json()

    assert health() == {"status": "ok", "workers": {"default": 0, "models": 0}}
    enqueue("export", {}, requested_by=None)
    assert health()["status"] == "no worker"
    monkeypatch.setattr("core.disk.MEGABYTE", 2**70)
    assert health()["status"] == "disk full"
    assert "disk is full" in client_for(root).get("/status/").text
