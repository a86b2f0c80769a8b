import json
from dataclasses import replace

import numpy as np
import pytest
import spacy
from django.core.management import CommandError
from filelock import FileLock

from annotation.gold.taggers import export_tagger
from annotation.lab.computing import compute_lemmas
from annotation.models import Job
from annotation.suggestions.vectors import VectorWriter
from annotation.tagger.encoders import load_encoder
from annotation.tagger.exported import ExportedTagger
from annotation.tagger.folders import read_folder
from core.errors import PolysemeError
from senses.lab import Method
from senses.wsd import DEFAULT_READING, Target
from senses.wsd.small import runs, training
from senses.wsd.small.folders import KINDS
from tests.annotation.lab.arguments.conftest import fake_pipeline  # noqa: F401
from tests.annotation.lab.arguments.fakes import ALONE, TO_SOMETHING, parse_flat, parsed_campaign
from tests.annotation.suggestions.fakes import prepare
from tests.builders import client_for, command, make_campaign, run_jobs

pytestmark = pytest.mark.django_db
FILES = {"config.json", "vocabulary.json", "model.safetensors", ".lock"}


@pytest.fixture(autouse=True)
def _tiny(monkeypatch, settings, tmp_path):
    monkeypatch.setattr(runs, "plan_for", lambda words: training.Plan(12, 3, 40, 0.03))
    settings.ENCODERS = tmp_path / "encoders"


@pytest.fixture
def trees():
    return parsed_campaign([TO_SOMETHING, ALONE] * 10)


def train(kind, out, *more, corpus="trees"):
    return command("train_encoder", "--kind", kind, "--corpus", corpus, "--out", out, *more)


def encoder_in(folder, pipeline="", reading=DEFAULT_READING):
    return load_encoder(str(folder), reading, pipeline, lambda texts, _: map(parse_flat, texts))


@pytest.mark.parametrize("kind", KINDS)
def test_training_lowers_the_loss_and_gives_an_encoder_blind_to_its_target(kind, trees, tmp_path):
    untrained, report = train(kind, tmp_path / "a", "--epochs", 0), train(kind, tmp_path / "b")
    assert report["held_out_loss"] < report["losses"][0] == untrained["held_out_loss"]
    assert {path.name for path in (tmp_path / "b").iterdir()} <= FILES
    pipeline = "xx_flat" * (kind == "dag2vec")
    encoder = encoder_in(tmp_path / "b", pipeline)
    texts = ["Le plan aboutir au traité", "Le plan Enquêtr au traité", "Le plan aboutir au plan"]
    first, same, other = encoder.encode([Target(text, 8, 15) for text in texts])
    np.testing.assert_allclose(first, same, atol=1e-6)
    assert not np.allclose(first, other, atol=1e-4)
    assert encoder.fingerprint != encoder_in(tmp_path / "a", pipeline).fingerprint


def test_a_killed_training_goes_on_and_ends_as_a_whole_one(trees, tmp_path, monkeypatch):
    whole, steps, advance = train("dag2vec", tmp_path / "whole"), [], training.Trainer.advance

    def dying(trainer):
        steps.append(trainer.step)
        if len(steps) == 5:
            raise KeyboardInterrupt
        advance(trainer)

    monkeypatch.setattr(runs, "_SECONDS", 0)
    monkeypatch.setattr(runs, "_TIMES_READING", 0)
    monkeypatch.setattr(training.Trainer, "advance", dying)
    with pytest.raises(KeyboardInterrupt):
        train("dag2vec", tmp_path / "killed")
    assert not (tmp_path / "killed/config.json").exists()
    assert train("dag2vec", tmp_path / "killed")["losses"] == whole["losses"]
    assert steps[:7] == [0, 1, 2, 3, 4, 4, 5]
    assert (
        len({(tmp_path / n / "model.safetensors").read_bytes() for n in ("whole", "killed")}) == 1
    )


