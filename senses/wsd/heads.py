"""Where each attention head of a transformer looks from a word (Segonne 2021, section 4.4.2)."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from core.translation import gettext as _
from senses.wsd.batches import make_batch
from senses.wsd.devices import best_device, cannot_run, device_errors
from senses.wsd.encoder import load_model, window_cutter
from senses.wsd.targets import Reading, Target
from senses.wsd.whole_pass import mended
from senses.wsd.windows import Window

Favourites = dict[int, NDArray[np.intp]]

_WHOLE = Reading(depth=1, layer_count=1, reach=256)
_WINDOWS_A_BATCH = 8


class Heads:
    """A model, by hub name or folder, with all its layers and in full precision."""

    def __init__(self, name: str) -> None:
        self._name, self._device = name, best_device()
        self._tokenizer, model, _layers = load_model(name, _WHOLE)
        self._cutter = window_cutter(self._tokenizer, model, _WHOLE)
        with device_errors(name, self._device):
            self._model = mended(model).to(self._device)

    def favourites(self, words: Sequence[Target]) -> Favourites:
        """For each word, by its index: layers × heads, the other word that each attends to most.

        `words` are all those of some sentences. One that is alone in its sentence is left out.
        """
        windows = [window for window in self._cutter.cut(words) if len(window.spans) > 1]
        windows.sort(key=lambda window: len(window.ids))
        found: Favourites = {}
        for first in range(0, len(windows), _WINDOWS_A_BATCH):
            with device_errors(self._name, self._device), torch.inference_mode():
                found |= self._forward(windows[first : first + _WINDOWS_A_BATCH])
        return found

    def _forward(self, windows: list[Window]) -> Favourites:
        batch = make_batch(windows, self._tokenizer, self._device)
        output = self._model(
            input_ids=batch.ids, attention_mask=batch.present.long(), output_attentions=True
        )
        layers, width = getattr(output, "attentions", None), batch.ids.shape[1]
        if not layers or any(weights.shape[2:] != (width, width) for weights in layers):
            raise cannot_run(self._name, _("it has no attention between every two words"))
        found: Favourites = {}
        for row, window in enumerate(windows):
            # A word's attention is that of its pieces together, and special pieces are no word's.
            pieces = batch.pieces[batch.owners == row].float()
            looks = pieces @ torch.stack([weights[row] for weights in layers]) @ pieces.T
            looks.diagonal(dim1=2, dim2=3).fill_(-1)
            chosen = np.array(list(window.spans))[looks.argmax(dim=3).cpu().numpy()]
            found |= dict(zip(window.spans, chosen.transpose(2, 0, 1), strict=True))
        return found
