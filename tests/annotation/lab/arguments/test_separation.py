import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from annotation.lab.arguments import separation
from annotation.lab.arguments.study import BASELINE, Sample, Study
from annotation.lab.arguments.vectors import lexical_vectors, syntactic_vectors
from corpora.arguments import Argument

sense_lists = st.lists(st.integers(0, 3), min_size=2, max_size=30).map(
    lambda senses: np.unique(senses, return_inverse=True)[1]
)


def structure(**heads):
    return [Argument(function, function, head, "noun", "", ()) for function, head in heads.items()]


def accuracy(study, name):
    hits, tries = np.sum(study.tallies[name], axis=0)
    return hits / tries


def test_the_vectors_have_a_slot_for_each_function():
    structures = [structure(nsubj="girl", obj="book"), structure(nsubj="book"), []]
    assert syntactic_vectors(structures).tolist() == [[1, 1], [1, 0], [0, 0]]
    words = {"girl": np.array([9.0, 1, 0]), "book": np.array([9.0, 0, 1])}
    first, second, third = lexical_vectors(structures, words).reshape(3, 2, 3)
    assert first[1] == pytest.approx(second[0])
    assert np.linalg.norm(first, axis=1) == pytest.approx([1, 1])
    assert first[0] != pytest.approx(first[1])
    assert not second[1].any()
    assert not third.any()


def test_the_cosines_of_a_worked_example():
    vectors, senses = np.array([[1.0, 0], [1, 1], [0, 1], [0, 0]]), np.array([0, 0, 1, 2])
    # The means lie along (2, 1) and (0, 1), and the lemma's along (1, 1).
    expected = [[2 / 5**0.5, 0.5**0.5], [3 / 10**0.5, 1], [1, 0.5**0.5]]
    assert separation.intra_sense(vectors, senses) == pytest.approx(np.array(expected))
    assert list(separation.inter_sense(vectors, senses)) == [(0, 1, pytest.approx(1 / 5**0.5))]


def test_compact_rows_keep_their_inner_products_and_their_zeros():
    vectors = np.random.default_rng(0).standard_normal((6, 40))
    vectors[2] = 0
    rows = separation.compact(vectors)
    assert rows.shape == (6, 6)
    assert rows @ rows.T == pytest.approx(vectors @ vectors.T)
    assert not rows[2].any()


def test_the_classifier_is_scikit_learns():
    rng = np.random.default_rng(0)
    senses = rng.choice([0, 2, 3], 60, p=[0.6, 0.3, 0.1])
    known, asked = rng.standard_normal((60, 5)) + np.eye(5)[senses], rng.standard_normal((200, 5))
    expected = LogisticRegression(tol=1e-8).fit(known, senses).predict(asked)
    assert separation.classify(known, senses, asked).tolist() == expected.tolist()


@given(sense_lists)
def test_balancing_gives_each_sense_the_floor_of_its_share(senses):
    rows = separation.balance(senses, np.random.default_rng(0))
    size = len(senses) // (senses.max() + 1)
    assert set(np.bincount(senses[rows])) == {size}
    assert len(set(rows)) == np.minimum(np.bincount(senses), size).sum()


@given(sense_lists)
def test_each_row_is_tested_once_and_never_on_itself(senses):
    splits = list(separation.splits(senses, np.random.default_rng(0)))
    assert sorted(row for _training, test in splits for row in test) == list(range(len(senses)))
    for training, test in splits:
        assert sorted([*training, *test]) == list(range(len(senses)))


def test_senses_that_differ_only_by_their_objects_need_the_lexical_vector():
    words = dict(zip(["race", "test"], np.eye(2), strict=True))
    labelled = [("1", structure(obj="race"))] * 12 + [("2", structure(obj="test"))] * 8
    natural, balanced = Study(balanced=False), Study(balanced=True)
    for study in (natural, balanced):
        study.add(Sample.of(labelled, words))
    names = BASELINE, "syntactic", "lexical"
    assert [accuracy(natural, name) for name in names] == [0.6, 0.6, 1]
    assert [accuracy(balanced, name) for name in names] == [0.5, 0.5, 1]
    cosines = natural.cosines["lexical"].means()
    assert cosines["cos_s"] == pytest.approx(1)
    assert cosines["cos_l"] < cosines["cos_s_shuffled"] < 0.8


def test_repeating_a_rare_sense_does_not_give_its_answers_away():
    heads = [f"word{n}" for n in range(44)]
    labelled = [("rare" if n < 4 else "usual", structure(obj=h)) for n, h in enumerate(heads)]
    study = Study(balanced=True)
    study.add(Sample.of(labelled, dict(zip(heads, np.eye(44), strict=True))))
    assert accuracy(study, "lexical") <= 0.5
