"""Exports, opened by the programs that they are made for."""

import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from udtools import Validator
from web_anno_tsv import open_web_anno_tsv

from corpora.formats import read_corpus
from tests.annotation.exports.gold import export, from_records, item, numbered, sentence
from tests.data import public_data

GOLD = [
    sentence("😀 Il a décidé [sic] a_b -> * | ; fin", item("7", 7, 13)),
    sentence("On  décide\nvite.", item("2026-01-02", 4, 10, "d1 d2"), position=1),
    sentence("nan a tranché", item("NA", 4, 13, lemma="null"), item("a b", 6, 13), position=2),
]
LOAD = """
import datasets, json, sys
for folder in sys.argv[1:]:
    splits = datasets.load_dataset(folder)
    print(json.dumps({name: rows.to_list() for name, rows in splits.items()}))
"""


@pytest.fixture(scope="module")
def treebank():
    records = list(read_corpus(public_data("sequoia/fr_sequoia-ud-test.conllu")))[:40]
    return from_records(records, lambda found: ("d1",))


def as_flue_reads(folder):
    """The keys that `flue_vsd.py` scores and trains on, by the ids that its reader gives them."""
    found = {"test": {}, "train": {}}
    for xml in folder.glob("*xml"):
        part = found["test" if xml.name.startswith("FSE") else "train"]
        assert not part, "prepare_data.py keeps one file of each kind"
        lines = xml.with_name(xml.name.replace("data.xml", "gold.key.txt")).read_text("utf-8")
        keys = {line.split()[0]: line.split()[1:] for line in lines.splitlines()}
        for token in ElementTree.parse(xml).iterfind("text/sentence/instance[@pos='V']"):
            parts = token.get("id").split(".")
            part[".".join(parts if len(parts) == 3 else parts[1:])] = keys[token.get("id")]
    return {name: len(part) for name, part in found.items()}


def test_flue_tests_on_all_the_gold_and_trains_on_the_examples(tmp_path, treebank):
    summary = export(tmp_path, [*treebank, *GOLD], format="flue")
    assert summary.gold.items > 50
    assert as_flue_reads(tmp_path) == {"test": summary.gold.items, "train": 1}


def test_flue_trains_on_the_train_split_where_there_is_one(tmp_path):
    export(tmp_path, numbered(["d1"] * 10), format="flue", split=(70, 10, 20))
    assert as_flue_reads(tmp_path) == {"test": 2, "train": 7}


def test_web_anno_tsv_reads_the_targets_and_their_senses(tmp_path, treebank):
    gold = [*GOLD[:2], *treebank]
    export(tmp_path, gold, format="webanno")
    with open_web_anno_tsv(tmp_path / "camp.tsv") as file:
        found = [(each.text, each.label) for read in file for each in read.annotations]
    assert found == [
        (each.text[target.start : target.end], " ".join(target.answers))
        for each in gold
        for target in each.items
    ]


def test_unparsed_sentences_pass_level_2_of_uds_validator(tmp_path):
    same_id = [each._replace(key="livre 1/2/3") for each in GOLD]
    export(tmp_path, same_id, format="conllu")
    for name in ("camp.conllu", "inventory/examples.conllu"):
        state = Validator(lang="ud", level=2).validate_files([str(tmp_path / name)])
        assert state.passed()


def test_datasets_loads_tables_split_or_not(tmp_path):
    splits = {"whole": (), "split": (70, 0, 30)}
    folders = [tmp_path / f"{name}-{how}" for name in ("csv", "jsonl") for how in splits]
    for folder in folders:
        name, how = folder.name.split("-")
        export(folder, GOLD, format=name, split=splits[how], with_labels=True)
    # In a process of its own, which keeps Arrow's memory and the library's cache away from here.
    offline = {"HF_HOME": str(tmp_path / "cache"), "HF_HUB_OFFLINE": "1"}
    printed = subprocess.check_output(
        [sys.executable, "-c", LOAD, *folders], env=os.environ | offline
    )
    csv_whole, csv_split, jsonl_whole, jsonl_split = map(json.loads, printed.splitlines())
    for row in (row for rows in (*csv_whole.values(), *csv_split.values()) for row in rows):
        row["spans"] = json.loads(row["spans"])
    assert (csv_whole, csv_split) == (jsonl_whole, jsonl_split)
    assert set(csv_split) == {"train", "test"}
    assert [(row["occurrence"], row["lemma"]) for row in csv_whole["train"]] == [
        (target.key, target.lemma) for each in GOLD for target in each.items
    ]
