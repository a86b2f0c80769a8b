"""An encoder without torch, for tests of everything round it."""

import re
import zlib

import numpy as np
import pytest

from annotation.suggestions import request_preparation
from tests.builders import run_jobs


class FakeEncoder:
    """Sums a fixed random vector for each word, so that sentences that share words are near."""

    device = "cpu"

    def __init__(self, name, log):
        self.fingerprint = self._name = name[-32:]
        self._log = log

    def encode(self, targets):
        self._log += targets
        return np.array([self._vector(target.text) for target in targets], dtype=np.float32)

    def _vector(self, text):
        seeds = [zlib.crc32(f"{self._name} {word}".encode()) for word in re.findall(r"\w+", text)]
        return sum(np.random.default_rng(seed).standard_normal(48) for seed in seeds or [0])


@pytest.fixture
def fake_encoder(monkeypatch):
    """Stand in for every model. Returns the targets encoded so far, in order."""
    log = []
    for module in "annotation.suggestions.vectors", "annotation.tagger.exported":
        monkeypatch.setattr(f"{module}._load_encoder", lambda name, *_: FakeEncoder(name, log))
    return log


def prepare(campaign):
    request_preparation(campaign)
    run_jobs("prepare_suggestions")
