"""The client and the manual's notebook, against a live server."""

import re
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from django.db import OperationalError

from annotation.accounts.users import issue_token
from annotation.models import Campaign, Label, Release
from polyseme.client import Client, ClientError, JobError, RefusalError, connection
from tests.builders import key, label_all, run_jobs
from tests.data import ROOT
from tests.services import free_port

NOTEBOOK, BY_TOKEN = (
    re.findall(r"```python\n(.*?)```", part, re.DOTALL)
    for part in (ROOT / "docs/scripting.md").read_text("utf-8").split("\n## ")[1:3]
)


@pytest.fixture
def client_of(live_server, transactional_db, monkeypatch):
    """While a client waits for a job, the test does a worker's part."""
    monkeypatch.setenv("NO_PROXY", "*")
    monkeypatch.setenv("SITE", live_server.url)
    monkeypatch.setattr(connection, "time", SimpleNamespace(sleep=lambda seconds: run_jobs()))
    return lambda user: Client(f"{live_server.url}/", issue_token(user))


def test_the_client_imports_requests_and_nothing_else():
    script = """
import sys, requests
before = set(sys.modules)
import polyseme.client
print(*{name.split(".")[0] for name in sys.modules.keys() - before} - sys.stdlib_module_names)
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT) == b"polyseme\n"


def test_the_manuals_notebook_runs_and_runs_again(
    client_of, root, fake_encoder, tmp_path, monkeypatch
):
    import annotation.tagger.factory  # noqa: F401  For a checkout that is not installed.

    monkeypatch.setenv("TOKEN", issue_token(root))
    monkeypatch.chdir(tmp_path)
    names = {}
    for cell in NOTEBOOK:
        exec(cell, names)
    gold, predictions, scores = names["gold"], names["predictions"], names["scores"]
    assert len(gold) == Release.objects.get().gold_items > 60
    assert set(gold.decision) == {"unanimous", "adjudicated"}
    assert 0.5 < names["agreement"].observed[0] < 1
    right = (predictions.label.sort_index() == gold.label).mean()
    assert 0 < right < 1
    assert scores.set_index("system").f1["bag of words"] == pytest.approx(right)
    [(word, sense, probability)] = names["tags"]
    assert (word, sense in set(gold.label[gold.lemma == "arrêter"])) == ("arrêté", True)
    assert 0 < probability <= 1

    for cell in NOTEBOOK[:-1]:
        exec(cell, names)
    assert names["gold"].equals(gold)
    assert (Campaign.objects.count(), Label.objects.count()) == (1, 150)


def test_labelling_deciding_and_exporting(
    client_of, campaign, ann, bea, boss, tmp_path, monkeypatch
):
    monkeypatch.setenv("ANNOTATOR_TOKEN", issue_token(ann))
    exec(f"import os\n{BY_TOKEN[0]}", {"Client": Client, "input": lambda prompt: "2"})
    label_all(campaign, bea, lambda item: 1 if item.rank <= 2 else 2)
    verbs = client_of(boss).campaign("verbs")
    assert verbs.items(limit=3) == verbs.items()
    assert verbs.info()["counts"]["disputed"] == 2

    # As a DataFrame gives a row back, with numpy's numbers.
    disputes = pd.DataFrame(verbs.disputes())
    first = disputes.iloc[0]
    assert verbs.decide(first, first.senses[0], sequence=np.int64(1))["status"] == "decided"
    with pytest.raises(RefusalError) as stale:
        verbs.decide(first, first.senses[2])
    assert (stale.value.status, stale.value.body["id"]) == (409, first.id)

    with pytest.warns(UserWarning, match="set is empty"):
        gold = pd.DataFrame(verbs.gold(split=(50, 25, 25), split_by="lemma"))
    assert (len(gold), gold.groupby("lemma").split.nunique().max()) == (9, 1)
    assert set(gold.columns) - set(verbs.gold()[0]) == {"split"}
    for _twice in range(2):
        assert (verbs.export(tmp_path / "out", format="csv") / "verbs.csv").is_file()
    with pytest.raises(ClientError, match="may hold the text"):
        verbs.export(tmp_path / "out", with_text=False)
    (tmp_path / "README.md").write_text("Mine.")
    with pytest.raises(ClientError, match="in the way"):
        verbs.export(tmp_path)
    assert key("juger", 4) in {sense["key"] for sense in verbs.senses()}
    monkeypatch.setattr("polyseme.client.campaign._PREDICTIONS_A_REQUEST", 4)
    guesses = gold.assign(predicted_sense=gold.label.where(gold.index > 2))
    verbs.send_predictions("six of nine", guesses)
    verbs.send_predictions("copy", verbs.predictions("six of nine"))
    verbs.delete_system("six of nine")
    [score] = [row for row in verbs.scores() if not row["baseline"]]
    assert (score["system"], score["precision"]) == (verbs.systems()[0]["name"], 1)
    assert score["recall"] == pytest.approx(6 / 9)
    assert "/invitations/" in verbs.set_roles("zoé@example.org", "annotator")["invitation"]


def test_errors_say_what_to_do(client_of, live_server, campaign, ann, boss, monkeypatch):
    def told(kind, action):
        with pytest.raises(kind) as caught:
            action()
        return str(caught.value)

    site = client_of(boss)
    assert "Your account" in told(RefusalError, Client(live_server.url, "wrong").campaigns)
    assert "not yours to see" in told(RefusalError, lambda: site.campaign("nothing"))
    assert "another role" in told(RefusalError, client_of(ann).campaign("verbs").gold)
    assert told(
        RefusalError, lambda: site.create_campaign("a", "verbs", "verbs", per_lema=1)
    ).startswith("per_lema: There is no such option")
    assert "a.csv cannot be read" in told(ClientError, lambda: site.import_corpus("a.csv", "a"))
    senses = [
        {"Mot": "geler", "sense": 1, "pos": "v", "gloss": "Devenir glace.", "example": float("nan")}
    ]
    assert "table.csv" in told(JobError, lambda: site.import_inventory(senses, "a"))
    assert site.import_inventory(senses, "a", columns={"lemma": "Mot"})["senses"] == 1

    monkeypatch.setattr(connection.time, "sleep", lambda seconds: None)
    monkeypatch.setattr(connection, "_SECONDS_WITHOUT_A_WORKER", 0.1)
    assert "polyseme worker" in told(JobError, lambda: site.create_campaign("a", "verbs", "verbs"))
    monkeypatch.setattr(connection._RETRY, "backoff_factor", 0)
    away = Client(f"http://127.0.0.1:{free_port()}", "token")
    assert "cannot be reached" in told(ClientError, away.campaigns)


def test_a_write_whose_reply_is_lost_is_sent_again(client_of, campaign, boss, monkeypatch):
    from annotation.api import jobs

    real, calls = jobs._job_payload, []

    def failing_once(job):
        calls.append(job.pk)
        if len(calls) == 1:
            raise OperationalError("The database is away.")
        return real(job)

    monkeypatch.setattr(jobs, "_job_payload", failing_once)
    assert client_of(boss).create_campaign("new", "verbs", "verbs").name == "new"
    assert (len(calls), len(set(calls))) == (3, 1)


def test_a_gold_dataset_comes_in_and_its_campaign_is_closed(client_of, root, tmp_path):
    word = '<instance id="d0.s0.t0" lemma="geler" pos="VERB">gèle</instance>'
    sentence = f'<sentence id="d0.s0"><wf lemma="il" pos="PRON">Il</wf>{word}</sentence>'
    (tmp_path / "a.data.xml").write_text(
        f'<corpus><text id="d0">{sentence}</text></corpus>', "utf-8"
    )
    (tmp_path / "a.gold.key.txt").write_text("d0.s0.t0 geler_2\n")
    site = client_of(root)
    cold = site.import_dataset(tmp_path.glob("a.*"), "Froid d’été ?")
    assert [(row["text"], row["label"]) for row in cold.gold()] == [("Il gèle", "geler_2")]
    cold.set_status("closed")
    assert [row["status"] for row in site.campaigns()] == ["closed"]
    assert [row["occurrences"] for row in site.corpora()] == [1]
