"""A classifier with one layer of attention, made to be read (Segonne 2021, section 4.4.1)."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from senses.wsd.pseudo_senses import pca
from senses.wsd.space import unit
from senses.wsd.targets import Vectors

FOLDS = 5
_SIZE = 64
_STEPS, _RATE, _DECAY = 80, 0.02, 1e-3


class Case(NamedTuple):
    """`words` are rows of a table of embeddings, and `target` is a place among them."""

    words: Sequence[int]
    target: int
    lemma: int
    sense: str


class Outcome(NamedTuple):
    """Of models that did not learn from the case: which were right, and each word's attention."""

    attention: bool
    bag_of_words: bool
    most_frequent_sense: bool
    weights: Vectors


class _Classifier(nn.Module):  # type: ignore[misc]
    """Fixed embeddings, self-attention, and a linear layer for each lemma."""

    def __init__(self, size: int, senses: int, *, attends: bool) -> None:
        super().__init__()
        self.query, self.key, self.value = (nn.Linear(size, size, bias=False) for _ in range(3))
        self.senses = nn.Linear(size, senses)
        # Attention starts even, so that any preference is one that it has learned.
        nn.init.zeros_(self.query.weight).requires_grad_(attends)
        nn.init.zeros_(self.senses.weight)

    def forward(self, words: Any, present: Any, targets: Any, offered: Any) -> tuple[Any, Any]:
        # Only the target's row is needed, so keys and values are not made word by word.
        wanted = self.query(targets) @ self.key.weight / words.shape[2] ** 0.5
        weights = (words @ wanted[:, :, None])[:, :, 0].masked_fill(~present, -torch.inf).softmax(1)
        scores = self.senses(self.value((weights[:, None] @ words)[:, 0]))
        return scores.masked_fill(~offered, -torch.inf), weights


def cross_validate(cases: Sequence[Case], embeddings: Vectors) -> list[Outcome]:
    """Each fold is tested in turn; the next one says when to stop, and the rest teach."""
    senses = sorted({(case.lemma, case.sense) for case in cases})
    column = {sense: number for number, sense in enumerate(senses)}
    truth = torch.tensor([column[case.lemma, case.sense] for case in cases])
    owners = torch.tensor([lemma for lemma, _sense in senses])
    inputs = *_padded(cases, _reduced(embeddings)), owners[truth][:, None] == owners
    folds, outcomes = _folds(truth.numpy()), {}
    for fold in range(FOLDS):
        test, stop = folds == fold, folds == (fold + 1) % FOLDS
        asked = [part[test] for part in inputs]
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(fold)
            models = [_fit(inputs, truth, ~test & ~stop, stop, attends=a) for a in (True, False)]
        with torch.no_grad():
            (scores, weights), (plain, _even) = (model(*asked) for model in models)
        counts = Counter(truth[~test].tolist())
        usual = torch.tensor([counts[n] + 1 for n in range(len(senses))]) * asked[3]
        hits = torch.stack([s.argmax(1) == truth[test] for s in (scores, plain, usual)], dim=1)
        rows = np.flatnonzero(test).tolist()
        for row, right, shares in zip(rows, hits.tolist(), weights, strict=True):
            outcomes[row] = Outcome._make([*right, shares[: len(cases[row].words)].numpy()])
    return [outcomes[row] for row in range(len(cases))]


def _reduced(embeddings: Vectors) -> Vectors:
    """A few hundred labels cannot fit three matrices of a transformer's size."""
    centred = unit(embeddings - embeddings.mean(axis=0))
    rows = unit(centred @ pca(centred, _SIZE)[0])
    return rows * np.float32(rows.shape[1] ** 0.5)


def _padded(cases: Sequence[Case], embeddings: Vectors) -> tuple[Any, Any, Any]:
    rows = [torch.tensor(case.words) for case in cases]
    ids = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1)
    table = torch.as_tensor(embeddings, dtype=torch.float32)
    return table[ids], ids >= 0, table[[case.words[case.target] for case in cases]]


def _folds(truth: NDArray[np.intp]) -> NDArray[np.intp]:
    """Each sense is dealt evenly."""
    order = np.random.default_rng(0).permutation(len(truth))
    return np.argsort(order[np.argsort(truth[order], kind="stable")]) % FOLDS


def _fit(inputs: Sequence[Any], truth: Any, learn: Any, stop: Any, *, attends: bool) -> Any:
    model = _Classifier(inputs[0].shape[2], inputs[3].shape[1], attends=attends)
    optimiser = torch.optim.Adam(model.parameters(), _RATE, weight_decay=_DECAY)
    taught, held = ([part[rows] for part in inputs] for rows in (learn, stop))
    least, best = torch.inf, {}
    for _step in range(_STEPS):
        optimiser.zero_grad()
        nn.functional.cross_entropy(model(*taught)[0], truth[learn]).backward()
        optimiser.step()
        with torch.no_grad():
            loss = nn.functional.cross_entropy(model(*held)[0], truth[stop])
        if loss < least:
            least, best = loss, {name: part.clone() for name, part in model.state_dict().items()}
    model.load_state_dict(best)
    return model
