"""An exported tagger, in spaCy."""

import csv
import io
import json
import shutil
import subprocess
import sys
import tomllib
import zipfile
from dataclasses import fields
from importlib.metadata import EntryPoint

import numpy as np
import pytest
import spacy
from django.core.management import CommandError
from spacy.tokens import Doc

from annotation.campaigns.lifecycle import create_campaign
from annotation.campaigns.members import add_member
from annotation.campaigns.sampling import Sampling
from annotation.models import Campaign, Job, Role
from annotation.suggestions.tagging import Tagger
from annotation.tagger.exported import ExportedTagger
from annotation.tagger.folders import read_folder
from core.errors import PolysemeError
from core.lemmas import Word
from senses.wsd import Lemma
from tests.builders import client_for, command, label_all, make_campaign, make_corpus, run_jobs
from tests.data import ROOT
from tests.senses.wsd.tiny_models import save_tiny_model

ENTRY_POINTS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["entry-points"]
# A sentence of the gold, a lemma with its pronoun, a capital, and a verb that is not labelled.
SENTENCES = [
    ("aboutir", "La phrase 1 fait [aboutir] le projet ."),
    ("aboutir", "Le chemin [aboutit] au lac ."),
    ("se juger", "Elle se [juge] mal ."),
    ("Juger", "[Jugez] donc la phrase 2 ."),
    ("dormir", "Il [dort] ."),
]


def pipeline(path, language="fr", **config):
    EntryPoint("polyseme", ENTRY_POINTS["spacy_factories"]["polyseme"], "").load()
    nlp = spacy.blank(language)
    nlp.add_pipe("polyseme", config={"path": str(path), **config})
    return nlp


def annotated(sentences):
    """What `Doc` takes. Only a word in [brackets] is a verb."""
    rows = [
        (word.strip("[]"), lemma if "[" in word else word, "VERB" if "[" in word else "X", not at)
        for lemma, text in sentences
        for at, word in enumerate(text.split(" "))
    ]
    columns = map(list, zip(*rows, strict=True))
    return dict(zip(("words", "lemmas", "pos", "sent_starts"), columns, strict=True))


def tags(nlp, sentences=SENTENCES):
    doc = nlp(Doc(nlp.vocab, **annotated(sentences)))
    return {
        token.text: (token._.sense, token._.sense_probability) for token in doc if token._.sense
    }


@pytest.fixture
def labelled(campaign, ann, bea):
    for user in ann, bea:
        label_all(campaign, user, lambda item: 1 + item.rank % 3)
    return campaign


@pytest.fixture
def folder(labelled, fake_encoder, tmp_path):
    command("export_tagger", "verbs", "--out", tmp_path / "tagger")
    return tmp_path / "tagger"


@pytest.mark.one_database
def test_a_saved_pipeline_agrees_with_disambiguate_and_needs_no_django(labelled, tmp_path):
    encoder = save_tiny_model("bert", tmp_path / "encoder")
    Campaign.objects.update(encoder=encoder)
    make_corpus(SENTENCES, "new")
    command("disambiguate", "verbs", "--corpus", "new", "--out", tmp_path / "tags.csv")
    report = command("export_tagger", "verbs", "--out", tmp_path / "tagger")
    assert (report["lemmas"], report["gold"]) == (2, 10)
    pipeline(tmp_path / "tagger").to_disk(tmp_path / "pipeline")
    shutil.rmtree(tmp_path / "tagger")

    # As an installed package declares it.
    (tmp_path / "stand_in-1.dist-info").mkdir()
    (tmp_path / "stand_in-1.dist-info/METADATA").write_text("Name: stand-in\nVersion: 1\n")
    declared = f"[spacy_factories]\npolyseme = {ENTRY_POINTS['spacy_factories']['polyseme']}\n"
    (tmp_path / "stand_in-1.dist-info/entry_points.txt").write_text(declared)
    script = f"""
import json, sys
sys.path.insert(0, {str(ROOT)!r})
sys.modules["django"] = sys.modules["celery"] = None
import spacy
nlp = spacy.load("pipeline")
doc = nlp(spacy.tokens.Doc(nlp.vocab, **{annotated(SENTENCES)!r}))
print(json.dumps([[t._.sense, t._.sense_probability] for t in doc if t._.sense]))
"""
    found = json.loads(subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path))
    rows = list(csv.DictReader((tmp_path / "tags.csv").read_text("utf-8").splitlines()))
    assert len({row["confidence"] for row in rows}) == 4
    assert found == [
        [row["predicted_sense"], pytest.approx(float(row["confidence"]), abs=2e-3)] for row in rows
    ]


def plain(value):
    if isinstance(value, np.ndarray):
        return value.tolist()
    if isinstance(value, dict):
        return [(key, plain(each)) for key, each in value.items()]
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if hasattr(value, "__dataclass_fields__"):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    return value


