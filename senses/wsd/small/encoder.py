"""A small encoder's folder, behind the interface of `senses.wsd.encoder.Encoder`."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load

from core.errors import PolysemeError
from core.progress import Progress, ignore_progress
from core.translation import gettext as _
from senses.wsd.devices import best_device, device_errors
from senses.wsd.small.folders import CONFIG, MARK, VERSION, VOCABULARY, WEIGHTS, reading_folder
from senses.wsd.small.material import LONGEST, Vocabulary
from senses.wsd.small.networks import NETWORKS, Batch, window_means
from senses.wsd.small.words import Parser, Sentence, round_target, split
from senses.wsd.space import unit
from senses.wsd.targets import Reading, Target, Vectors, with_context

_TARGETS_A_BATCH = 128
# Unit vectors are moved this far from the origin, as a transformer's lie, where no space is learned
# for them. The nearest mean by cosine is then the nearest by distance, so a sense's mean gains from
# having several examples.
_OFFSET = 3


class SmallEncoder:
    """A target's vector is that of its context. `pipeline` names what `parse` runs."""

    def __init__(self, name: str, reading: Reading, pipeline: str, parse: Parser) -> None:
        self.name, self.device = name, best_device()
        with reading_folder(folder := Path(name).expanduser()):
            config = json.loads((folder / CONFIG).read_bytes())
            if config[MARK] != VERSION:
                raise PolysemeError(_("Another version of Polyseme trained this encoder."))
            weights = (folder / WEIGHTS).read_bytes()
            self._vocabulary = Vocabulary(**json.loads((folder / VOCABULARY).read_bytes()))
            self._network = NETWORKS[config["kind"]](*self._vocabulary.sizes, config["size"]).eval()
            self._size: int = config["size"] * self._network.sides
            self._network.load_state_dict(load(weights))
        if config["kind"] == "dag2vec" and not pipeline:
            message = _(
                "“%(name)s” reads parses, so it needs a spaCy pipeline: "
                "choose one on the campaign's Parsing page, or give --pipeline."
            )
            raise PolysemeError(message % {"name": name})
        self._read: Parser = parse if pipeline else lambda texts: map(split, texts)
        self._reach = min(reading.reach, LONGEST)
        self._has_context = reading.context_depth is not None
        read_as = repr((config["kind"], reading, pipeline)).encode()
        self.fingerprint = hashlib.blake2b(read_as + weights, digest_size=16).hexdigest()
        with device_errors(name, self.device):
            self._network.to(self.device)

    def encode(self, targets: Sequence[Target], progress: Progress = ignore_progress) -> Vectors:
        """Return one finite vector for each target, in their order."""
        size = self._size + self._size // 2 * self._has_context
        vectors = np.empty((len(targets), size), dtype=np.float32)
        order = sorted(range(len(targets)), key=lambda n: (len(targets[n].text), targets[n].text))
        for first in range(0, len(order), _TARGETS_A_BATCH):
            rows = order[first : first + _TARGETS_A_BATCH]
            texts = list(dict.fromkeys(targets[row].text for row in rows))
            sentences = dict(zip(texts, self._read(texts), strict=True))
            with device_errors(self.name, self.device), torch.inference_mode():
                vectors[rows] = self._forward([targets[row] for row in rows], sentences)
            progress(first + len(rows), len(targets))
        return vectors

    def _forward(self, targets: list[Target], sentences: dict[str, Sentence]) -> Vectors:
        cuts = [round_target(sentences[t.text], t.start, t.end, self._reach) for t in targets]
        lengths = [len(words) for words, _place in cuts]
        features = self._vocabulary.rows(word.form for words, _place in cuts for word in words)
        trees = [row for words, _place in cuts for row in self._vocabulary.tree(words)]
        batch = Batch.of(features, trees, lengths, self.device)
        rows = (np.cumsum(lengths) - lengths + [place for _words, place in cuts]).tolist()
        words = self._network.words(batch.features)
        vectors: Vectors = self._network.contexts(words, batch)[rows].cpu().numpy()
        for row in np.flatnonzero(np.array(lengths) == 1):
            vectors[row] = self._alone(targets[row].text)
        if not self._has_context:
            return unit(vectors) + np.float32(_OFFSET / self._size**0.5)
        return with_context(unit(vectors), unit(self._widened(window_means(words, batch)[rows])))

    def _alone(self, text: str) -> Vectors:
        """A text that is all target, such as a word by itself, has no context to stand for it."""
        rows = self._vocabulary.rows([word.form for word in split(text)] or [""])
        words = self._network.words(torch.as_tensor(rows, device=self.device))
        return self._widened(words.mean(dim=0))

    def _widened(self, embeddings: Any) -> Vectors:
        return np.tile(embeddings.cpu().numpy(), self._network.sides)
