from dataclasses import replace

import numpy as np
import pytest

from senses.wsd.evidence import stack
from senses.wsd.joint_space import learn_joint_space
from senses.wsd.likeness import compare
from senses.wsd.space import unit
from tests.senses.wsd.synthetic import make_lemmas

LEMMA, *OTHERS = make_lemmas(6)
SPACE = learn_joint_space(OTHERS)


def test_cosines_are_those_of_the_projected_vectors():
    vectors = stack(LEMMA.labels)
    points = SPACE.project(vectors)
    np.testing.assert_allclose(SPACE.cosines(vectors, 5), points @ points[:5].T, atol=1e-5)


def test_a_usage_is_blended_with_the_other_occurrences_that_resemble_it():
    occurrences, known, queries = LEMMA.occurrences[:16], LEMMA.labels[12:20], LEMMA.labels[::11]
    others = SPACE.project(stack(occurrences))
    centre, blends = others.mean(axis=0), []
    for usage in known + queries:
        point = SPACE.project(usage.vector)
        weights = np.maximum(unit(others - centre) @ unit(point - centre), 0)
        weights *= [other.sentence != usage.sentence for other in occurrences]
        blends.append(unit(point + 2 * weights @ others / (1 + weights.sum())))
    expected = np.array(blends) @ np.array(blends[: len(known)]).T
    found = compare(SPACE, occurrences, known, queries)
    np.testing.assert_allclose(found.smoothed, expected, atol=1e-5)


def test_sharing_a_vector_changes_nothing():
    known, queries = LEMMA.labels[:8], LEMMA.labels[8:]
    copies = [replace(usage, vector=usage.vector.copy()) for usage in known]
    shared, copied = (compare(SPACE, LEMMA.occurrences, one, queries) for one in (known, copies))
    np.testing.assert_allclose(shared, copied, atol=1e-5)


@pytest.mark.parametrize("count", [0, 1, 3])
def test_occurrences_that_are_all_the_same_pull_nothing(count):
    occurrences = [LEMMA.occurrences[0]] * count
    found = compare(SPACE, occurrences, LEMMA.labels[:4], LEMMA.labels[4:8])
    np.testing.assert_allclose(found.smoothed, found.plain, atol=1e-3)
