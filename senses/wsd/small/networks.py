"""Three ways to read a word's context. None lets the word itself in."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import torch
from torch import nn

WINDOW = 5
_DROPOUT = 0.1


class Batch(NamedTuple):
    """Sentences end to end, with a row for each word. `heads` count from the batch's first word."""

    features: Any
    heads: Any
    relations: Any
    depths: Any
    sentences: Any
    places: Any
    lengths: Any

    @classmethod
    def of(cls, features: Any, trees: Any, lengths: Sequence[int], device: str) -> "Batch":
        """`trees` has each word's head within its sentence, its relation and its depth."""
        counts = torch.as_tensor(lengths)
        sentences = torch.repeat_interleave(counts)
        starts = (counts.cumsum(0) - counts)[sentences]
        heads, relations, depths = torch.as_tensor(trees).long().T
        places = torch.arange(len(sentences)) - starts
        parts = torch.as_tensor(features).long(), heads + starts, relations, depths
        return cls(*(part.to(device) for part in (*parts, sentences, places, counts)))

    def padded(self, rows: Any, places: Any, width: int) -> Any:
        table = rows.new_zeros(len(self.lengths), width, rows.shape[1])
        return table.index_put((self.sentences, places), rows)


class Network(nn.Module):  # type: ignore[misc]
    """Averaged word embeddings (5.4.1.1). Trained as the others are, this is word2vec's CBOW."""

    # How many vectors of an embedding's size make a context.
    sides = 1

    def __init__(self, features: int, relations: int, size: int) -> None:
        super().__init__()
        self.embeddings = nn.Embedding(features, size, padding_idx=0)
        self.embeddings.weight.data *= 0.3
        self.dropout = nn.Dropout(_DROPOUT)
        self.perceptron = nn.Identity()

    def forward(self, batch: Batch) -> Any:
        """Return each word's context, in the space of the words that it must predict."""
        return self.perceptron(self.contexts(self.dropout(self.words(batch.features)), batch))

    def words(self, features: Any) -> Any:
        return self.embeddings(features).sum(dim=1)

    def contexts(self, words: Any, batch: Batch) -> Any:
        """Return what the perceptron gets, which tells senses apart better than what it gives."""
        return window_means(words, batch)


def window_means(words: Any, batch: Batch) -> Any:
    places = torch.arange(int(batch.lengths.max()), device=words.device)
    gaps = (places[:, None] - places).abs()
    near = ((gaps > 0) & (gaps <= WINDOW)).to(words.dtype)
    counted = torch.cat([words, words.new_ones(len(words), 1)], dim=1)
    sums = (near @ batch.padded(counted, batch.places, len(places)))[batch.sentences, batch.places]
    return sums[:, :-1] / sums[:, -1:].clamp_min(1)


def _perceptron(size: int) -> Any:
    layers = nn.Linear(2 * size, 2 * size), nn.ReLU(), nn.Linear(2 * size, size)
    return nn.Sequential(nn.Dropout(_DROPOUT), *layers)


class Context2vec(Network):
    """Two LSTMs, which stop just short of the word on either side (equations 3.6 to 3.8)."""

    sides = 2

    def __init__(self, features: int, relations: int, size: int) -> None:
        super().__init__(features, relations, size)
        self.rightward, self.leftward = (nn.LSTM(size, size, batch_first=True) for _ in range(2))
        self.perceptron = _perceptron(size)

    def contexts(self, words: Any, batch: Batch) -> Any:
        width = int(batch.lengths.max()) + 1
        from_end = batch.lengths[batch.sentences] - 1 - batch.places
        # Each word goes in one step late, so the state at its place has not met it.
        sides = [
            lstm(batch.padded(words, places + 1, width))[0][batch.sentences, places]
            for lstm, places in ((self.rightward, batch.places), (self.leftward, from_end))
        ]
        return torch.cat(sides, dim=1)


class TreeCell(nn.Module):  # type: ignore[misc]
    """A child-sum tree LSTM with dependency labels (equation 4.4, and section 4.5.2.2)."""

    def __init__(self, relations: int, size: int) -> None:
        super().__init__()
        self.from_word = nn.Linear(size, 4 * size)
        self.from_sum = nn.Linear(size, 3 * size, bias=False)
        self.forgetting = nn.Linear(size, size, bias=False)
        # A label's embedding times a matrix is again one vector for each label.
        self.labels = nn.Embedding(relations, size, padding_idx=0)
        self.labels.weight.data *= 0.3
        self.through_edge = nn.Linear(size, size)

    def forward(self, words: Any, owners: Any, labels: Any, states: Any, cells: Any) -> Any:
        """Give each word the states and cells that it owns. Return their sum, and its own two."""
        size, nothing = words.shape[1], torch.zeros_like(words)
        gates, forget = self.from_word(words).split([3 * size, size], dim=1)
        edges = torch.tanh(self.labels(labels) + self.through_edge(states))
        sums = nothing.index_add(0, owners, edges)
        enter, leave, update = (gates + self.from_sum(sums)).chunk(3, dim=1)
        kept = torch.sigmoid(forget.index_select(0, owners) + self.forgetting(states)) * cells
        cell = (torch.sigmoid(enter) * torch.tanh(update)).index_add(0, owners, kept)
        return sums, torch.sigmoid(leave) * torch.tanh(cell), cell


class _Level(NamedTuple):
    """The words of one depth. `heads` are places in the level above."""

    words: Any
    heads: Any
    relations: Any


class Dag2vec(Network):
    """What a word's dependents send up to it, and what its governor sends down (section 4.5.3).

    All the words of one depth, in every sentence of the batch, take one step together.
    """

    sides = 2

    def __init__(self, features: int, relations: int, size: int) -> None:
        super().__init__(features, relations, size)
        self.upward, self.downward = TreeCell(relations, size), TreeCell(relations, size)
        self.perceptron = _perceptron(size)

    def contexts(self, words: Any, batch: Batch) -> Any:
        order, sizes = batch.depths.argsort(stable=True), batch.depths.bincount()
        ranks = order.argsort()
        in_level = ranks - (sizes.cumsum(0) - sizes)[batch.depths]
        columns = words, in_level[batch.heads], batch.relations
        parts = (column.index_select(0, order).split(sizes.tolist()) for column in columns)
        levels = [_Level(*level) for level in zip(*parts, strict=True)]
        sums = torch.cat([torch.cat(self._up(levels)), torch.cat(self._down(levels))], dim=1)
        return sums.index_select(0, ranks)

    def _up(self, levels: list[_Level]) -> list[Any]:
        none = _Level(*(column[:0] for column in levels[0]))
        found, states, cells = [], none.words, none.words
        for below, level in pairwise([none, *reversed(levels)]):
            sums, states, cells = self.upward(level.words, *below[1:], states, cells)
            found.append(sums)
        return found[::-1]

    def _down(self, levels: list[_Level]) -> list[Any]:
        roots, *others = levels
        none = _Level(*(column[:0] for column in roots))
        sums, states, cells = self.downward(roots.words, *none[1:], none.words, none.words)
        found = [sums]
        for words, heads, relations in others:
            each = torch.arange(len(words), device=words.device)
            above = states.index_select(0, heads), cells.index_select(0, heads)
            sums, states, cells = self.downward(words, each, relations, *above)
            found.append(sums)
        return found


NETWORKS = {"awe": Network, "context2vec": Context2vec, "dag2vec": Dag2vec}
