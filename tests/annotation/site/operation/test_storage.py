"""A web server and a worker that share no folder."""

import io
import json
import os
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from annotation.exports import Options
from annotation.gold.jobs import export_for, export_parameters
from annotation.gold.releases import freeze
from annotation.jobs.queueing import enqueue
from annotation.jobs.uploads import delete_old_uploads, save_upload, upload_paths
from annotation.models import Job, Upload
from annotation.site.operation.site_checks import check_releases, check_storage
from core.errors import PolysemeError
from corpora.models import Corpus
from polyseme.storage import storage_settings
from tests.annotation.site.operation.remote import RemoteStorage
from tests.builders import client_for, command, label_all, member, run_jobs

TABLE = "occurrence,lemma,pos,text,target\n1,voir,VERB,Je vois la forêt.,vois\n".encode()


@pytest.fixture
def bucket(settings, tmp_path):
    options = json.dumps({"bucket": str(tmp_path)})
    settings.STORAGES = storage_settings(f"{RemoteStorage.__module__}.RemoteStorage", options)
    settings.HOME = tmp_path / "web"
    return RemoteStorage.objects.setdefault(str(tmp_path), {})


def test_an_upload_is_previewed_on_one_host_and_imported_on_another(
    campaign, boss, bucket, settings, tmp_path
):
    client, file = client_for(boss), SimpleUploadedFile("été.csv", TABLE)
    preview = client.post(reverse("corpora-upload"), {"files": file}).url
    assert "la forêt" in client.get(preview).text
    client.post(preview, {"name": "remote"})
    settings.HOME = tmp_path / "worker"
    run_jobs("import_corpus")
    assert Corpus.named("remote").sentences.get().text == "Je vois la forêt."

    upload = Upload.objects.get()
    (copy,) = upload_paths(upload.pk)
    os.utime(copy.parent, (0, 0))
    Upload.objects.update(created_at=timezone.now() - timedelta(days=3))
    delete_old_uploads()
    assert (bucket, copy.exists()) == ({}, False)


def test_two_files_of_one_name_are_both_kept_and_a_lost_one_is_named(boss, bucket):
    files = [SimpleUploadedFile("part.conllu", content) for content in (b"first", b"second")]
    upload = save_upload(boss, files)
    assert [path.read_bytes() for path in upload_paths(upload.pk)] == [b"first", b"second"]
    bucket.clear()
    with pytest.raises(PolysemeError, match="no longer kept"):
        upload_paths(upload.pk)


def test_releases_exports_and_backups_need_no_path(
    transactional_db, campaign, ann, bea, boss, bucket, tmp_path
):
    label_all(campaign, ann)
    label_all(campaign, bea)
    release = freeze(campaign, "v1", actor=None)
    command("backup", tmp_path / "backup.zip")
    bucket.clear()
    assert (check_storage().status, check_releases().status, bucket) == ("ok", "missing", {})
    command("restore", tmp_path / "backup.zip", "--overwrite")
    assert (list(bucket), check_releases().status) == ([release.file], "ok")

    parameters = export_parameters(export_for(member(campaign, boss), "v1", Options()))
    job = enqueue("export", parameters, requested_by=boss, campaign=campaign)
    run_jobs("export")
    address, client = reverse("gold-download", args=["verbs", job.pk]), client_for(boss)
    with ZipFile(io.BytesIO(client.get(address).getvalue())) as archive:
        assert any(release.name in name for name in archive.namelist())
    # Another job that a restore has given the same id.
    Job.objects.update(created_at=timezone.now())
    assert client.get(address).status_code == 409


@pytest.mark.parametrize("options", ["location=/srv", '["/srv"]'])
def test_options_that_are_no_json_object_are_refused(options):
    with pytest.raises(ImproperlyConfigured, match="POLYSEME_STORAGE_OPTIONS is a JSON object"):
        storage_settings(None, options)
