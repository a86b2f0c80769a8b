"""A wordnet from the page to the annotator, and out again as keys or synsets."""

import csv
import shutil

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation.models import Campaign
from senses.models import Inventory
from tests.builders import client_for, command, label_all, make_corpus, run_jobs
from tests.senses.formats.wordnets import write_database


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_zipped_wordnet_is_labelled_and_exported_with_its_credit(tmp_path, root, staffed, ann):
    archive = tmp_path / shutil.make_archive(tmp_path / "wn", "zip", write_database(tmp_path / "d"))
    pages = client_for(root)
    upload = {"files": SimpleUploadedFile("wn.zip", archive.read_bytes())}
    preview = pages.post(reverse("inventories-upload"), upload).url
    assert "dash_off%2:38:01::" in pages.get(preview).text
    pages.post(preview, {"name": "wn", "start": ""})
    run_jobs("import_inventory")
    inventory = Inventory.named("wn")
    assert (inventory.ordered_by, inventory.language) == ("frequency", "en")
    assert "with this notice" in pages.get(reverse("inventories-detail", args=["wn"])).text

    make_corpus([("run", "They [run] a mile.")])
    command("create_campaign", "c", "--inventory=wn", "--corpus=texts", "--overlap=1")
    campaign = staffed(Campaign.named("c"))
    claimed = client_for(ann).send("POST", "campaigns/c/claims/", {"count": 1}).json()
    shown = claimed[0]["senses"][1]
    assert (shown["synonyms"], shown["hypernyms"]) == (["Dash off"], ["move", "go"])
    label_all(campaign, ann, lambda item: shown["key"])

    command("freeze", "c", "v1")
    for level, answer in (("fine", "run%2:38:00::"), ("synset", "00000010-v")):
        out = tmp_path / level
        command("export", "c", "--release=v1", "--format=csv", f"--level={level}", f"--out={out}")
        (gold,) = rows(out / "c-v1.csv")
        assert (gold["label"], gold["gloss"]) == (answer, "go fast on foot")
    assert "TinyNet 1.0 licence" in (out / "README.md").read_text()
    assert "Wiktionary" not in (out / "README.md").read_text()
    assert (out / "inventory/NOTICE.txt").read_text() == f"{inventory.notice}\n"

    command("import_inventory", tmp_path / "fine/inventory/senses.csv", "--name=again")
    kept = "key", "gloss", "synset", "synonyms", "hypernyms"
    assert list(Inventory.named("again").senses.order_by("pk").values(*kept)) == list(
        inventory.senses.filter(entry__lemma="run").order_by("pk").values(*kept)
    )
    command("export", "c", "--format=fse", "--level=synset", f"--out={tmp_path / 'fse'}")
    command("import_dataset", tmp_path / "fse/c.data.xml", "--name=back", "--inventory=wn")
    assert Campaign.named("back").items.get().decision.answers == ["run%2:38:00::"]
