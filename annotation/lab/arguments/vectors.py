"""The two argument vectors of Segonne's thesis (2021, section 4.3.1), a row for each occurrence."""

from collections.abc import Mapping, Sequence

import numpy as np

from corpora.arguments import Argument
from senses.wsd import Vectors
from senses.wsd.space import unit

Structure = Sequence[Argument]


def syntactic_vectors(structures: Sequence[Structure]) -> Vectors:
    """A column for each function: 1 where the occurrence has such an argument."""
    slots = _slots(structures)
    vectors = np.zeros((len(structures), len(slots)))
    for row, structure in zip(vectors, structures, strict=True):
        row[[slots[argument.function] for argument in structure]] = 1
    return vectors


def lexical_vectors(structures: Sequence[Structure], words: Mapping[str, Vectors]) -> Vectors:
    """A slot for each function, which holds its head's embedding, or the mean of several."""
    slots, embeddings = _slots(structures), _spread_out(structures, words)
    size = len(next(iter(embeddings.values()), ()))
    vectors = np.zeros((len(structures), len(slots), size), dtype=np.float32)
    for row, structure in zip(vectors, structures, strict=True):
        functions = [argument.function for argument in structure]
        for argument in structure:
            share = functions.count(argument.function)
            row[slots[argument.function]] += embeddings[argument.head] / share
    return vectors.reshape(len(structures), len(slots) * size)


def heads_of(structures: Sequence[Structure]) -> list[str]:
    return sorted({argument.head for structure in structures for argument in structure})


def _slots(structures: Sequence[Structure]) -> dict[str, int]:
    functions = {argument.function for structure in structures for argument in structure}
    return {function: column for column, function in enumerate(sorted(functions))}


def _spread_out(
    structures: Sequence[Structure], words: Mapping[str, Vectors]
) -> dict[str, Vectors]:
    """Unit embeddings, less most of their mean: to a transformer, all lone words look alike."""
    heads = heads_of(structures)
    if not heads:
        return {}
    rows = np.array([words[head] for head in heads], dtype=np.float32)
    rows -= rows.sum(axis=0) / (len(rows) + 1)
    return dict(zip(heads, unit(rows), strict=True))
