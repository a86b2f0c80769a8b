import io
import json
import zipfile
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from annotation.campaigns.members import add_member, finish_lemma
from annotation.gold.jobs import run_freeze
from annotation.models import Job, Release, Role
from frontend.views.gold import releases as gold
from tests.builders import client_for, command, member, run_jobs

GOLD = "/campaigns/verbs/gold/"
RELEASE_ROUTES = [
    ("get", "releases/v1/"),
    ("get", "compare/?old=v1&new=v1"),
    ("post", "releases/v1/export/"),
    ("post", "freeze/"),
]


def unzipped_bytes(response):
    assert response["Content-Disposition"].startswith("attachment")
    with zipfile.ZipFile(io.BytesIO(b"".join(response.streaming_content))) as archive:
        return {name.split("/", 1)[1]: archive.read(name) for name in archive.namelist()}


def unzipped(response):
    return {name: content.decode() for name, content in unzipped_bytes(response).items()}


def test_a_small_export_downloads_at_once(labelled, judge):
    files = unzipped(client_for(judge).post(f"{GOLD}export/", {"format": "fse"}))
    assert len(files["verbs.gold.key.txt"].splitlines()) == 7


def test_a_large_export_is_a_job_whose_archive_is_its_owners(labelled, judge, boss, monkeypatch):
    monkeypatch.setattr(gold, "_ITEMS_WITHOUT_A_JOB", 5)
    client = client_for(judge)
    job_url = client.post(f"{GOLD}export/", {"format": "jsonl", "split": "60/20/20"}).url
    run_jobs("export")
    download = f"{GOLD}export/{Job.objects.get(kind='export').pk}/"
    report = client.get(job_url).text
    assert download in report
    assert "Disputed and not yet decided: 1." in report
    assert "test/verbs-test.jsonl" in unzipped(client.get(download))
    assert client_for(boss).get(download).status_code == 404

    Job.objects.update(finished_at=timezone.now() - timedelta(days=3))
    client.post(f"{GOLD}export/", {"format": "csv"})
    run_jobs("export")
    assert "no longer kept" in client.get(download).text


def test_an_empty_split_is_told_beside_its_download(labelled, judge):
    client = client_for(judge)
    chosen = {"format": "jsonl", "split": "80/10/10", "split_by": "lemma"}
    job_url = client.post(f"{GOLD}export/", chosen).url
    run_jobs("export")
    assert "The test set is empty" in client.get(job_url).text


def test_with_no_gold_the_page_says_so_and_sends_no_archive(campaign, boss):
    client = client_for(boss)
    assert "There is no gold to export yet" in client.get(GOLD).text
    response = client.post(f"{GOLD}export/", {"format": "fse"})
    assert response.status_code == 400
    assert "nothing was written" in response.text


def test_a_wrong_option_is_explained_on_the_form(labelled, boss):
    response = client_for(boss).post(f"{GOLD}export/", {"format": "csv", "split": "80,30,10"})
    assert "add up to 100" in response.text


def test_a_manager_freezes_once_even_if_the_job_runs_twice(labelled, boss, judge):
    form = {"name": "v1.0", "notes": "<script>alert(1)</script>"}
    assert client_for(judge).post(f"{GOLD}freeze/", form).status_code == 403
    client = client_for(boss)
    job_url = client.post(f"{GOLD}freeze/", form).url
    run_jobs("freeze")
    run_freeze(Job.objects.get(kind="freeze"))
    assert Release.objects.get().created_by == boss
    assert f"{GOLD}releases/v1.0/" in client.get(job_url).text
    assert "&lt;script&gt;alert(1)" in client.get(f"{GOLD}releases/v1.0/").text
    assert "can never change" in client.post(f"{GOLD}freeze/", form).text


def statuses(client, routes):
    return [getattr(client, method)(GOLD + route).status_code for method, route in routes]


def test_annotators_and_strangers_get_no_gold(labelled, ann, stranger):
    command("freeze", "verbs", "v1")
    routes = [("get", ""), ("post", "export/"), *RELEASE_ROUTES]
    assert set(statuses(client_for(ann), routes)) == {403}
    assert set(statuses(client_for(stranger), routes)) == {404}


@pytest.fixture
def both(labelled):
    """A manager who also annotates, has finished `juger`, and may still label `aboutir`."""
    user = User.objects.create_user("both")
    for role in Role.ANNOTATOR, Role.MANAGER:
        add_member(labelled, user, role, actor=None)
    finish_lemma(member(labelled, user), labelled.lemmas.get(name="juger"))
    return user


def test_an_export_tells_nothing_of_a_lemma_that_one_may_still_label(both):
    client = client_for(both)
    form = {"format": "jsonl", "with_labels": "on", "keep_other_pos": "on"}
    files = unzipped(client.post(f"{GOLD}export/", form))
    left_out = [
        line for line in files.pop("details/left-out.csv").splitlines() if "aboutir" in line
    ]
    assert [line.split(",")[2] for line in left_out] == ["withheld"] * 5
    assert not [name for name, text in files.items() if "aboutir" in text]
    assert {json.loads(line)["lemma"] for line in files["verbs.jsonl"].splitlines()} == {"juger"}
    assert "| Labels | 10 |" in files["README.md"]
    assert client.get(GOLD).context["statuses"] == {"decided": 5}


def test_releases_are_closed_until_every_lemma_is_finished(labelled, both):
    sha256 = command("freeze", "verbs", "v1")["sha256"]
    client = client_for(both)
    assert sha256[:12] not in client.get(GOLD).text
    assert set(statuses(client, RELEASE_ROUTES)) == {403}
    finish_lemma(member(labelled, both), labelled.lemmas.get(name="aboutir"))
    assert sha256[:12] in client.get(GOLD).text
    assert statuses(client, RELEASE_ROUTES) == [200, 200, 400, 400]
