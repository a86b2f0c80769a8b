"""Vectors for targets, from any transformer encoder. Importing this module imports torch."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from core.progress import Progress, ignore_progress
from core.translation import gettext as _
from senses.wsd.batches import make_batch, pool
from senses.wsd.devices import EncoderError, best_device, cannot_run, device_errors, first_line
from senses.wsd.narrowing import BERT_FAMILY, NarrowingPass
from senses.wsd.precision import Precision, best_precision, convert
from senses.wsd.targets import Reading, Target, Vectors, with_context, with_meaning
from senses.wsd.whole_pass import WholePass
from senses.wsd.windows import Window, WindowCutter

# Word pieces in a batch: each CPU core wants its share in its cache; a GPU wants to be kept busy.
_BATCH_PIECES = {"cpu": 1024 * min(torch.get_num_threads(), 4), "cuda": 32_768}
_LONGEST = 512


class Encoder:
    """A model, by hub name or folder, cut down to the layers that the reading uses."""

    def __init__(self, name: str, reading: Reading, precision: Precision | None = None) -> None:
        self.name = name
        self.device = best_device()
        self._tokenizer, model, total_layers = load_model(name, reading)
        self._cutter = window_cutter(self._tokenizer, model, reading)
        self._batch_pieces = _BATCH_PIECES[self.device]
        self._has_context = reading.context_depth is not None
        self._has_meaning = reading.meaning
        self._size: int = model.config.hidden_size
        self.fingerprint = _fingerprint(model, reading)
        kind = NarrowingPass if model.config.model_type in BERT_FAMILY else WholePass
        self._pass = kind(model, reading, total_layers)
        with device_errors(self.name, self.device):
            self.precision = precision or best_precision(self.device)
            convert(self._pass, self.precision)
            self._pass.to(self.device)

    def encode(self, targets: Sequence[Target], progress: Progress = ignore_progress) -> Vectors:
        """Return one finite vector for each target, in their order."""
        size = self._size + self._size // 2 * self._has_context
        vectors = np.empty((len(targets), size), dtype=np.float32)
        windows = sorted(self._cutter.cut(targets), key=lambda window: -len(window.ids))
        position = done = 0
        while position < len(windows):
            count = max(1, self._batch_pieces // len(windows[position].ids))
            batch = windows[position : position + count]
            with device_errors(self.name, self.device):
                encoded = self._attempt(batch)
            if encoded is not None:
                vectors[[index for window in batch for index in window.spans]] = encoded
                position, done = position + len(batch), done + len(encoded)
                progress(done, len(targets))
        return vectors

    def _attempt(self, batch: list[Window]) -> Vectors | None:
        """Encode a batch, or change what made it fail and return None."""
        try:
            vectors = self._forward(batch)
        except torch.OutOfMemoryError:
            if len(batch) == 1:
                raise
            self._batch_pieces = len(batch) // 2 * len(batch[0].ids)
            torch.cuda.empty_cache()
            return None
        if np.isfinite(vectors).all():
            return vectors
        if self.precision != "float16":
            raise cannot_run(self.name, _("its output is not a number"))
        self.precision = "float32"
        convert(self._pass, self.precision)
        return None

    def _forward(self, windows: list[Window]) -> Vectors:
        batch = make_batch(windows, self._tokenizer, self.device)
        with torch.inference_mode():
            found = self._pass(batch)
            words: Vectors = pool(found.word_states, batch, batch.pieces).cpu().numpy()
            if self._has_meaning:
                meanings = pool(found.last_states, batch, batch.pieces)
                words = with_meaning(words, meanings.cpu().numpy())
            if not self._has_context:
                return words
            contexts = pool(found.context_states, batch, found.attention * batch.context)
            return with_context(words, contexts.cpu().numpy())


def window_cutter(tokenizer: Any, model: Any, reading: Reading) -> WindowCutter:
    # RoBERTa's positions start at 2.
    longest = min(_LONGEST, getattr(model.config, "max_position_embeddings", _LONGEST) - 2)
    return WindowCutter(tokenizer, reading.reach, longest)


def load_model(name: str, reading: Reading) -> tuple[Any, Any, int]:
    # The layers left out would be reported as unexpected weights.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    source = str(Path(name).expanduser()) if name.startswith("~") else name
    try:
        try:
            # The hub is asked only for what is missing: a model never changes under a campaign.
            return _read(source, reading, local_files_only=True)
        except OSError:
            return _read(source, reading, local_files_only=False)
    except Exception as error:  # transformers and the hub raise errors of a dozen families.
        message = _("The model “%(name)s” cannot be loaded: %(cause)s")
        raise EncoderError(message % {"name": name, "cause": first_line(error)}) from error


def _read(source: str, reading: Reading, *, local_files_only: bool) -> tuple[Any, Any, int]:
    options = {"local_files_only": local_files_only, "trust_remote_code": False}
    config = transformers.AutoConfig.from_pretrained(source, **options)
    if config.is_encoder_decoder:
        raise ValueError(_("it is not an encoder alone, as BERT is"))
    total_layers = config.num_hidden_layers
    config.num_hidden_layers = reading.last_layer(total_layers)
    tokenizer = transformers.AutoTokenizer.from_pretrained(source, **options)
    if tokenizer.vocab_size <= len(tokenizer.all_special_ids):
        # Without its files, a tokenizer loads all the same and reads every word as unknown.
        raise OSError(_("its tokenizer's files are missing"))
    model = transformers.AutoModel.from_pretrained(
        source, config=config, dtype=torch.float32, attn_implementation="eager", **options
    )
    if getattr(model, "pooler", None) is not None:
        # Many checkpoints lack its weights, which would then be drawn anew at each load.
        model.pooler = None
    return tokenizer, model.eval(), total_layers


def _fingerprint(model: Any, reading: Reading) -> str:
    """Tell apart models that share a name, such as a folder before and after fine-tuning."""
    digest = hashlib.blake2b(repr(reading).encode(), digest_size=16)
    for weights in model.parameters():
        digest.update(weights.detach().flatten()[:4096].numpy().tobytes())
    return digest.hexdigest()
