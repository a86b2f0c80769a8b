import numpy as np
import pytest
from scipy.linalg import subspace_angles

from senses.lab import Background, Landmark, Method
from senses.wsd.pseudo_senses import pca, robust_pca


def widest_angle(one, other):
    return np.degrees(subspace_angles(one, other).max())


@pytest.mark.parametrize("seed", range(3))
def test_robust_pca_recovers_a_planted_subspace_under_sparse_outliers_where_pca_does_not(seed):
    chance = np.random.default_rng(seed)
    planted = np.linalg.qr(chance.standard_normal((60, 3)))[0]
    clean = chance.standard_normal((200, 3)) @ planted.T + 0.01 * chance.standard_normal((200, 60))
    outliers = (chance.random(clean.shape) < 0.01) * chance.choice([-6, 6], clean.shape)

    assert widest_angle(pca(clean, 3)[0], planted) < 1
    assert widest_angle(pca(clean + outliers, 3)[0], planted) > 25
    assert widest_angle(robust_pca(clean + outliers, 3)[0], planted) < 10


@pytest.mark.parametrize("decomposition", ["pca", "robust"])
@pytest.mark.parametrize("removal", ["projection", "map"])
def test_a_tense_learned_on_other_lemmas_is_taken_out_and_meaning_stays(decomposition, removal):
    chance = np.random.default_rng(0)
    past, meaning, other_meaning, *lemmas = chance.standard_normal((13, 64))
    landmarks = [
        Landmark(f"verb {n}", form, lemma + shift + 0.1 * chance.standard_normal(64))
        for n, lemma in enumerate(lemmas)
        for form, shift in (("present", 0), ("past", past))
    ]
    found = Background(landmarks, 64).removal(Method(decomposition, removal))

    now, before, other = found.clean(np.array([meaning, meaning + past, other_meaning]))
    assert now @ before > {"projection": 0.99, "map": 0.9}[removal]
    assert now @ other < 0.5
    assert found.pseudo_share(past) > 0.95 > 0.3 > found.pseudo_share(meaning - other_meaning)


def test_the_fitted_map_keeps_the_midpoints_that_the_projection_moves():
    chance = np.random.default_rng(0)
    past, *lemmas = chance.standard_normal((13, 64))
    # Lemmas differ along the tense's direction too.
    middles = np.array([lemma + chance.normal() * past for lemma in lemmas])
    landmarks = [
        Landmark(f"verb {n}", form, middle + side * past)
        for n, middle in enumerate(middles)
        for form, side in (("present", -0.5), ("past", 0.5))
    ]
    background = Background(landmarks, 64)
    wanted = middles - middles.mean(axis=0)
    wanted /= np.linalg.norm(wanted, axis=1, keepdims=True)

    def error(removal):
        moved = background.removal(Method(removal=removal)).clean(middles + 0.5 * past)
        return np.square(moved - wanted).sum()

    assert error("map") < error("projection") / 2
