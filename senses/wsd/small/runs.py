"""A training on disk. Whenever it is killed, it goes on from its last checkpoint."""

import json
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import safetensors.numpy
import torch
from filelock import FileLock, Timeout
from safetensors import safe_open
from safetensors.torch import load_file, save

from core import limits
from core.drafts import replacing
from core.errors import ConflictError, PolysemeError
from core.progress import Progress
from core.translation import gettext as _
from senses.wsd.devices import best_device, device_errors
from senses.wsd.small import folders
from senses.wsd.small.folders import CONFIG, VOCABULARY, WEIGHTS, check_folder, reading_folder
from senses.wsd.small.material import Material, Vocabulary, read_material
from senses.wsd.small.networks import NETWORKS
from senses.wsd.small.training import Trainer, plan_for
from senses.wsd.small.words import Sentence, spelling
from senses.wsd.targets import Vectors

Config = dict[str, Any]

_WORK, _LOCK = ".training", ".lock"
_ORDER, _MATERIAL, _CHECKPOINT = "order.json", "corpus.safetensors", "checkpoint.safetensors"
# Between two checkpoints: this long, or ten times as long as it takes to read the last one.
_SECONDS, _TIMES_READING = 10, 10


class Run:
    """`order` says what is trained, and joins the config: `kind`, `epochs` or None, and more."""

    def __init__(self, folder: Path, order: Config) -> None:
        self._folder, self._work, self._order = folder, folder / _WORK, order

    @property
    def begun(self) -> bool:
        """Whether the corpus has been read for this same order."""
        path = self._work / _ORDER
        return path.is_file() and path.read_bytes() == _json(self._order)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Be the only one to train in this folder."""
        try:
            # An encoder that a kill left half moved into place is ours too.
            if not (self._work / _ORDER).is_file():
                check_folder(self._folder)
            with FileLock(self._folder / _LOCK, blocking=False):
                yield
        except Timeout:
            message = _("An encoder is being trained in %(folder)s already.")
            raise ConflictError(message % {"folder": self._folder}) from None
        except OSError as error:
            message = _("%(file)s could not be written: %(cause)s.")
            raise PolysemeError(
                message % {"file": self._folder, "cause": error.strerror}
            ) from error

    def begin(self, sentences: Iterable[Sentence]) -> None:
        material, vocabulary = read_material(sentences)
        if len(material.forms) < limits.FEWEST_TRAINING_WORDS or not material.answers.any():
            message = _("This corpus is too small to learn from: it needs %(count)d words or more.")
            raise PolysemeError(message % {"count": limits.FEWEST_TRAINING_WORDS})
        self._prepare(vocabulary, {_MATERIAL: safetensors.numpy.save(material._asdict())})

    def advance(self, progress: Progress) -> Config | None:
        """Train until the next checkpoint. Once the folder is whole, return its config."""
        started, device, kind = time.monotonic(), best_device(), self._order["kind"]
        with reading_folder(self._work):
            material = Material(**safetensors.numpy.load_file(self._work / _MATERIAL))
            vocabulary = Vocabulary(**json.loads((self._work / VOCABULARY).read_bytes()))
        plan = plan_for(len(material.forms))
        if self._order["epochs"] is not None:
            plan = plan._replace(epochs=self._order["epochs"])
        torch.manual_seed(0)
        network = NETWORKS[kind](*vocabulary.sizes, plan.size)
        with device_errors(kind, device):
            trainer = Trainer(network, material, plan, device)
            losses = self._resume(trainer)
            now = time.monotonic()
            deadline = now + max(_SECONDS, _TIMES_READING * (now - started))
            _train(trainer, losses, progress, lambda: time.monotonic() > deadline)
        if trainer.step < trainer.steps:
            reached = {"step": str(trainer.step), "losses": json.dumps(losses)}
            _write(self._work / _CHECKPOINT, _saved(trainer.state(), reached))
            return None
        facts = {"words": len(material.forms), "device": device, "held_out_loss": losses[-1]}
        return self._finish(network.state_dict(), plan._asdict() | facts | {"losses": losses})

    def adopt(self, rows: dict[str, int], vectors: Vectors) -> Config:
        """Take these embeddings as they are. Of words that differ in case, the first is kept."""
        features: dict[str, int] = {}
        for word, row in rows.items():
            features.setdefault(f"={spelling(word)}", row + 1)
        self._prepare(Vocabulary(features, {}), {})
        # A row for unknown words, and an even size, since readings halve it.
        table = torch.as_tensor(vectors[: max(features.values())], dtype=torch.float32)
        table = torch.nn.functional.pad(table, (0, table.shape[1] % 2, 1, 0))
        facts = {"size": table.shape[1], "epochs": 0, "words": len(features)}
        return self._finish({"embeddings.weight": table}, facts | {"held_out_loss": None})

    def _prepare(self, vocabulary: Vocabulary, files: dict[str, bytes]) -> None:
        shutil.rmtree(self._work, ignore_errors=True)
        self._work.mkdir()
        last = {VOCABULARY: _json(asdict(vocabulary)), _ORDER: _json(self._order)}
        for name, content in (files | last).items():
            _write(self._work / name, content)

    def _resume(self, trainer: Trainer) -> list[float | None]:
        """Return the held-out loss before training, and after each epoch so far."""
        if not (path := self._work / _CHECKPOINT).is_file():
            return [trainer.held_out_loss()]
        with reading_folder(self._work), safe_open(path, "pt") as file:
            reached = file.metadata()
            trainer.restore(load_file(path), int(reached["step"]))
            return list(json.loads(reached["losses"]))

    def _finish(self, weights: dict[str, Any], facts: Config) -> Config:
        config = {folders.MARK: folders.VERSION, **self._order, **facts}
        # The config comes last, so that a folder that has one is whole.
        (self._folder / CONFIG).unlink(missing_ok=True)
        _write(self._folder / WEIGHTS, _saved(weights))
        _write(self._folder / VOCABULARY, (self._work / VOCABULARY).read_bytes())
        _write(self._folder / CONFIG, _json(config))
        (self._work / _ORDER).unlink()
        shutil.rmtree(self._work)
        return config


def _train(
    trainer: Trainer, losses: list[float | None], progress: Progress, is_late: Callable[[], bool]
) -> None:
    while trainer.step < trainer.steps:
        trainer.advance()
        if trainer.step % trainer.steps_an_epoch == 0:
            losses.append(trainer.held_out_loss())
        progress(trainer.step, trainer.steps)
        if is_late():
            return


def _saved(tensors: dict[str, Any], notes: dict[str, str] | None = None) -> bytes:
    # On a GPU, an LSTM's weights are views of one block, which safetensors refuses.
    return bytes(save({name: values.cpu().clone() for name, values in tensors.items()}, notes))


def _json(content: Any) -> bytes:
    return json.dumps(content, ensure_ascii=False).encode()


def _write(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)
