import pytest
from django.core.management import CommandError

from annotation.campaigns.deleting import delete_unused
from annotation.exports import FORMATS
from annotation.models import Prediction, System
from annotation.site.erasing import erase_account
from annotation.systems.storing import store_predictions
from core.errors import ConflictError
from corpora.formats.predictions import PredictionRecord
from tests.annotation.revisions.acts import Manager, items_of, juger, newer_dump
from tests.annotation.rules.invariants import products
from tests.annotation.systems.acts import predict, scores
from tests.builders import command
from tests.data import public_data


def imported(campaign, path, text, *flags):
    path.write_text(text)
    return command("import_predictions", campaign.name, path, "--system", "mine", *flags)


def test_wordnets_first_sense_scores_on_senseval2_as_with_the_public_scorer(db):
    folder = public_data("senseval2")
    command("import_dataset", folder / "senseval2.data.xml", "--name", "se2")
    command("import_predictions", "se2", folder / "first-sense.key.txt", "--system", "first")
    board = command("score", "se2")
    figures = (board["systems"]["first"][name]["value"] for name in ("precision", "recall", "f1"))
    assert [round(100 * value, 1) for value in figures] == [66.8] * 3
    assert board["items"] == 2282
    assert "no order" in board["baselines"]["first_sense"]["f1"]["reason"]


def test_a_key_file_is_read_as_the_scorer_reads_it(decided, tmp_path):
    a, b, c, d, e = (item.key for item in items_of(decided))
    lines = [f"{a} {juger(1)}", f"{b} {juger(1)} {juger(2)}", f"{c} {juger(2)}", f"{c} nonsense"]
    lines += [d, f"{e} {juger(1)}", f"elsewhere {juger(1)}"]
    report = imported(decided, tmp_path / "mine.key", "\n".join(lines))
    assert (report["predictions"], sorted(report["notes"].values())) == (4, [1, 1, 1, 2])
    mine = command("score", "verbs")["systems"]["mine"]
    figures = [mine[name]["value"] for name in ("precision", "recall", "f1")]
    assert figures == pytest.approx([2 / 4, 2 / 10, 2 * 0.5 * 0.2 / 0.7])


@pytest.mark.parametrize(
    ("name", "pattern"),
    [("fse", "*.key.txt"), *((n, f"*.{n}") for n in ("csv", "jsonl", "conllu"))],
)
def test_an_export_comes_back_as_a_perfect_system(decided, tmp_path, name, pattern):
    command("export", "verbs", "--format", name, "--out", tmp_path)
    path = min(tmp_path.rglob(f"verbs{pattern}"), key=lambda path: len(path.name))
    command("import_predictions", "verbs", path, "--system", "copy")
    assert scores(decided, "copy") == (10, 1)


def test_a_table_that_carries_the_gold_too_is_read_by_its_predictions(decided, tmp_path):
    rows = [f"{item.key};{juger(1)};{juger(2)};0,5" for item in items_of(decided)[:2]]
    imported(decided, tmp_path / "a.csv", "\n".join(["id;label;prediction;confidence", *rows]))
    assert scores(decided, "mine") == (2, 0)
    assert {row.confidence for row in Prediction.objects.all()} == {0.5}
    imported(decided, tmp_path / "a.csv", "\n".join(["id;a;b;c", *rows]), "--column", "label=a")
    assert scores(decided, "mine") == (2, 1)


def test_a_key_may_hold_a_space(campaign, tmp_path):
    campaign.inventory.senses.filter(key=juger(1)).update(key="Mental act")
    a, b, *_others = (item.key for item in items_of(campaign))
    imported(campaign, tmp_path / "a.csv", f"id,label\n{a},Mental act\n{b},Mental%20act")
    assert [row.answers for row in Prediction.objects.all()] == [["Mental act"]] * 2


