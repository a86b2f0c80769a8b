import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge

from senses.lab import Background, Landmark, Method, Point, analyse, likeness, shared_words
from senses.lab.gaps import gaps, idle_columns
from senses.lab.points import indicators
from senses.lab.suspects import doubts

SIZE = 200
AXES = dict(zip("abcdxyz", np.random.default_rng(0).standard_normal((7, SIZE)), strict=True))


def points_of(*groups, strength=0.7):
    """A group is (count, the answer given, the true meaning a to d, the form x to z)."""
    chance = np.random.default_rng(1)
    return [
        Point(
            f"{answer}-{meaning}{form}{n}",
            form,
            strength * (AXES[meaning] + AXES[form]) + chance.standard_normal(SIZE),
            (answer,) if answer else (),
        )
        for count, answer, meaning, form in groups
        for n in range(count)
    ]


def study(points, landmarks=(), words=()):
    size = len(points[0].vector)
    return analyse(points, {"1", "2", "3"}, words, Background(landmarks, size), Method())


def gaps_of(findings):
    return {"".join(sorted(pair["senses"])): pair["gap"] for pair in findings["pairs"]}


@pytest.mark.parametrize("sizes", [(3, 3), (3, 40), (40, 40)])
def test_two_samples_of_one_sense_have_a_gap_near_one_whatever_their_sizes(sizes):
    points = points_of((sizes[0], "1", "a", "x"), (sizes[1], "2", "a", "x"))
    vectors, groups = np.array([p.vector for p in points]), indicators([p.sense for p in points])
    assert gaps(vectors, groups, idle_columns(points))[0, 1] == pytest.approx(1, abs=0.3)


def test_a_split_by_form_is_found_though_its_halves_are_no_nearer_than_true_senses():
    halves = (12, "1", "a", "x"), (12, "2", "a", "y")
    found = gaps_of(study(points_of(*halves, (6, "3", "b", "x"), (6, "3", "b", "y"))))
    assert found["12"] < 1.4
    assert min(found["13"], found["23"]) > 2


def test_true_senses_stay_apart_when_they_share_no_form():
    assert gaps_of(study(points_of((12, "1", "a", "x"), (12, "2", "b", "y"))))["12"] > 1.6


def test_neighbours_among_other_lemmas_agree_for_one_sense_and_vote_for_its_synonym():
    others = points_of((40, "finir", "a", "z"), (40, "courir", "b", "z"), strength=1)
    landmarks = [Landmark(point.sense, point.form, point.vector) for point in others]
    own = points_of((8, "1", "a", "z"), (8, "2", "a", "z"), (8, "3", "b", "z"))
    findings = study(own, landmarks, words={"finir"})

    one_two, one_three, _two_three = (pair["neighbourhood"] for pair in findings["pairs"])
    assert one_two > 0.9 > 0 > one_three
    assert [findings["senses"][key]["neighbours"] for key in "13"] == [["finir"], ["courir"]]
    assert [list(findings["senses"][key]["votes"]) for key in "123"] == [["finir"], ["finir"], []]


def test_the_knowledge_base_compares_listed_words_and_then_votes():
    assert shared_words((["finir"], ["finir"]), ({}, {})) == (1, ["finir"])
    assert shared_words((["finir"], ["courir"]), ({}, {})) == (0, [])
    assert shared_words((["finir"], []), ({}, {})) == (None, [])
    assert shared_words((["finir"], []), ({}, {"finir": 0.25})) == (0.25, ["finir"])


@pytest.mark.parametrize(
    "more", [{"gap": 1.2}, {"neighbourhood": 1}, {"knowledge_base": 1}, {"confusion": 0.5}]
)
def test_each_detector_raises_the_score_and_two_points_cannot(more):
    usual = {"gap": 1.5, "neighbourhood": 0.5, "knowledge_base": 0, "confusion": 0}
    assert likeness(points=(9, 9), **usual | more) > likeness(points=(9, 9), **usual)
    assert likeness(points=(2, 9), **usual | {"gap": 0.5}) < likeness(points=(9, 9), **usual)


def test_a_wrong_answer_is_the_most_doubted_unless_the_right_one_is_accepted_too():
    points = points_of((1, "1", "b", "x"), (10, "1", "a", "x"), (10, "2", "b", "x"))
    found = study(points)["doubts"]
    wrong = found.pop("1-bx0")
    assert wrong["score"] > 0 > max(doubt["score"] for doubt in found.values())
    assert wrong["rival"] == "2"
    assert [key[0] for key in wrong["witnesses"]] == ["2"] * 3

    points[0] = replace(points[0], senses=("1", "2"))
    assert study(points)["doubts"]["1-bx0"]["score"] < 0


def test_doubts_equal_those_of_fitting_again_without_each_point():
    points = points_of((5, "1", "a", "x"), (4, "2", "b", "x"))
    vectors, answers = np.array([p.vector for p in points]), indicators([p.sense for p in points])
    centred = vectors - vectors.mean(axis=0)
    features = np.c_[centred / np.linalg.norm(centred, axis=1, keepdims=True), np.ones(9)]
    for index, doubt in enumerate(doubts(points, vectors)):
        rest = np.arange(9) != index
        ridge = Ridge(fit_intercept=False).fit(features[rest], answers[rest])
        support = ridge.predict(features[[index]])[0]
        assert doubt.score == pytest.approx(support @ (1 - 2 * answers[index]))


@pytest.mark.parametrize("answer", ["", "MISSING_SENSE", "1"])
def test_a_cluster_far_from_every_sense_is_found_whatever_it_was_given(answer):
    usual = (15, "1", "a", "x"), (15, "2", "b", "x")
    assert study(points_of(*usual))["clusters"] == []
    (cluster,) = study(points_of(*usual, (6, answer, "c", "x")))["clusters"]
    assert sorted(cluster["members"]) == [f"{answer}-cx{n}" for n in range(6)]


def test_the_map_keeps_senses_together_without_being_told_them():
    points = points_of(*((10, answer, meaning, "x") for answer, meaning in ("1a", "2b", "3c")))
    places = study(points)["places"]
    assert places == study([replace(point, senses=()) for point in points])["places"]
    for key, place in places.items():
        distances = {k: np.hypot(*np.subtract(place, p)) for k, p in places.items() if k != key}
        assert min(distances, key=distances.get)[0] == key[0]


_POINT = st.tuples(
    st.sampled_from(["", "1", "2", "3", "MISSING_SENSE"]),
    st.sampled_from("xy"),
    st.sampled_from([(0, 0, 0, 0), (1, 0, 0, 0), (0, 1, 0, 0), (1, 1, 2, 0)]),
    st.booleans(),
)


@pytest.mark.filterwarnings("error")
@given(st.lists(_POINT, min_size=1, max_size=12))
def test_few_or_equal_points_give_finite_findings(rows):
    points = [
        Point(str(n), form, np.array(vector, dtype="f"), (answer,) if answer else (), example)
        for n, (answer, form, vector, example) in enumerate(rows)
    ]
    findings = json.loads(json.dumps(study(points), allow_nan=False))
    assert len(findings["places"]) == len(points)
    assert all(0 <= value <= 1 for place in findings["places"].values() for value in place)
