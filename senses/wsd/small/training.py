"""Training by negative sampling (equation 4.7), in steps that can stop and go on."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn.functional import softplus

from senses.wsd.small.material import Material, Numbers
from senses.wsd.small.networks import Batch, Network

_NEGATIVES = 10
# Taken off each score. Else all vectors first grow alike, only to say that most pairs are false.
_ODDS = math.log(_NEGATIVES)
# The words of a batch share their negatives, which then cost one product of matrices.
_DRAWN = 256
_NOISE_POWER = 0.75
# As in word2vec, an answer that is commoner than this counts for less.
_COMMON = 3e-4
_FORGOTTEN_FEATURES = 0.1
_ONE_HELD_OUT_IN, _MOST_HELD_OUT = 20, 2000


class Plan(NamedTuple):
    size: int
    epochs: int
    batch_words: int
    rate: float


def plan_for(words: int) -> Plan:
    """A small corpus wants a small network, and many passes."""
    if words < 300_000:
        return Plan(128, 8, 500, 3e-3)
    if words < 3_000_000:
        return Plan(192, 5, 1500, 3e-3)
    return Plan(300, 3, 4000, 2e-3)


class Trainer:
    """Each step draws from its own seed, so a run that was stopped ends as one that was not."""

    def __init__(self, network: Network, material: Material, plan: Plan, device: str) -> None:
        self._material, self._plan, self._device = material, plan, device
        self._starts = np.cumsum(material.lengths) - material.lengths
        order = np.random.default_rng(0).permutation(len(material.lengths))
        held = min(max(1, len(order) // _ONE_HELD_OUT_IN), _MOST_HELD_OUT)
        self._held_out, self._training = self._batches(order[:held]), order[held:]
        self._epoch: tuple[int, list[Numbers]] = -1, []
        self.steps_an_epoch = len(self._batches(self._training))
        self.steps, self.step = plan.epochs * self.steps_an_epoch, 0
        counts = torch.tensor(np.bincount(material.answers), dtype=torch.float32, device=device)
        self._weights = (_COMMON * counts.sum() / counts).sqrt().clamp_max(1)
        self._noise = counts**_NOISE_POWER
        self._weights[0] = self._noise[0] = 0
        answers = torch.nn.Embedding.from_pretrained(torch.zeros(len(counts), plan.size), False)
        self._model = torch.nn.ModuleDict({"network": network, "answers": answers}).to(device)
        self._optimiser = torch.optim.Adam(self._model.parameters(), plan.rate, fused=True)

    def advance(self) -> None:
        epoch, number = divmod(self.step, self.steps_an_epoch)
        if self._epoch[0] != epoch:
            rng = np.random.default_rng(epoch)
            batches = self._batches(rng.permutation(self._training))
            self._epoch = epoch, [batches[n] for n in rng.permutation(len(batches))]
        self._optimiser.param_groups[0]["lr"] = self._plan.rate * (1 - self.step / self.steps)
        self._model.train()
        torch.manual_seed(self.step)
        loss, weight = self._loss(self._epoch[1][number])
        self._optimiser.zero_grad()
        (loss / weight.clamp_min(1)).backward()
        self._optimiser.step()
        self.step += 1

    def held_out_loss(self) -> float | None:
        """The mean for a word of the sentences that are never learned; None if all are rare."""
        self._model.eval()
        torch.manual_seed(0)
        with torch.no_grad():
            loss, weight = map(sum, zip(*map(self._loss, self._held_out), strict=True))
        return float(loss / weight) if weight else None

    def state(self) -> dict[str, Any]:
        moments = self._optimiser.state_dict()["state"]
        return {f"model/{name}": weights for name, weights in self._model.state_dict().items()} | {
            f"{number}/{name}": values
            for number in moments
            for name, values in moments[number].items()
        }

    def restore(self, state: dict[str, Any], step: int) -> None:
        parts: dict[str, dict[str, Any]] = {}
        for key, values in state.items():
            owner, name = key.split("/")
            parts.setdefault(owner, {})[name] = values
        self._model.load_state_dict(parts.pop("model"))
        moments = {int(number): part for number, part in parts.items()}
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": moments})
        self.step = step

    def _batches(self, sentences: Numbers) -> list[Numbers]:
        """Sentences of about one length go together."""
        sentences = sentences[np.argsort(self._material.lengths[sentences], kind="stable")]
        numbers = np.cumsum(self._material.lengths[sentences]) // self._plan.batch_words
        return np.split(sentences, np.flatnonzero(np.diff(numbers)) + 1)

    def _rows(self, sentences: Numbers) -> Iterator[Numbers]:
        for sentence in sentences:
            yield self._starts[sentence] + np.arange(self._material.lengths[sentence])

    def _loss(self, sentences: Numbers) -> tuple[Any, Any]:
        forms, answers, trees, lengths, features = self._material
        rows = np.concatenate(list(self._rows(sentences)))
        batch = Batch.of(
            features[forms[rows]], trees[rows], lengths[sentences].tolist(), self._device
        )
        if self._model.training:
            batch.features[torch.rand_like(batch.features.float()) < _FORGOTTEN_FEATURES] = 0
        right = torch.as_tensor(answers[rows], device=self._device).long()
        wrong = torch.multinomial(self._noise, _DRAWN, replacement=True)
        contexts, embed = self._model.network(batch), self._model.answers
        losses = softplus(_ODDS - (contexts * embed(right)).sum(dim=1))
        losses = losses + _NEGATIVES * softplus(contexts @ embed(wrong).T - _ODDS).mean(dim=1)
        weights = self._weights[right]
        return losses @ weights, weights.sum()
