import subprocess
import sys
from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.campaigns.lifecycle import top_up
from annotation.campaigns.sampling import Sampling
from annotation.jobs.running import run_chunk
from annotation.models import Campaign, Job, Preparation, Queue, Worker
from annotation.suggestions import request_due_preparations, request_preparation
from core.errors import PolysemeError
from senses.models import Sense
from tests.annotation.suggestions.fakes import prepare
from tests.builders import claim, client_for, label_all, make_campaign, make_corpus, run_jobs
from tests.sites import wait_for


def suggestions(user, count=1):
    answer = client_for(user).send("POST", "campaigns/verbs/claims/", {"count": count})
    return [assignment["suggestion"] for assignment in answer.json()]


def status(user):
    return client_for(user).send("GET", "campaigns/verbs/suggestions/").json()


def due():
    request_due_preparations()
    waiting = Job.objects.unfinished().count()
    run_jobs()
    return waiting


def test_each_target_is_encoded_once_even_across_campaigns(campaign, fake_encoder):
    prepare(campaign)
    prepare(make_campaign("again"))
    # Ten items, and for each of seven senses an example, a gloss and the lemma read before it.
    assert len(fake_encoder) == len(set(fake_encoder)) == 31


def test_what_annotators_hold_is_encoded_first(staffed, ann, fake_encoder):
    campaign = staffed(make_campaign(per_lemma=80, control_share=0))
    Sense.objects.update(gloss="…", examples=[])
    campaign.assignments.filter(rank__lt=150).delete()
    held = [slot.item.occurrence.sentence.text for slot in claim(campaign, ann, 3)]
    run_chunk(request_preparation(campaign).pk)
    assert [target.text for target in fake_encoder] == held


def test_suggestions_come_before_the_whole_campaign_is_encoded(staffed, ann, fake_encoder):
    job = request_preparation(staffed(make_campaign(per_lemma=150, control_share=0)))
    run_chunk(job.pk)
    run_chunk(job.pk)
    assert suggestions(ann)[0]
    assert len(fake_encoder) < 100


def test_workers_find_out_when_a_campaign_is_due(staffed, ann, bea, fake_encoder):
    campaign = staffed(make_campaign(per_lemma=10, control_share=0))
    make_campaign("without", suggestions="off")
    assert (due(), due()) == (1, 0)

    more = make_corpus([("aboutir", "Tout [aboutit].")], "more")
    top_up(campaign, [more], Sampling(), actor=None)
    assert suggestions(ann, 30).count(None) == 1
    assert (due(), due()) == (1, 0)

    Sense.objects.filter(number="1").update(gloss="Une autre définition.")
    assert not any(suggestions(ann, 30))
    assert (due(), due()) == (1, 0)
    assert all(suggestions(ann, 30))

    label_all(campaign, ann)
    assert due() == 0
    label_all(campaign, bea)
    assert (due(), due()) == (1, 0)


def test_a_failed_download_is_tried_again_and_labelling_goes_on(
    campaign, ann, boss, fake_encoder, monkeypatch
):
    def offline(name, *how):
        raise PolysemeError("No route to /secret/folder.")

    assert status(ann)["state"] == "waiting"
    Worker.objects.create(name="worker", queue=Queue.MODELS, seen_at=timezone.now())
    assert status(ann)["state"] == "loading"
    with monkeypatch.context() as patch:
        patch.setattr("annotation.suggestions.vectors._load_encoder", offline)
        prepare(campaign)
    assert status(ann)["state"] == "failed"
    assert "secret" not in status(ann)["message"]
    assert "/secret/folder" in client_for(boss).get("/campaigns/verbs/suggestions/").text
    assert suggestions(ann) == [None]
    assert Job.objects.get().available_at > timezone.now() + timedelta(seconds=20)

    Job.objects.update(available_at=timezone.now())
    run_jobs()
    assert status(ann) == {"state": "ready", "message": ""}
    Campaign.objects.update(suggestions="off")
    assert status(ann)["state"] == "off"


def test_a_manager_changes_the_encoder(campaign, boss, ann, fake_encoder):
    prepare(campaign)
    body = {"encoder": " other/model "}
    assert client_for(ann).post("/campaigns/verbs/suggestions/", body).status_code == 403
    assert client_for(boss).post("/campaigns/verbs/suggestions/", body).status_code == 302
    run_jobs()
    assert Preparation.objects.get().vector_set.encoder == "other/model"


def test_old_vectors_serve_until_the_sites_new_encoder_is_ready(
    staffed, ann, fake_encoder, settings
):
    campaign = staffed(make_campaign(per_lemma=60, control_share=0))
    prepare(campaign)
    # As 0.1.0 left it.
    Preparation.objects.update(reading="")
    before = suggestions(ann, 3)
    settings.DEFAULT_ENCODER = "newer/model"
    request_due_preparations()
    job = Job.objects.unfinished().get()
    for _ in range(3):
        run_chunk(job.pk)
        assert all(before)
        assert suggestions(ann, 3) == before
    assert status(ann)["state"] != "ready"
    run_jobs()
    assert Preparation.objects.get().encoder == "newer/model"
    assert all(suggestions(ann, 3))
    assert suggestions(ann, 3) != before


_SERVE_ONE_CLAIM = """
import sys
import polyseme.wsgi
from django.test import Client
client = Client(headers={"Host": "127.0.0.1", "Authorization": "Token " + sys.argv[1]})
answer = client.post("/api/v1/campaigns/verbs/claims/", {"count": 20}, "application/json")
assert any(assignment["suggestion"] for assignment in answer.json())
print(sorted({"torch", "transformers", "spacy", "scipy.optimize"} & set(sys.modules)))
"""


@pytest.fixture
def token(site, tmp_path):
    """An annotator's, in a campaign of several chunks."""
    senses, occurrences = tmp_path / "senses.csv", tmp_path / "occurrences.csv"
    senses.write_text("sense,lemma,pos,gloss\na,run,VERB,move fast\nb,run,VERB,manage a firm\n")
    rows = "".join(f"o{n},run,VERB,We run {n}.,run\n" for n in range(400))
    occurrences.write_text("occurrence,lemma,pos,text,target\n" + rows)
    site.command("import_inventory", senses, "--name", "senses")
    site.command("import_corpus", occurrences, "--name", "texts")
    site.command("create_campaign", "verbs", "--inventory", "senses", "--corpus", "texts")
    return site.command("add_member", "verbs", "ann", "--role", "annotator")["token"]


@pytest.mark.one_database
def test_a_killed_worker_finishes_after_a_restart_and_the_web_never_imports_torch(site, token):
    def state():
        return site.api(token, "GET", "campaigns/verbs/suggestions/")["state"]

    site.serve("--no-worker")
    worker = site.start("worker")
    wait_for(lambda: state() == "encoding", 300)
    worker.kill()
    worker.wait()
    assert state() != "ready"

    site.start("worker")
    wait_for(lambda: state() == "ready", 300)
    script = [sys.executable, "-c", _SERVE_ONE_CLAIM, token]
    environment = {**site.environment, "DJANGO_SETTINGS_MODULE": "polyseme.settings"}
    web = subprocess.run(script, env=environment, capture_output=True, text=True, check=False)
    assert web.stdout == "[]\n", web.stderr