def test_refusals(trees, tmp_path):
    make_campaign("plain", per_lemma=10), make_campaign("short", per_lemma=1)
    (tmp_path / "bert").mkdir()
    (tmp_path / "bert/config.json").write_text("{}")
    train("dag2vec", used := tmp_path / "used", "--epochs", 0)
    type(trees).objects.update(encoder=str(used))
    with FileLock(tmp_path / "busy/.lock"):
        for kind, corpus, out, more, cause in [
            ("dag2vec", "plain", "new", [], "Name a spaCy pipeline"),
            ("awe", "short", "new", [], "too small"),
            ("awe", "trees", "new", ["--epochs", -1], "from 0"),
            ("dag2vec", "plain", "new", ["--pipeline", "xx_none"], "not installed"),
            ("awe", "trees", "bert", [], "in the way"),
            ("awe", "trees", "bert/config.json/in", [], "could not be written"),
            ("awe", "trees", "used", [], "uses"),
            ("awe", "trees", "busy", [], "already"),
        ]:
            with pytest.raises(CommandError, match=cause):
                train(kind, tmp_path / out, *more, corpus=corpus)
    with pytest.raises(PolysemeError, match="--pipeline"):
        VectorWriter(str(used), DEFAULT_READING)
    (used / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(PolysemeError, match="damaged"):
        encoder_in(used, "xx_flat")


def test_embeddings_are_taken_from_a_pipeline(trees, tmp_path):
    nlp = spacy.blank("xx")
    for word, vector in {"Plan": [1, 0, 0], "traité": [0, 3, 0]}.items():
        nlp.vocab.set_vector(word, np.array(vector, dtype=np.float32))
    nlp.to_disk(tmp_path / "pipeline")
    train("awe", tmp_path / "awe", "--pipeline", tmp_path / "pipeline")
    encoder = encoder_in(tmp_path / "awe", reading=replace(DEFAULT_READING, context_depth=None))
    vectors = encoder.encode([Target("plan aboutit traité", 5, 12), Target("traité", 0, 6)])
    expected = [[0.1**0.5, 0.9**0.5, 0, 0], [0, 1, 0, 0]]
    np.testing.assert_allclose(vectors - vectors[0, -1], expected, atol=1e-6)


@pytest.mark.parametrize(("loss", "warned"), [(3.36, True), (2.0, False), (None, False)])
def test_the_report_warns_of_a_loss_that_did_not_fall(staffed, boss, loss, warned):
    report = {"folder": "f", "words": 9, "epochs": 2, "losses": [3.35], "held_out_loss": loss}
    asked = {"campaign": staffed(make_campaign()), "requested_by": boss}
    job = Job.objects.create(kind="train_encoder", status="done", report=report, **asked)
    assert ("did not fall" in client_for(boss).get(f"/jobs/{job.pk}/").text) == warned


@pytest.mark.usefixtures("fake_pipeline")
def test_a_manager_trains_one_that_serves_suggestions_the_lab_and_the_tagger(
    staffed, ann, boss, tmp_path, monkeypatch
):
    campaign, client = (
        staffed(make_campaign(suggestions="shown", control_share=0)),
        client_for(boss),
    )
    order = {"kind": "dag2vec", "corpus": campaign.corpora.get().pk, "pipeline": "xx_flat"}
    first, again = (client.post("/campaigns/verbs/encoders/", order).url for _ in range(2))
    run_jobs("train_encoder")
    folder = Job.objects.get(kind="train_encoder").report["folder"]
    assert first == again
    assert all(folder in client.get(url).text for url in (first, "/campaigns/verbs/encoders/"))

    assert "In use" not in client.get(first).text
    client.post("/campaigns/verbs/suggestions/", {"encoder": folder})
    assert "In use" in client.get(first).text
    campaign.refresh_from_db()
    prepare(campaign)
    claims = client_for(ann).send("POST", "campaigns/verbs/claims/", {"count": 1}).json()
    assert '"probability"' in json.dumps(claims)
    compute_lemmas(campaign, campaign.lemmas.all()[:1], [Method()])

    export_tagger(campaign, tmp_path / "tagger")
    files, target = read_folder(tmp_path / "tagger"), Target("Il va juger le projet.", 6, 11)
    with pytest.raises(PolysemeError, match="parses of “xx_flat”"):
        ExportedTagger(files).vectors([target])
    monkeypatch.setattr(ExportedTagger, "_parse", lambda _, texts, name: map(parse_flat, texts))
    on_site = VectorWriter(folder, DEFAULT_READING).vectors([target])
    np.testing.assert_array_equal(ExportedTagger(files).vectors([target])[target], on_site[target])
