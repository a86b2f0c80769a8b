"""What a pass through a model is given, and what it gives back."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch

from senses.wsd.windows import Window


class Batch(NamedTuple):
    """Padded windows. `ids` and `present` have a row for each window, the rest for each target.

    `owners` names a target's window, `pieces` marks the target in it, and `context` the rest.
    """

    ids: Any
    present: Any
    owners: Any
    pieces: Any
    context: Any


class Findings(NamedTuple):
    """The states that a reading uses, as windows × pieces × dimensions, and `attention`.

    That is how much each target looked at each piece, by the keenest head of each layer.
    """

    word_states: Any
    context_states: Any
    last_states: Any
    attention: Any


def make_batch(windows: Sequence[Window], tokenizer: Any, device: str) -> Batch:
    width = max(len(window.ids) for window in windows)
    padding = [tokenizer.pad_token_id or 0] * width
    ids = torch.tensor([(window.ids + padding)[:width] for window in windows])
    places = torch.arange(width)
    present = places < torch.tensor([len(window.ids) for window in windows])[:, None]
    spans = [(row, *span) for row, window in enumerate(windows) for span in window.spans.values()]
    owners, starts, ends = torch.tensor(spans).T
    pieces = (places >= starts[:, None]) & (places < ends[:, None])
    words = ~torch.isin(ids, torch.tensor(tokenizer.all_special_ids)) & present
    parts = ids, present, owners, pieces, words[owners] & ~pieces
    return Batch(*(part.to(device) for part in parts))


def pool(states: Any, batch: Batch, weights: Any) -> Any:
    """Return for each target the weighted mean of its window's states, or zeros."""
    weights = weights.float()
    shares = weights / weights.sum(dim=1, keepdim=True).clamp_min(1e-12)
    return (shares[:, None] @ states[batch.owners].float())[:, 0]
