import pytest
from statsmodels.stats.proportion import proportion_confint

from annotation.agreement import COEFFICIENTS, agreement_report
from annotation.reports.wording import small_lemmas_note
from core import limits
from core.errors import PolysemeError
from tests.annotation.agreement.tables import rows_of

MIXED = [(1, 1), (1, 2), (2, 1), (2, 2)]


def test_pooling_lemmas_takes_too_little_for_chance():
    report = agreement_report(row for lemma in "abcdefghij" for row in rows_of(MIXED, lemma))
    assert report["overall"]["cohen_kappa"]["value"] == 0
    assert report["pooled"]["cohen_kappa"]["value"] == pytest.approx(0.474, abs=1e-3)


def test_annotators_who_share_no_item_get_no_number():
    report = agreement_report(rows_of([(1, None)] * 5 + [(None, 1)] * 5))
    assert (report["overall"]["items"], report["overall"]["left_out"]) == (0, 10)
    assert report["pairs"] == []
    for name in COEFFICIENTS:
        assert report["overall"][name]["value"] is None
        assert "no shared items" in report["overall"][name]["reason"]


def test_one_sense_throughout_is_full_agreement_with_no_kappa():
    overall = agreement_report(rows_of([(1, 1)] * 16))["overall"]
    assert overall["observed"]["value"] == overall["gwet_ac1"]["value"] == 1
    for name in ("cohen_kappa", "fleiss_kappa", "krippendorff_alpha"):
        assert overall[name]["value"] is None
        assert "never vary" in overall[name]["reason"]


def test_a_lemma_without_overlap_is_counted_as_left_out():
    report = agreement_report(rows_of(MIXED, "a") + rows_of(MIXED, "b") + rows_of([[1]] * 3, "c"))
    assert (report["overall"]["items"], report["overall"]["left_out"]) == (8, 3)
    assert (report["pairs"][0]["items"], report["pairs"][0]["left_out"]) == (8, 3)
    assert report["overall"]["observed"]["value"] == 0.5
    assert [lemma["observed"]["value"] for lemma in report["lemmas"].values()] == [0.5, 0.5, None]


@pytest.mark.parametrize(
    ("items", "words"),
    [([], "no labels"), ([(1, 2)], "only one shared item"), ([[1], [2]], "only one annotator")],
)
def test_too_little_to_measure_gives_the_reason(items, words):
    report = agreement_report(rows_of(items))
    for part in ("overall", "pooled"):
        for name in COEFFICIENTS:
            assert report[part][name]["value"] is None
            assert words in report[part][name]["reason"]


def test_pairs_without_a_kappa_are_counted():
    overall = agreement_report(rows_of([(1, 2, None), (1, None, 2), (None, 1, 1)]))["overall"]
    assert "No two annotators" in overall["cohen_kappa"]["reason"]
    assert (overall["kappa_pairs"], overall["kappa_pairs_left_out"]) == (0, 3)
    assert overall["krippendorff_alpha"]["value"] is not None


def test_special_answers_can_be_left_out():
    report = agreement_report(rows_of([(1, 1), (2, 2), (1, "OTHER_POS"), ("MISSING_SENSE",) * 2]))
    without = report["without_special_answers"]["overall"]
    assert report["overall"]["observed"]["value"] == 0.75
    assert (without["items"], without["left_out"], without["observed"]["value"]) == (2, 2, 1)


def test_a_special_answer_is_one_category_when_pooled():
    items = [("OTHER_POS", "OTHER_POS"), (1, 2)]
    pooled = agreement_report(rows_of(items, "a") + rows_of(items, "b"))["pooled"]
    assert pooled["cohen_kappa"]["value"] == pytest.approx((0.5 - 0.25) / 0.75)


def test_an_annotators_last_row_counts():
    rows = [*rows_of([(1, 2), (2, 2)]), ("verb-0", "verb", "annotator1", "1")]
    assert agreement_report(rows)["overall"]["observed"]["value"] == 1


def test_occurrences_may_be_numbered_afresh_for_each_lemma():
    rows = [(number, lemma, who, "1") for lemma in "ab" for number in "12" for who in "AB"]
    assert agreement_report(rows)["overall"]["items"] == 4


def test_confusions_count_the_items_on_which_two_answers_meet():
    lemma = agreement_report(rows_of([(1, 1, 2), (2, 1, 3), (3, 3, 3), (2,)]))["lemmas"]["verb"]
    cells = {"".join(cell["labels"]): cell["items"] for cell in lemma["confusions"]}
    assert cells == {"11": 1, "12": 2, "13": 1, "23": 1, "33": 1}


def test_specific_agreement_is_the_dice_coefficient():
    senses = agreement_report(rows_of([(1, 1)] * 6 + MIXED))["lemmas"]["verb"]["senses"]
    assert senses["1"]["specific_agreement"]["value"] == pytest.approx(14 / 16)
    assert senses["2"]["specific_agreement"]["value"] == pytest.approx(2 / 4)


@pytest.mark.parametrize("agreed", [0, 37, 50])
def test_observed_agreement_of_two_annotators_has_wilsons_interval(agreed):
    report = agreement_report(rows_of([(1, 1)] * agreed + [(1, 2)] * (50 - agreed)))
    observed = report["overall"]["observed"]
    expected = proportion_confint(agreed, 50, method="wilson")
    assert (observed["low"], observed["high"]) == pytest.approx(expected, abs=0.002)


def test_perfect_agreement_is_surer_on_more_items():
    def lowest(items):
        report = agreement_report(rows_of([(1, 1), (2, 2)] * (items // 2)))
        return report["overall"]["cohen_kappa"]["low"]

    assert lowest(2) < 0 < lowest(10) < 0.5 < lowest(50) < 0.95 < lowest(200) < 1


def test_lemmas_of_one_item_leave_no_estimate_on_the_edge_of_its_interval():
    lone = [(1, 1, 1)] * 36 + [(1, 1, 2), (1, 2, 1), (2, 1, 1)] * 4
    rows = [row for n, answers in enumerate(lone) for row in rows_of([answers], f"word{n}")]
    rows += rows_of([(1, 1, 1), (1, 1, 1), (2, 2, 2), (1, 2, 2)])
    report = agreement_report(rows)
    for name in COEFFICIENTS:
        found = report["overall"][name]
        assert found["low"] + 0.02 < found["value"] < found["high"] - 0.02, name
    assert "52 of the 52 items" in small_lemmas_note(report["lemmas"])
    assert not small_lemmas_note(agreement_report(rows + rows_of(MIXED * 20, "b"))["lemmas"])


@pytest.mark.parametrize("limit", ["AGREEMENT_COMPARISONS", "ANNOTATOR_PAIRS"])
def test_a_table_past_a_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(PolysemeError, match="than 5 pairs"):
        agreement_report(rows_of([(1, 1, 1, 1)]))
