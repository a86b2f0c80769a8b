import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage

from senses.lab import grouping
from senses.lab.grouping import propose_groups
from senses.wsd import Target


def group(vectors, senses=()):
    return propose_groups([Target("mot", 0, 3)] * len(vectors), vectors, "NOUN", senses)


def scattered(count, seed):
    random = np.random.default_rng(seed)
    return random.normal(size=(4, 24))[random.integers(4, size=count)] + random.normal(
        size=(count, 24)
    )


@pytest.mark.parametrize("seed", range(5))
def test_with_nothing_placed_it_is_scipys_average_linkage(seed):
    vectors = scattered(40, seed)
    points = grouping._points([], vectors, "NOUN")
    cut = 1 - (points @ points.T).mean() + grouping._APART
    flat = fcluster(linkage(points, "average", "cosine"), cut, "distance")
    expected = {frozenset(np.flatnonzero(flat == each).tolist()) for each in flat}
    assert {frozenset(each.members) for each in group(vectors)} == expected
    assert len(expected) > 1


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["", "", "", "a", "b", "c"]), max_size=20), st.booleans())
def test_each_line_is_in_one_group_and_a_placed_one_in_its_senses(senses, identical):
    vectors = np.ones((len(senses), 24)) if identical else scattered(len(senses), 0)
    groups = group(vectors, senses)
    assert sorted(line for each in groups for line in each.members) == [*range(len(senses))]
    assert sorted(each.sense for each in groups if each.sense) == sorted({*senses} - {""})
    assert all(senses[line] in ("", each.sense) for each in groups for line in each.members)


def test_lines_past_the_limit_join_the_nearest_group(monkeypatch):
    monkeypatch.setattr(grouping, "_MOST_LINKED", 10)
    vectors = np.random.default_rng(0).normal(size=(2, 24)).repeat([30, 20], axis=0)
    assert [sorted(each.members) for each in group(vectors)] == [[*range(30)], [*range(30, 50)]]