def test_the_folder_keeps_all_that_is_known_of_a_lemma_and_no_pickle(folder, labelled):
    word = Word("juger", "VERB")
    kept = ExportedTagger(read_folder(folder)).evidence(word)
    assert isinstance(kept, Lemma)
    assert plain(kept) == plain(Tagger(labelled).evidence(word))
    assert {path.suffix for path in folder.iterdir()} == {".json", ".md", ".npz"}
    for path in folder.glob("*.npz"):
        with np.load(path, allow_pickle=False) as arrays:
            assert {array.dtype.kind for array in arrays.values()} <= {"f", "U"}


def test_tags_do_not_depend_on_spacing_batches_or_serialising(folder):
    nlp = pipeline(folder)
    expected = tags(nlp)
    assert list(expected) == ["aboutir", "aboutit", "juge", "Jugez"]
    assert (
        tags(nlp, [(lemma, text.replace(" ", " \n\t ")) for lemma, text in SENTENCES]) == expected
    )
    assert tags(pipeline("nowhere").from_bytes(nlp.to_bytes())) == expected
    docs = [Doc(nlp.vocab, **annotated([each])) for each in SENTENCES] + ["", " "]
    tokens = [token for doc in nlp.pipe(docs, batch_size=2) for token in doc if token._.sense]
    assert [token._.sense for token in tokens] == [sense for sense, _chance in expected.values()]
    assert sum(tokens[0]._.senses.values()) == pytest.approx(1)


def test_an_expression_of_the_inventory_is_not_its_plain_verb(db, fake_encoder, tmp_path):
    senses = {"give": 2, "give up": 2, "give in": 2, "give a hand": 2}
    sentences = [
        ("give", "They [give] it."),
        ("give up", "They [give up]."),
        ("give a hand", "They [give a hand]."),
    ]
    make_campaign(senses=senses, sentences=sentences)
    command("export_tagger", "verbs", "--out", tmp_path)
    nlp = pipeline(tmp_path, "en")

    def lemma_tagged(particle):
        words = ["give", "it", particle]
        parse = {"heads": [0, 0, 0], "deps": ["ROOT", "obj", "compound:prt"]}
        doc = nlp(Doc(nlp.vocab, words, lemmas=words, pos=["VERB", "PRON", "ADP"], **parse))
        return doc[0]._.sense_lemma

    assert [lemma_tagged(each) for each in ("up", "in", "away")] == ["give up", None, "give"]
    words = ["gave", "her", "a", "hand"]
    parse = {"heads": [0, 0, 3, 0], "deps": ["ROOT", "iobj", "det", "obj"]}
    parse |= {"lemmas": ["give", *words[1:]], "pos": ["VERB", "PRON", "DET", "NOUN"]}
    doc = nlp(Doc(nlp.vocab, words, **parse))
    assert [token._.sense_lemma for token in doc] == ["give a hand", None, None, None]


def test_what_is_wrong_is_told(folder, tmp_path):
    def refusal(nlp):
        with pytest.raises(PolysemeError) as caught:
            tags(nlp)
        return str(caught.value)

    with pytest.raises(PolysemeError, match="needs lemmas"):
        pipeline(folder)("Il faut juger.")
    assert "not a tagger's folder" in refusal(pipeline(tmp_path / "nothing"))
    assert "not the model that this tagger learned" in refusal(pipeline(folder, encoder="other"))
    (folder / "vectors.npz").write_bytes((folder / "vectors.npz").read_bytes()[:500])
    assert "missing or damaged" in refusal(pipeline(folder))
    command("export_tagger", "verbs", "--out", folder)
    assert tags(pipeline(folder))
    (tmp_path / "README.md").write_text("Mine.")
    with pytest.raises(CommandError, match="is in the way"):
        command("export_tagger", "verbs", "--out", tmp_path)
    assert (tmp_path / "README.md").read_text() == "Mine."


def test_a_manager_downloads_only_the_gold_that_they_may_read(
    labelled, fake_encoder, ann, boss, tmp_path
):
    other = Campaign(name="other", inventory=labelled.inventory, overlap=1)
    create_campaign(
        other, [make_corpus([("juger", "Un secret à [juger].")])], Sampling(), manager=None
    )
    add_member(other, ann, Role.ANNOTATOR, actor=None)
    label_all(other, ann)
    assert command("export_tagger", "verbs", "--out", tmp_path)["gold"] == 11

    client = client_for(boss)
    page = client.post("/campaigns/verbs/suggestions/tagger/").url
    run_jobs("export_tagger")
    job = Job.objects.get(kind="export_tagger")
    assert job.report["gold"] == 10
    address = f"/campaigns/verbs/gold/export/{job.pk}/"
    assert address in client.get(page).text
    manifest = zipfile.ZipFile(io.BytesIO(client.get(address).getvalue())).read(
        "tagger/tagger.json"
    )
    assert (b"La phrase 1" in manifest, b"secret" in manifest) == (True, False)

    add_member(labelled, ann, Role.MANAGER, actor=None)
    assert client_for(ann).send("POST", "campaigns/verbs/taggers/").status_code == 403
