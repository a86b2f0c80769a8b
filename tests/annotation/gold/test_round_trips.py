"""What is exported imports back, through the commands that a user would run."""

import re

import pytest

from annotation.models import Campaign, Decision, Item
from annotation.rules.items import put_in_force
from corpora.models import Corpus
from tests.builders import command, label_all, make_campaign
from tests.data import public_data

SENTENCES = [
    ("juger", "😀 Il a [jugé]."),
    ("juger", '- « On [juge] », dit-il ; "vraiment", & <sans> détour.'),
    ("aboutir", "=1+1 [aboutit] à 2, au mieux | au pire_"),
]


@pytest.fixture
def awkward(staffed, ann, bea):
    campaign = staffed(make_campaign(sentences=SENTENCES))
    for user in ann, bea:
        label_all(campaign, user, lambda item: item.rank)
    return campaign


def targets(occurrences):
    rows = occurrences.values_list("lemma", "pos", "sentence__text", "start", "end")
    return sorted(rows)


def gold(name):
    items = Item.objects.filter(campaign__name=name).select_related("occurrence__sentence")
    return {
        item.key: (found.lemma, found.sentence.text[found.start : found.end], item.decision.answers)
        for item in items
        for found in [item.occurrence]
    }


def test_frenchsemeval_exports_to_the_same_key_lines(db, tmp_path):
    command("import_dataset", public_data("fse/fse-44.data.xml"), "--name", "fse")
    result = command("export", "fse", "--format", "fse", "--out", tmp_path)
    [keys] = tmp_path.glob("*.gold.key.txt")
    assert (result["exported"], result["left_out"]) == (2118, 0)
    assert keys.read_bytes() == public_data("fse/fse-44.gold.key.txt").read_bytes()
    assert b"__ws_1a_conclure__verb__1" in keys.read_bytes()


def test_sequoia_comes_back_line_for_line_but_for_the_senses(db, tmp_path):
    files = sorted(public_data("sequoia").glob("*.conllu"))
    command("import_inventory", public_data("wiktionary/verbes.jsonl"), "--name", "wikt")
    command("import_corpus", *files, "--name", "sequoia")
    command("create_campaign", "verbs", "--inventory", "wikt", "--corpus", "sequoia")
    campaign = Campaign.objects.get()
    first_senses = {lemma.pk: lemma.senses()[0].key for lemma in campaign.lemmas.all()}
    put_in_force(
        [
            Decision(item=item, answers=[first_senses[item.lemma_id]], inventory=campaign.inventory)
            for item in campaign.items.all()
        ]
    )
    command("freeze", "verbs", "v1")
    command("export", "verbs", "--release", "v1", "--format", "conllu", "--out", tmp_path)

    written = (tmp_path / "verbs-v1.conllu").read_text("utf-8")
    marked = [line.split("\t") for line in written.split("\n") if "Sense=" in line]
    assert len(marked) == 664
    assert all(row[3] == "VERB" and f"{row[2]}__verb" in row[9] for row in marked)
    without_senses = re.sub(r"\|Sense=\S+", "", re.sub(r"\tSense=\S+", "\t_", written))
    original = "".join(file.read_text("utf-8") for file in files)
    assert without_senses.split("\n") == original.split("\n")


def test_xml_imports_back_to_the_same_gold(awkward, tmp_path):
    command("export", "verbs", "--format", "fse", "--out", tmp_path)
    command("import_inventory", tmp_path / "inventory/senses.csv", "--name", "again")
    command(
        "import_dataset", tmp_path / "verbs.data.xml", "--name", "again", "--inventory", "again"
    )
    assert gold("again") == gold("verbs")


def test_webanno_imports_back_to_the_same_gold(awkward, tmp_path):
    command("export", "verbs", "--format", "webanno", "--out", tmp_path)
    layer = "--layer", "Sense", "--feature", "value"
    command("import_webanno", tmp_path / "verbs.tsv", "--name", "again", *layer, "--as-gold")
    assert gold("again") == gold("verbs")
    assert targets(Corpus.named("again").occurrences) == targets(Corpus.named("verbs").occurrences)


@pytest.mark.parametrize("name", ["conllu", "jsonl", "csv", "xlsx"])
def test_a_corpus_imports_back_with_the_same_text_and_offsets(awkward, tmp_path, name):
    command("export", "verbs", "--format", name, "--out", tmp_path)
    command("import_corpus", tmp_path / f"verbs.{name}", "--name", "again")
    assert targets(Corpus.named("again").occurrences) == targets(Corpus.named("verbs").occurrences)


def test_the_three_tables_rebuild_the_campaign(awkward, tmp_path):
    command("export", "verbs", "--labels", "--out", tmp_path)
    command("import_inventory", tmp_path / "inventory/senses.csv", "--name", "again")
    command("import_corpus", tmp_path / "labels/occurrences.csv", "--name", "again")
    command("create_campaign", "again", "--inventory", "again", "--corpus", "again")
    assert command("import_labels", "again", tmp_path / "labels/labels.csv")["labels"] == 6
    assert gold("again") == gold("verbs")
