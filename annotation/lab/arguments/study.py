"""The thesis's experiments on one lemma or many, as they are or with their senses balanced."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from annotation.lab.arguments import separation
from annotation.lab.arguments.separation import Indices
from annotation.lab.arguments.vectors import Structure, lexical_vectors, syntactic_vectors
from senses.wsd import Vectors

KINDS = ("syntactic", "lexical")
BASELINE = "most_frequent_sense"
_SEEDS = 5


@dataclass(frozen=True)
class Sample:
    """One lemma's occurrences. `senses` holds each one's place in `keys`."""

    keys: list[str]
    senses: Indices
    vectors: dict[str, Vectors]

    @classmethod
    def of(cls, labelled: Sequence[tuple[str, Structure]], words: Mapping[str, Vectors]) -> Self:
        """`words` has the embedding of each head."""
        keys = sorted({key for key, _structure in labelled})
        structures = [structure for _key, structure in labelled]
        vectors = {
            "syntactic": syntactic_vectors(structures),
            "lexical": separation.compact(lexical_vectors(structures, words)),
        }
        return cls(keys, np.array([keys.index(key) for key, _structure in labelled]), vectors)


@dataclass
class Cosines:
    """The intra-sense and inter-sense tests of one kind of vector, over lemmas and seeds."""

    real: list[Vectors] = field(default_factory=list)
    shuffled: list[Vectors] = field(default_factory=list)
    pairs: list[float] = field(default_factory=list)

    def add(
        self, vectors: Vectors, senses: Indices, rows: Indices, rng: np.random.Generator
    ) -> None:
        """`rows` may repeat an occurrence, whose copies then keep one sense in the shuffle."""
        self.real.append(separation.intra_sense(vectors[rows], senses[rows]))
        self.pairs += [pair[2] for pair in separation.inter_sense(vectors[rows], senses[rows])]
        moved = separation.shuffle(vectors, rng)
        self.shuffled.append(separation.intra_sense(moved[rows], senses[rows]))

    def means(self) -> dict[str, float | None]:
        real, shuffled = np.vstack(self.real), np.vstack(self.shuffled)
        columns = {
            "cos_s": real[:, 0],
            "cos_l": real[:, 1],
            "cos_s_shuffled": shuffled[:, 0],
            "inter_sense": np.array(self.pairs),
        }
        return {name: float(rows.mean()) if len(rows) else None for name, rows in columns.items()}


class Study:
    """Figures for one distribution of senses. `tallies` has each lemma's hits and tries."""

    def __init__(self, *, balanced: bool) -> None:
        self._balanced = balanced
        self.cosines = {kind: Cosines() for kind in KINDS}
        self.tallies: dict[str, list[tuple[float, float]]] = defaultdict(list)

    def add(self, sample: Sample) -> None:
        hits = defaultdict(list)
        for seed in range(_SEEDS):
            rng = np.random.default_rng([seed, len(self.tallies[BASELINE])])
            predictions, rows = self._predict(sample, rng), self._rows(sample.senses, rng)
            for name, predicted in predictions.items():
                hits[name].append((predicted == sample.senses)[rows].sum())
            for kind, vectors in sample.vectors.items():
                self.cosines[kind].add(vectors, sample.senses, rows, rng)
        for name, counts in hits.items():
            self.tallies[name].append((float(np.mean(counts)), len(rows)))

    def _rows(self, senses: Indices, rng: np.random.Generator) -> Indices:
        return separation.balance(senses, rng) if self._balanced else np.arange(len(senses))

    def _predict(self, sample: Sample, rng: np.random.Generator) -> dict[str, Indices]:
        senses = sample.senses
        predictions = {name: np.empty_like(senses) for name in (BASELINE, *sample.vectors)}
        for training, test in separation.splits(senses, rng):
            predictions[BASELINE][test] = np.bincount(senses[training]).argmax()
            # Balanced after the split, or a copy of a tested occurrence would be learned.
            rows = training[self._rows(senses[training], rng)]
            for kind, vectors in sample.vectors.items():
                predicted = separation.classify(vectors[rows], senses[rows], vectors[test])
                predictions[kind][test] = predicted
        return predictions


def lemma_tests(sample: Sample) -> dict[str, Any]:
    """One lemma's figures as its senses naturally fall, with its pairs, the most alike first."""
    study = Study(balanced=False)
    study.add(sample)
    accuracy = {name: {"accuracy": hits / tries} for name, [(hits, tries)] in study.tallies.items()}
    pairs: dict[tuple[int, int], dict[str, Any]] = {}
    for kind, vectors in sample.vectors.items():
        for first, second, cosine in separation.inter_sense(vectors, sample.senses):
            blank = {"senses": [sample.keys[first], sample.keys[second]], **dict.fromkeys(KINDS)}
            pairs.setdefault((first, second), blank)[kind] = cosine
    return {
        **{kind: study.cosines[kind].means() | accuracy[kind] for kind in KINDS},
        BASELINE: accuracy[BASELINE],
        "without_arguments": int((~sample.vectors["syntactic"].any(axis=1)).sum()),
        "pairs": sorted(pairs.values(), key=lambda pair: -pair["syntactic"]),
    }
