from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from senses.wsd.classifier import Classifier
from senses.wsd.evidence import stack
from senses.wsd.joint_space import learn_joint_space
from senses.wsd.likeness import compare
from senses.wsd.space import unit
from tests.senses.wsd.synthetic import make_lemmas

LEMMA, *OTHERS = make_lemmas(6)
SPACE = learn_joint_space(OTHERS)


def test_each_space_remembers_its_own_points(monkeypatch):
    monkeypatch.setattr("senses.wsd.joint_space._MOST_IMAGES", 12)
    other = learn_joint_space(OTHERS[:2])
    for space, usages in product((SPACE, other, SPACE), (LEMMA.labels[:5], LEMMA.labels[3:9])):
        found = space.points_of([usage.vector for usage in usages])
        np.testing.assert_allclose(found, space.project(stack(usages)), atol=1e-5)


def test_a_point_is_the_same_whatever_came_with_it():
    vectors = [usage.vector for usage in LEMMA.labels]
    alone = [SPACE.points_of([vector.copy()])[0] for vector in vectors]
    np.testing.assert_array_equal(SPACE.points_of([vector.copy() for vector in vectors]), alone)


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


def test_a_ranking_is_the_same_to_its_last_digits_in_any_batch():
    known, queries = LEMMA.labels[:12], LEMMA.labels[12:]
    glosses = {usage.sense: usage.vector for usage in known}
    lemma = replace(LEMMA, senses=tuple(glosses), glosses=glosses, shared=True)
    model = Classifier.learn(make_lemmas(6, tagset=True))
    assert model(lemma, known, queries) == [model(lemma, known, [one])[0] for one in queries]
