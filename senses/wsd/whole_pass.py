"""A pass through any encoder, by the code that transformers has for it."""

from typing import Any

import torch
import transformers

from senses.wsd.batches import Batch, Findings, pool
from senses.wsd.targets import Reading


class WholePass(torch.nn.Module):  # type: ignore[misc]
    """Every layer reads every piece."""

    def __init__(self, model: Any, reading: Reading, total_layers: int) -> None:
        super().__init__()
        self.model = mended(model)
        self._word_layers = reading.layers(total_layers)
        self._context_layer = reading.context_layer(total_layers)

    def forward(self, batch: Batch) -> Findings:
        output = self.model(
            input_ids=batch.ids,
            attention_mask=batch.present.long(),
            output_hidden_states=True,
            output_attentions=self._context_layer is not None,
        )
        states = output.hidden_states
        words = torch.stack([states[layer] for layer in self._word_layers]).mean(dim=0)
        contexts = (states[self._context_layer or 0] + states[self._word_layers[-1] - 1]) / 2
        return Findings(words, contexts, states[-1], _attention(output, batch))


def _attention(output: Any, batch: Batch) -> Any:
    width = batch.ids.shape[1]
    layers = getattr(output, "attentions", None) or ()
    looks = [weights.amax(dim=1) for weights in layers if weights.shape[2:] == (width, width)]
    if not looks:
        # Some models have no attention, or none between every two pieces.
        return batch.context
    return pool(torch.stack(looks).sum(dim=0), batch, batch.pieces)


class _IndexedCache(transformers.EncoderDecoderCache):  # type: ignore[misc]
    def __getitem__(self, layer: int) -> "_IndexedCache":
        return self


def mended(model: Any) -> Any:
    """Work round two faults of transformers 5 in FlauBERT's large and small models.

    It indexes its own cache, and reads attention weights that it has not asked for.
    """
    if model.config.model_type == "flaubert" and model.config.pre_norm:
        _always_pass(model, cache=_IndexedCache(*(transformers.DynamicCache() for _ in range(2))))
        for attention in model.attentions:
            _always_pass(attention, cache=None, output_attentions=True)
    return model


def _always_pass(module: Any, **options: Any) -> None:
    module.register_forward_pre_hook(
        lambda _module, inputs, given: (inputs, given | options), with_kwargs=True
    )
