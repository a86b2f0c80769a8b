import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import f1_score

from annotation.systems.scores import Case, compare, macro_f1, score

FIGURES = ("precision", "recall", "f1", "macro_f1")
_SENSES = st.sampled_from("abcd")
_GOLD = st.lists(_SENSES, min_size=1, max_size=2, unique=True)
_ANSWERS = st.lists(_SENSES, max_size=3, unique=True)
_LEMMAS = st.sampled_from("xy")
_CASES = st.lists(st.builds(Case, _LEMMAS, _GOLD, _ANSWERS), max_size=20)


def test_missing_and_several_answers_score_as_by_hand():
    said = [("a", "a"), ("a", "ab"), ("ab", "b"), ("ab", "abc"), ("c", "a"), ("c", "")]
    scores = score([Case("x", gold, answers) for gold, answers in said])
    credit = 1 + 1 / 2 + 1 + 2 / 3
    precision, recall = credit / 5, credit / 6
    expected = precision, recall, 2 * precision * recall / (precision + recall)
    assert [scores[name]["value"] for name in FIGURES[:3]] == pytest.approx(expected)
    assert (scores["items"], scores["answered"]) == (6, 5)


@given(_CASES)
def test_a_score_is_a_number_inside_its_interval_or_a_reason(cases):
    scores = score(cases)
    for figure in map(scores.get, FIGURES):
        if figure["value"] is None:
            assert figure["reason"]
            assert not scores["answered"]
        else:
            assert 0 <= figure["low"] <= figure["value"] <= figure["high"] <= 1
            assert figure["low"] < figure["high"]
    if scores["answered"]:
        precision, recall, f1 = (scores[name]["value"] for name in FIGURES[:3])
        assert f1 * (precision + recall) == pytest.approx(2 * precision * recall)


@given(_CASES.filter(bool))
def test_any_gold_sense_is_a_perfect_answer(cases):
    scores = score([case._replace(answers=case.gold[-1:]) for case in cases])
    assert [scores[name]["value"] for name in FIGURES] == [1, 1, 1, 1]


@given(st.lists(st.tuples(_LEMMAS, _SENSES, _SENSES | st.just("")), min_size=1, max_size=20))
def test_macro_f1_is_scikit_learns_over_the_attested_senses(rows):
    gold, said = ([row[0] + row[column] for row in rows] for column in (1, 2))
    expected = f1_score(gold, said, labels=sorted(set(gold)), average="macro")
    assert macro_f1([Case(*row) for row in rows])["value"] == pytest.approx(expected)


@given(st.lists(st.tuples(_GOLD, _ANSWERS, _ANSWERS), min_size=1, max_size=8))
def test_a_comparison_is_the_difference_of_the_two_f1s(rows):
    one, other = ([Case("x", row[0], row[column]) for row in rows] for column in (1, 2))
    paired = compare(one, other)
    difference = paired["difference"]
    expected = score(one)["f1"]["value"] - score(other)["f1"]["value"]
    assert difference["value"] == pytest.approx(expected)
    assert -1 <= difference["low"] <= difference["value"] <= difference["high"] <= 1
    assert 0 < paired["p_value"] <= 1


@pytest.mark.parametrize(("wins", "losses"), [(0, 0), (9, 2), (30, 18), (3, 3)])
def test_with_one_answer_each_the_test_is_mcnemars(wins, losses):
    said = ["ab"] * wins + ["ba"] * losses + ["aa", "bb"] * 20
    paired = compare(*([Case("x", "a", pair[side]) for pair in said] for side in (0, 1)))
    exact = binomtest(wins, wins + losses).pvalue if wins else 1
    assert paired["p_value"] == pytest.approx(exact, abs=0.01)
    assert (paired["wins"], paired["losses"]) == (wins, losses)


def test_no_gold_gives_reasons():
    assert compare([], [])["difference"]["reason"] == score([])["f1"]["reason"] != ""


@pytest.mark.parametrize(("lemmas", "golds"), [(2, "aaaaaabbbc" * 3), (20, "aab")])
def test_intervals_hold_the_mean_of_many_runs(lemmas, golds):
    chance = random.Random(1)

    def answer(gold):
        return chance.choices([gold, chance.choice("abc"), ""], [6, 3, 1])[0]

    runs = [
        score([Case(lemma, gold, answer(gold)) for lemma in range(lemmas) for gold in golds])
        for _run in range(100)
    ]
    for name in FIGURES:
        mean = sum(run[name]["value"] for run in runs) / len(runs)
        assert sum(run[name]["low"] <= mean <= run[name]["high"] for run in runs) >= 90
        assert max(run[name]["high"] - run[name]["low"] for run in runs) < 0.5
