import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from senses.wsd.small.material import Vocabulary
from senses.wsd.small.networks import NETWORKS, Batch
from senses.wsd.small.words import ROOT, Word, depths, round_target

SIZE = 6
# A chain, a word alone, a bush, and two trees in one sentence.
TREES = [[1, 2, 3, ROOT], [ROOT], [2, 2, ROOT, 5, 5, 2, 2, 6], [ROOT, 0, 3, ROOT, 3]]
WORDS = sum(map(len, TREES))


def network_of(kind):
    torch.manual_seed(0)
    return NETWORKS[kind](WORDS + 2, 4, SIZE).double().eval()


def batch_of(ids):
    trees = [(h, 1 + n % 3, depths(heads)[n]) for heads in TREES for n, h in enumerate(heads)]
    return Batch.of([[each] for each in ids], trees, list(map(len, TREES)), "cpu")


def recursive_contexts(network, heads, ids):
    """The thesis's equations 4.1, 4.2 and 4.4, with the labels of its section 4.5.2.2."""

    def dependents(j):
        return [(k, 1 + k % 3) for k, head in enumerate(heads) if head == j]

    def governors(j):
        return [(heads[j], 1 + j % 3)] if heads[j] != ROOT else []

    def node(cell, neighbours, j):
        w_i, w_o, w_u, w_f = cell.from_word.weight.chunk(4)
        b_i, b_o, b_u, b_f = cell.from_word.bias.chunk(4)
        u_i, u_o, u_u = cell.from_sum.weight.chunk(3)
        u_f, u_d, b_d = cell.forgetting.weight, cell.through_edge.weight, cell.through_edge.bias
        e = network.embeddings.weight[ids[j]]
        h_sum = remembered = torch.zeros(SIZE, dtype=torch.float64)
        for k, label in neighbours(j):
            _, h_k, c_k = node(cell, neighbours, k)
            h_sum = h_sum + torch.tanh(cell.labels.weight[label] + u_d @ h_k + b_d)
            remembered = remembered + torch.sigmoid(w_f @ e + u_f @ h_k + b_f) * c_k
        i = torch.sigmoid(w_i @ e + u_i @ h_sum + b_i)
        o = torch.sigmoid(w_o @ e + u_o @ h_sum + b_o)
        c = i * torch.tanh(w_u @ e + u_u @ h_sum + b_u) + remembered
        return h_sum, o * torch.tanh(c), c

    first, second = (layer for layer in network.perceptron if isinstance(layer, torch.nn.Linear))
    for j in range(len(heads)):
        sums = node(network.upward, dependents, j)[0], node(network.downward, governors, j)[0]
        yield second(torch.relu(first(torch.cat(sums))))


def test_dag2vecs_batched_pass_equals_the_recursive_one():
    network, ids, expected = network_of("dag2vec"), range(1, WORDS + 1), []
    for heads in TREES:
        expected += list(recursive_contexts(network, heads, ids[len(expected) :]))
    torch.testing.assert_close(network(batch_of(ids)), torch.stack(expected))


@pytest.mark.parametrize("kind", NETWORKS)
def test_a_word_changes_its_neighbours_contexts_and_never_its_own(kind):
    network, ids = network_of(kind), list(range(1, WORDS + 1))
    sentences, before = batch_of(ids).sentences, network(batch_of(ids))
    for word in range(WORDS):
        after = network(batch_of([*ids[:word], WORDS + 1, *ids[word + 1 :]]))
        changed, own = (after != before).any(dim=1), sentences == sentences[word]
        assert not changed[word]
        assert not changed[~own].any()
        assert changed.any() == (own.sum() > 1)


@settings(max_examples=60, derandomize=True)
@given(st.data())
def test_any_heads_and_any_span_give_a_forest_with_one_blank_for_the_target(data):
    count = data.draw(st.integers(1, 8))
    heads = data.draw(st.lists(st.integers(ROOT, count - 1), min_size=count, max_size=count))
    words = [Word(f"w{n}", 3 * n, 3 * n + 2, head) for n, head in enumerate(heads)]
    start = data.draw(st.integers(0, 3 * count))
    end, reach = data.draw(st.integers(start + 1, 3 * count + 1)), data.draw(st.integers(1, 8))
    cut, place = round_target(words, start, end, reach)
    left, right = [w for w in words if w.end <= start], [w for w in words if w.start >= end]
    assert [w.form for w in cut[:place]] == [w.form for w in left[-reach:]]
    assert [w.form for w in cut[place:]] == ["", *(w.form for w in right[:reach])]
    tree = Vocabulary({}, {}).tree(cut)
    assert all(not depth or tree[head][2] == depth - 1 for head, _relation, depth in tree)
