"""A pass through BERT's family that spends nothing on padding, and less on each layer."""

from typing import Any, NamedTuple, Self

import torch

from senses.wsd.batches import Batch, Findings, pool
from senses.wsd.targets import Reading

BERT_FAMILY = ("bert", "camembert", "roberta", "xlm-roberta")


class NarrowingPass(torch.nn.Module):  # type: ignore[misc]
    """Each layer hands on only the pieces that the targets have looked at most so far.

    The pieces still alive are the rows of one matrix. Only attention sees them window by window.
    """

    def __init__(self, model: Any, reading: Reading, total_layers: int) -> None:
        super().__init__()
        self.embeddings = model.embeddings
        self.layers = torch.nn.ModuleList(map(_Layer, model.encoder.layer))
        self._word_layers = reading.layers(total_layers)
        self._context_layer = reading.context_layer(total_layers)
        self._kept = reading.kept(total_layers)

    def forward(self, batch: Batch) -> Findings:
        alive, states = batch.present, self.embeddings(batch.ids)
        rows, attention = states[alive], torch.zeros_like(batch.pieces, dtype=torch.float32)
        word_states, early_states = torch.zeros_like(states), states
        for number, (layer, kept) in enumerate(zip(self.layers, self._kept, strict=True), start=1):
            slots = _Slots.of(alive)
            mixed, looks = layer.attend(rows, slots)
            places = slots.places[batch.owners]
            attention.scatter_add_(1, places, pool(looks, batch, batch.pieces.gather(1, places)))
            alive = _most_attended(batch, alive, attention, kept)
            chosen = alive.gather(1, slots.places)
            rows = layer.finish(mixed[chosen].flatten(1), rows.index_select(0, slots.rows[chosen]))
            if number in self._word_layers:
                word_states[alive] += rows / len(self._word_layers)
            if number < self._word_layers[-1]:
                # A piece that is dropped stays in the context, in its last state.
                states[alive] = rows
            if number == self._context_layer:
                early_states = states.clone()
        last_states = torch.zeros_like(states)
        last_states[alive] = rows
        return Findings(word_states, (early_states + states) / 2, last_states, attention)


class _Slots(NamedTuple):
    """Each window's living pieces, moved to its left: their places in it, and their rows."""

    places: Any
    rows: Any
    empty: Any

    @classmethod
    def of(cls, alive: Any) -> Self:
        counts = alive.sum(dim=1, keepdim=True)
        slots = torch.arange(int(counts.max()), device=alive.device)
        places = alive.byte().argsort(dim=1, descending=True, stable=True)[:, : len(slots)]
        # An empty slot repeats its window's last row.
        rows = counts.cumsum(dim=0) - counts + slots.minimum(counts - 1)
        return cls(places, rows, slots >= counts)


class _Layer(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, layer: Any) -> None:
        super().__init__()
        attention = layer.attention.self
        self._heads = attention.num_attention_heads
        self.query_key_value = _joined(attention.query, attention.key, attention.value)
        self.merge = layer.attention.output
        self.expand, self.contract = layer.intermediate, layer.output

    def attend(self, rows: Any, slots: _Slots) -> tuple[Any, Any]:
        """Return what each slot gathered, and the most that any head looked at each other one."""
        joint = self.query_key_value(rows).view(len(rows), 3 * self._heads, -1)
        # One copy lays the heads out as the products want them.
        heads = joint.transpose(0, 1).index_select(1, slots.rows.flatten())
        query, key, value = heads.view(3, self._heads, *slots.rows.shape, -1)
        scores = query.mul_(query.shape[-1] ** -0.5) @ key.mT
        weights = scores.masked_fill_(slots.empty[:, None], -torch.inf).softmax(dim=-1)
        return (weights @ value).permute(1, 2, 0, 3), weights.amax(dim=0)

    def finish(self, mixed: Any, rows: Any) -> Any:
        rows = self.merge(mixed, rows)
        return self.contract(self.expand(rows), rows)


def _joined(*parts: Any) -> Any:
    """One product, and in int8 one rounding of its input, in place of several."""
    joint = torch.nn.Linear(1, 1)
    joint.weight = torch.nn.Parameter(torch.cat([part.weight for part in parts]))
    joint.bias = torch.nn.Parameter(torch.cat([part.bias for part in parts]))
    return joint


def _most_attended(batch: Batch, alive: Any, attention: Any, kept: int | None) -> Any:
    """Mark each target's own pieces, and the `kept` others that it has looked at most."""
    others = alive[batch.owners] & ~batch.pieces
    order = attention.masked_fill(~others, -1).argsort(dim=1, descending=True, stable=True)
    wanted = torch.zeros_like(others).scatter_(1, order[:, :kept], value=True) | batch.pieces
    votes = torch.zeros_like(alive, dtype=torch.float32).index_add_(0, batch.owners, wanted.float())
    return alive & (votes > 0)
