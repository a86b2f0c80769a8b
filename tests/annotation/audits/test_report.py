import csv
import random

import pytest
from django.core.management import CommandError
from openpyxl import load_workbook
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.proportion import proportion_confint

from annotation.adjudication.decisions import Verdict, decide
from annotation.audits.precision import Judged, Outcome, precision_figures
from tests.annotation.audits.builders import make_audit, number_of, tag_rows
from tests.builders import client_for, command, label_all


def judge_by(audit, user, is_correct):
    label_all(audit, user, lambda item: "CORRECT" if is_correct(item) else "INCORRECT")


@pytest.fixture
def judged(staffed, ann, bea):
    """Of each lemma's five tags, 0 is incorrect, 1 is disputed and the others are correct."""
    audit = staffed(make_audit())
    judge_by(audit, ann, lambda item: number_of(item) > 0)
    judge_by(audit, bea, lambda item: number_of(item) > 1)
    return audit


def rule(audit, judge, key, *answers, **verdict):
    item = audit.items.get(key=key)
    decide(adjudicator=judge, item_id=item.pk, verdict=Verdict(answers, **verdict))


def test_with_no_judgement_there_is_a_reason_and_no_number(db):
    make_audit()
    overall = command("audit_report", "tags")["overall"]
    assert (overall["items"], overall["left_out"], overall["precision"]["value"]) == (0, 10, None)
    assert "No tag has all its judgements" in overall["precision"]["reason"]


def test_open_disputes_are_left_out_and_bound_the_precision(judged):
    report = command("audit_report", "tags")
    overall = report["overall"]
    assert (overall["items"], overall["correct"], overall["precision"]["value"]) == (8, 6, 0.75)
    interval = overall["precision"]["low"], overall["precision"]["high"]
    assert interval == pytest.approx(proportion_confint(6, 8, method="wilson"))
    assert overall["unsettled_range"] == {"at_worst": 0.6, "at_best": 0.8}
    # Both disputes have the confidence 0.5, which their adjudicator must not learn.
    assert [band["at_least"] for band in report["confidence"]] == [0, 0.7, 0.9]
    assert [caveat[:27] for caveat in report["caveats"]] == ["Disputes not yet settled: 2"]


def test_decisions_count_by_lemma_and_by_confidence(judged, judge):
    rule(judged, judge, "aboutir1", "CORRECT")
    rule(judged, judge, "juger1", action="exclude")
    rule(judged, judge, "juger4", "INCORRECT")
    report = client_for(judge).send("GET", "campaigns/tags/precision/").json()
    assert report == command("audit_report", "tags")
    assert report["overall"]["unsettled_range"] is None
    assert report["overall"]["left_out_reasons"]["excluded"] == 1
    lemmas = {name: row["precision"]["value"] for name, row in report["lemmas"].items()}
    assert lemmas == {"aboutir": 4 / 5, "juger": 2 / 4}
    bands = [(b["at_least"], b["correct"], b["items"]) for b in report["confidence"]]
    assert bands == [(0, 0, 2), (0.5, 1, 1), (0.7, 2, 2), (0.9, 3, 4)]


def test_agreement_takes_all_lemmas_as_one_table(staffed, ann, bea):
    audit = staffed(make_audit())
    rules = (
        lambda item: item.lemma.name == "juger" or number_of(item) == 0,
        lambda item: item.lemma.name == "juger" and number_of(item) > 0,
    )
    for user, is_correct in zip((ann, bea), rules, strict=True):
        judge_by(audit, user, is_correct)
    expected = cohen_kappa_score(*([*map(is_correct, audit.items.all())] for is_correct in rules))
    agreement = command("audit_report", "tags")["agreement"]
    assert agreement["cohen_kappa"]["value"] == pytest.approx(expected)
    assert agreement == command("agreement", "tags")["pooled"]


def test_a_sample_by_lemma_is_weighted_back_to_the_taggers_output(staffed, ann, bea):
    audit = staffed(make_audit(counts={"aboutir": 18, "juger": 2}, per_lemma=2))
    for user in (ann, bea):
        judge_by(audit, user, lambda item: item.lemma.name == "aboutir")
    report = command("audit_report", "tags")
    assert report["overall"]["precision"]["value"] == 0.9
    assert report["unweighted"]["precision"]["value"] == 0.5
    assert "not uniform" in report["caveats"][0]


def test_the_weighted_interval_covers_the_true_precision():
    chance = random.Random(0)
    lemmas = {"a": (700, 0.8), "b": (200, 0.4), "c": (70, 0.2), "d": (30, 0.5)}
    truth = sum(tags * precision for tags, precision in lemmas.values()) / 1000
    weights = {lemma: tags / 25 for lemma, (tags, _precision) in lemmas.items()}

    def covers():
        items = [
            Judged(lemma, None, Outcome.CORRECT if chance.random() < share else Outcome.INCORRECT)
            for lemma, (_tags, share) in lemmas.items()
            for _ in range(25)
        ]
        found = precision_figures(items, weights)["precision"]
        return found["low"] <= truth <= found["high"]

    assert sum(covers() for _ in range(500)) >= 470


def test_the_table_keeps_text_as_text_and_withholds_what_could_sway(staffed, ann, bea, tmp_path):
    rows = tag_rows({"juger": 2})
    rows[0][3] = "=1+1 fait juger"
    audit = staffed(make_audit(rows=rows))
    judge_by(audit, ann, lambda item: True)
    judge_by(audit, bea, lambda item: number_of(item) == 0)
    for name in ("t.csv", "t.xlsx"):
        command("audit_report", "tags", "--tags", tmp_path / name, "--report", tmp_path / "r.html")
    table = csv.DictReader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines())
    assert sorted((r["text"][:3], r["judgement"], r["confidence"], r["origin"]) for r in table) == [
        ("'=1", "correct", "0.1234", "model-labelled by toy"),
        ("La ", "disputed", "", "model-labelled by toy"),
    ]
    cells = load_workbook(tmp_path / "t.xlsx").active["D"]
    assert ("=1+1 fait juger", "s") in [(cell.value, cell.data_type) for cell in cells]
    assert "Disputes not yet settled: 1" in (tmp_path / "r.html").read_text("utf-8")


def test_another_campaign_has_no_such_report(campaign, judge):
    with pytest.raises(CommandError, match="is not an audit"):
        command("audit_report", "verbs")
    assert client_for(judge).send("GET", "campaigns/verbs/precision/").status_code == 404
    assert client_for(judge).get("/campaigns/verbs/precision/").status_code == 404