def test_a_bad_file_says_why_and_leaves_the_system_as_it_was(decided, tmp_path):
    predict(decided, "mine", [1, 1])
    item = items_of(decided)[0].key
    for name, text, cause in [
        ("a.txt", f"nowhere {juger(1)}", "no answer for an item"),
        ("a.txt", f"{item} bank%1:17:01::", "none of its answers"),
        ("a.txt", "", "no answer for an item"),
        ("a.xml", "<corpus/>", "key file"),
        ("a.csv", f"occurrence,lemma\n{item},juger", "column named"),
        ("a.csv", f"id,annotator,label\n{item},a,{juger(1)}\n{item},b,{juger(2)}", "line 3.*mixes"),
        ("a.csv", f"id,label,confidence\n{item},{juger(1)},7", "line 2.*confidence"),
        ("a.txt", f"{item} " + " ".join(map(str, range(101))), "100 answers"),
    ]:
        with pytest.raises(CommandError, match=cause):
            imported(decided, tmp_path / name, text)
    assert scores(decided, "mine") == (2, 1)


def test_a_system_is_replaced_added_to_and_deleted(decided):
    assert not predict(decided, "mine", [1, 1, 1])["replaced"]
    assert predict(decided, "mine", [1, 2])["replaced"]
    predict(decided, "mine", [1, 2])
    assert decided.events.filter(action="predictions_stored").count() == 2
    assert scores(decided, "mine") == (2, 0.5)
    predict(decided, "mine", [None, 1, 2], add=True)
    assert scores(decided, "mine") == (3, 1)
    command("delete_system", "verbs", "mine")
    assert not Prediction.objects.exists()
    with pytest.raises(CommandError, match="No system is named"):
        command("delete_system", "verbs", "mine")


def test_predictions_follow_revisions_forwards_and_back_to_a_release(decided, boss):
    manager, on_v1 = Manager(decided, boss), ("--release", "v1")
    command("freeze", "verbs", "v1")
    predict(decided, "early", [2, 1, 2, 3, 4])
    merge = manager.merge(1, 2)
    assert (scores(decided, "early"), scores(decided, "early", *on_v1)) == ((5, 1), (5, 0.8))
    manager.undo(merge)
    predict(decided, "wrong", [None, None, None, 4])
    split = manager.split(4)
    assert command("score", "verbs")["systems"]["wrong"]["outdated"] == 1
    manager.undo(split)
    assert scores(decided, "wrong") == (1, 0)
    # Sense 4 is now listed first, and every other key means what the one before it meant.
    manager.move(newer_dump())
    assert scores(decided, "early") == (5, 0.8)
    predict(decided, "late", [2, 2, 3, 4, 1])
    predict(decided, "on v1", [1, 1, 2, 3, 4], release=decided.releases.get())
    for name in ("late", "on v1"):
        assert scores(decided, name) == scores(decided, name, *on_v1) == (5, 1)


def test_predictions_that_were_matched_before_a_revision_are_refused(decided, boss):
    def records():
        yield PredictionRecord(items_of(decided)[0].key, (juger(1),))
        Manager(type(decided).objects.get(), boss).merge(1, 2)

    with pytest.raises(ConflictError, match="revised"):
        store_predictions(decided, "mine", records(), actor=None)
    assert not System.objects.exists()


def test_a_system_outlives_its_uploader_and_goes_with_its_campaign(campaign, boss):
    record = PredictionRecord(items_of(campaign)[0].key, (juger(1),))
    store_predictions(campaign, "mine", [record], actor=boss, file="boss.key")
    campaign.system = campaign.systems.get()
    campaign.save()
    pseudonym = erase_account(boss, actor=None)
    assert campaign.events.get(action="predictions_stored").details["file"] == f"{pseudonym}.key"
    assert Prediction.objects.count() == 1
    delete_unused(campaign)
    assert not System.objects.exists()


def test_no_system_changes_the_gold_the_agreement_or_a_byte_of_any_export(decided):
    before = products(decided, FORMATS)
    assert all(export.startswith(b"PK") for export in before[2])
    predict(decided, "mine", [2, 3, 4, 1, 1])
    assert products(decided, FORMATS) == before
    predict(decided, "mine", [1, (1, 2)])
    assert products(decided, FORMATS) == before
    command("delete_system", "verbs", "mine")
    assert products(decided, FORMATS) == before
