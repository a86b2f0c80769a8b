"""Each target is encoded once for each model, and kept."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from django.db.models import QuerySet

from annotation.models import Vector, VectorSet
from core.bulk import batched
from core.prepared import Prepared
from core.progress import Progress, ignore_progress
from core.text import digest
from corpora.pipelines import run_pipeline
from senses.wsd import Reading, Target, Vectors
from senses.wsd.small.folders import pipeline_of
from senses.wsd.targets import HALF, as_stored

if TYPE_CHECKING:
    from annotation.tagger.encoders import AnyEncoder

# A few seconds' work, so that a job soon looks again at what annotators are waiting for.
_TARGETS_A_STEP = {"cpu": 96, "cuda": 4000}
_MOST_RECENT = 3000
_recent: dict[tuple[str, Target], Vectors] = {}


class VectorWriter:
    """A loaded encoder and its stored vectors. Only workers and commands make one.

    `pipeline` parses the sentences, for an encoder that needs it.
    """

    def __init__(self, encoder: str, reading: Reading, pipeline: str = "") -> None:
        self.pipeline = pipeline_of(encoder, pipeline)
        self._encoder = _load_encoder(encoder, reading, self.pipeline)
        self.step = _TARGETS_A_STEP[self._encoder.device]
        self.vector_set, _made = VectorSet.objects.get_or_create(
            fingerprint=self._encoder.fingerprint, defaults={"encoder": encoder}
        )

    def missing(self, targets: Iterable[Target]) -> list[Target]:
        """Return the targets that have no vector, in their order and without repeats."""
        absent = {_key(target): target for target in targets}
        for keys in batched(list(absent)):
            for key in self.vector_set.vectors.filter(target__in=keys).values_list("target"):
                del absent[key[0]]
        return list(absent.values())

    def add(self, targets: Sequence[Target], progress: Progress = ignore_progress) -> None:
        done = 0
        # Large enough for the encoder to find sentences of equal length.
        for batch in batched(targets, 4 * self.step):
            vectors = as_stored(self._encoder.encode(batch))
            rows = [
                Vector(vector_set=self.vector_set, target=_key(target), data=vector.tobytes())
                for target, vector in zip(batch, vectors, strict=True)
            ]
            Vector.objects.bulk_create(rows, ignore_conflicts=True)
            progress(done := done + len(batch), len(targets))

    def vectors(
        self, targets: Sequence[Target], progress: Progress = ignore_progress
    ) -> dict[Target, Vectors]:
        """Return every target's vector, encoding those that have none."""
        self.add(self.missing(targets), progress)
        return stored_vectors(self.vector_set.pk, targets)


def stored_vectors(vector_set_id: int, targets: Iterable[Target]) -> dict[Target, Vectors]:
    """Return the vectors of those targets that have one."""
    by_key = {_key(target): target for target in set(targets)}
    return {
        by_key[key]: np.frombuffer(data, dtype=HALF).astype(np.float32)
        for keys in batched(by_key)
        for key, data in _vectors(vector_set_id, keys)
    }


def recent_vectors(vector_set: VectorSet, targets: Iterable[Target]) -> dict[Target, Vectors]:
    """`stored_vectors` for claims, each of which asks for much the same as the last."""
    # One model's vector of a text never changes, so nothing here can be out of date.
    found = {target: _recent.get((vector_set.fingerprint, target)) for target in targets}
    read = stored_vectors(vector_set.pk, [t for t, vector in found.items() if vector is None])
    if len(_recent) > _MOST_RECENT:
        _recent.clear()
    _recent.update({(vector_set.fingerprint, target): read[target] for target in read})
    return {target: vector for target, vector in found.items() if vector is not None} | read


@Prepared
def _vectors(vector_set_id: int, keys: list[int]) -> QuerySet:
    rows = Vector.objects.filter(vector_set=vector_set_id, target__in=keys)
    return rows.values_list("target", "data")


def _key(target: Target) -> int:
    return digest(f"{target.start} {target.end} {target.text}")


# Two, so that campaigns with different encoders can take turns without loading each time.
@lru_cache(maxsize=2)
def _load_encoder(name: str, reading: Reading, pipeline: str) -> "AnyEncoder":
    from annotation.tagger.encoders import load_encoder  # Imports torch, as the web must not.

    return load_encoder(name, reading, pipeline, run_pipeline)
