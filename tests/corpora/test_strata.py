from collections import Counter
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from corpora.strata import stratified_order

populations = st.lists(st.sampled_from("aaaabbcd"), min_size=1, max_size=60)


def drawn(offered, size, shares, seed=0, held=()):
    order = stratified_order(offered, held, size, shares, Random(seed))
    assert sorted(order) == list(range(len(offered)))
    return Counter(offered[index] for index in order[: size - len(held)])


@given(populations, st.integers(1, 60), st.integers(0, 9))
def test_equal_strata_differ_by_one_at_most_unless_one_runs_out(offered, size, seed):
    counts = drawn(offered, size, "equal", seed)
    for stratum, available in Counter(offered).items():
        assert counts[stratum] == available or counts[stratum] >= max(counts.values()) - 1


@given(populations, st.integers(1, 60), st.integers(0, 9))
def test_proportional_strata_are_within_one_of_their_share(offered, size, seed):
    counts = drawn(offered, size, "proportional", seed)
    for stratum, available in Counter(offered).items():
        assert abs(counts[stratum] - available * min(size / len(offered), 1)) < 1


def test_small_strata_together_get_their_share():
    assert drawn(["novel"] * 50 + list(range(50)), 10, "proportional")["novel"] == 5
    winners = Counter(min(drawn(list("aaab"), 1, "proportional", seed)) for seed in range(400))
    assert 80 < winners["b"] < 120


def test_a_top_up_first_serves_the_strata_that_are_behind():
    offered = list("a" * 10 + "b" * 5)
    assert drawn(offered, 8, "equal", held=list("aaaaa")) == {"b": 3}
    assert drawn(offered, 8, "proportional", held=list("aaaaa")) == {"a": 1, "b": 2}
