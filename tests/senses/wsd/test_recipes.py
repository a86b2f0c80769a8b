from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax

from senses.wsd import RECIPES, Classifier, Lemma, Trials, rank
from senses.wsd.calibration import STARTING_WEIGHTS, calibration_error, fit_weights
from senses.wsd.evidence import fold_of
from senses.wsd.pseudo_senses import pca, robust_pca
from tests.senses.wsd.synthetic import make_lemmas

LEMMAS = make_lemmas(12)


def accuracy(predictions):
    return np.mean([bool(p.ranking) and p.ranking.sense == p.usage.sense for p in predictions])


@pytest.mark.parametrize("rows", [6, 60])
def test_pca_gives_the_leading_singular_vectors(rows):
    differences = np.random.default_rng(0).standard_normal((rows, 20)).astype(np.float32)
    directions, squares = pca(differences, 3)
    _, values, expected = np.linalg.svd(differences)
    np.testing.assert_allclose(squares, values[:3] ** 2, rtol=1e-4)
    np.testing.assert_allclose(np.abs(expected[:3] @ directions), np.eye(3), atol=1e-3)


def test_robust_pca_is_less_misled_by_a_few_large_differences():
    rng = np.random.default_rng(0)
    basis = np.linalg.qr(rng.standard_normal((60, 2)))[0]
    outliers = rng.choice([-6, 0, 6], (200, 60), p=[0.01, 0.98, 0.01])
    differences = np.float32(3 * rng.standard_normal((200, 2)) @ basis.T + outliers)

    def error(method):
        directions = method(differences, 2)[0]
        return np.linalg.norm(directions - basis @ basis.T @ directions)

    assert error(robust_pca) < error(pca) / 2


def test_pseudo_senses_are_removed_without_a_single_label():
    blank = [replace(lemma, labels=()) for lemma in LEMMAS]
    with_examples = [replace(one, examples=one.labels[:6], labels=one.labels[6:]) for one in LEMMAS]
    classifier = Classifier.learn(blank)
    unlabelled_only = replace(RECIPES["default"], learn=lambda lemmas: classifier)
    default, thesis = (Trials(r, with_examples) for r in (unlabelled_only, RECIPES["thesis"]))
    assert accuracy(default.inventory()) > accuracy(thesis.inventory()) + 0.1


def test_default_beats_thesis_and_is_calibrated_where_forms_hide_senses():
    default, thesis = (list(Trials(RECIPES[r], LEMMAS).online(2)) for r in ("default", "thesis"))
    assert accuracy(default) > accuracy(thesis) + 0.1
    outcomes = [
        (p.ranking.confidence, p.ranking.sense == p.usage.sense) for p in default if p.ranking
    ]
    assert calibration_error(outcomes) < 0.07


def test_one_lone_occurrence_is_enough_to_learn_from():
    first, second = LEMMAS[0].labels[:2]
    lemma = Lemma("alone", senses="012", labels=[first], occurrences=[first])
    [ranking] = rank(Classifier.learn([lemma]), lemma, [second])
    assert sum(chance for _, chance in ranking.senses) == pytest.approx(1)


def test_a_tagset_is_learned_across_lemmas():
    lemmas = [replace(one, senses="012", shared=True) for one in make_lemmas(12, tagset=True)]
    classifier = Classifier.from_bytes(Classifier.learn(lemmas[2:]).to_bytes())
    for lemma in lemmas[:2]:
        rankings = rank(classifier, replace(lemma, labels=()), lemma.occurrences)
        pairs = zip(rankings, lemma.labels, strict=True)
        assert np.mean([ranking.sense == usage.sense for ranking, usage in pairs]) > 0.7


def test_a_classifier_survives_storage():
    classifier, lemma = Classifier.learn(LEMMAS[1:5]), LEMMAS[0]
    restored = Classifier.from_bytes(classifier.to_bytes())
    assert rank(restored, lemma, lemma.occurrences) == rank(classifier, lemma, lemma.occurrences)


def test_calibration_recovers_the_weights_that_made_the_answers():
    rng = np.random.default_rng(0)
    truth = STARTING_WEIGHTS + rng.standard_normal(len(STARTING_WEIGHTS))
    tables = 0.3 * rng.standard_normal((4000, 3, len(truth)))
    trials = [(table, rng.choice(3, p=softmax(table @ truth))) for table in tables]
    np.testing.assert_allclose(fit_weights(trials)[0], truth, atol=0.4)


def test_calibration_error_weighs_each_bin_by_its_size():
    outcomes = [(0.95, True)] * 3 + [(0.95, False), (0.25, False), (1.0, True)]
    assert calibration_error(outcomes) == pytest.approx((0.8 + 0.25) / 6)
    assert calibration_error([]) is None


@pytest.mark.parametrize("protocol", ["online", "inventory"])
def test_no_answer_is_used_before_it_is_predicted(protocol):
    lemmas = [replace(one, examples=one.labels[:3], labels=one.labels[3:12]) for one in LEMMAS[:5]]

    def run(gold):
        trials = Trials(RECIPES["default"], gold)
        found = trials.online(1) if protocol == "online" else trials.inventory()
        return [p for p in found if p.lemma == gold[0].name]

    before = run(lemmas)
    later = {prediction.usage.key for prediction in before[4:]}
    labels = [replace(u, sense="new") if u.key in later else u for u in lemmas[0].labels]
    after = run([replace(lemmas[0], labels=labels), *lemmas[1:]])
    same = [old.ranking == new.ranking for old, new in zip(before, after, strict=True)]
    assert same == [True] * 5 + [protocol == "inventory"] * 4


def test_nmax_tests_only_what_it_did_not_learn():
    taught = []

    def learn(lemmas):
        def ranker(lemma, known, queries):
            assert not any(query.sense for query in queries)
            assert not any(o.labels for o in lemmas if fold_of(o.name) == fold_of(lemma.name))
            taught.extend(known)
            return [None] * len(queries)

        return ranker

    tested = [p.usage for p in Trials(replace(RECIPES["mfs"], learn=learn), LEMMAS).nmax(2, 1)]
    assert sorted(u.key for u in taught + tested) == sorted(
        usage.key for lemma in LEMMAS for usage in lemma.labels
    )
    assert len(taught) == sum(
        min(2, sum(u.sense == sense for u in lemma.labels)) for lemma in LEMMAS for sense in "012"
    )
