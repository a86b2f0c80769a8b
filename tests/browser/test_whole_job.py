"""From two files to gold, on real French data, with the real server, workers and encoder."""

import random
from collections import defaultdict

import psutil
import pytest
from sklearn.metrics import cohen_kappa_score

from tests.browser.whole_job import accept_invitation, key_lines, label_in_browser
from tests.data import public_data
from tests.sites import wait_for

CAMPAIGN = "campaigns/verbes"


def simulate_annotator(site, token, seed):
    """Label all that is on offer: mostly the first sense, at times another or none."""
    chance = random.Random(seed)
    while assignments := site.api(token, "POST", f"{CAMPAIGN}/claims/", {"count": 200}):
        for assignment in assignments:
            keys = [sense["key"] for sense in assignment["senses"]]
            label = keys[0] if chance.random() < 0.85 else chance.choice([*keys, "OTHER_POS"])
            site.api(token, "PUT", f"assignments/{assignment['id']}/label/", {"label": label})
            yield assignment["occurrence"]["id"], label


def models_worker(server):
    [worker] = (p for p in psutil.Process(server.pid).children() if "models" in p.cmdline())
    return worker


def test_from_two_files_to_gold(site, new_page, tmp_path):
    treebank = sorted(public_data("sequoia").glob("*.conllu"))
    senses = site.command("import_inventory", public_data("wiktionary/verbes.jsonl"), "--name", "w")
    assert (senses["lemmas"], senses["senses"]) == (363, 1648)
    assert site.command("import_corpus", *treebank, "--name", "s")["sentences"] == 3099
    assert site.command("create_campaign", "verbes", "--inventory=w", "--corpus=s")["items"] == 664
    server = site.serve()
    first, second, judge = (
        site.command("add_member", "verbes", name, "--role", role)
        for name, role in (
            ("simulated-1", "annotator"),
            ("simulated-2", "annotator"),
            ("simulated-judge", "adjudicator"),
        )
    )

    def claim(count):
        return site.api(first["token"], "POST", f"{CAMPAIGN}/claims/", {"count": count})

    wait_for(lambda: any(assignment["suggestion"] for assignment in claim(20)), 300)
    labels = defaultdict(list)
    for assignment in claim(20)[:3]:
        labels[assignment["occurrence"]["id"]].append(assignment["senses"][0]["key"])
    page = new_page(site.url)
    accept_invitation(page, first["invitation"])
    page.get_by_role("link", name="Start labelling").click()
    label_in_browser(page, 3)
    page.close()
    for seed, person in enumerate((first, second)):
        for occurrence, label in simulate_annotator(site, person["token"], seed):
            labels[occurrence].append(label)
            if (seed, len(labels)) == (0, 200):
                # It has worked beside these labels, and the rest of the job must do without it.
                models_worker(server).kill()
    assert [len(pair) for pair in labels.values()] == [2] * 664

    gold = {occurrence: a for occurrence, (a, b) in labels.items() if a == b}
    while disputes := site.api(judge["token"], "GET", f"{CAMPAIGN}/disputes/")["results"]:
        for dispute in disputes:
            assert dispute["occurrence"]["id"] not in gold
            label = gold[dispute["occurrence"]["id"]] = dispute["senses"][-1]["key"]
            site.api(judge["token"], "PUT", f"items/{dispute['id']}/decision/", {"label": label})
    assert len(gold) == 664

    report = site.api(judge["token"], "GET", f"{CAMPAIGN}/agreement/")
    expected = cohen_kappa_score(*zip(*labels.values(), strict=True))
    assert report["pooled"]["cohen_kappa"]["value"] == pytest.approx(expected, abs=1e-9)
    assert site.command("agreement", "verbes")["overall"] == report["overall"]

    lines = sorted(f"{key} {label}" for key, label in gold.items() if label != "OTHER_POS")
    exported = site.command("export", "verbes", "--format", "fse", "--out", tmp_path / "out")
    assert (exported["exported"], exported["left_out"]) == (len(lines), 664 - len(lines))
    assert key_lines(tmp_path / "out") == lines
    [xml] = (tmp_path / "out").glob("*.data.xml")
    site.command("import_dataset", xml, "--name", "again", "--inventory", "w")
    site.command("export", "again", "--format", "fse", "--out", tmp_path / "again")
    assert key_lines(tmp_path / "again") == lines
