"""What an encoder is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.floating]
HALF = np.dtype("<f2")

# The length of a word's meaning against that of the word, which tells two usages apart better.
_MEANING_LENGTH = 0.4
_MOST_RELATIVES = 5
_PASSAGE_CHARACTERS = 250


@dataclass(frozen=True, slots=True)
class Target:
    """A span of a text, in code points."""

    text: str
    start: int
    end: int

    @property
    def form(self) -> str:
        return self.text[self.start : self.end].casefold()


@dataclass(frozen=True, slots=True)
class Reading:
    """Which part of a model reads which part of a sentence. A depth is a share of its layers.

    A word's vector is the mean of its pieces over `layer_count` layers, the last of which lies at
    `depth`. `reach` is the pieces read on either side. With a `context_depth`, the vector goes on
    with the other pieces, at that depth and as the last layer gets them, weighted by the word's
    attention. `narrowing` is how many of them the first layer hands on, and how many the last gets.
    With `meaning` as well, the model runs to its end, and the word takes in its last layer. That is
    where a model made for comparing sentences puts a word near to its definition.
    """

    depth: float
    layer_count: int
    reach: int
    context_depth: float | None = None
    narrowing: tuple[int, int] | None = None
    meaning: bool = False

    def layers(self, total: int) -> range:
        last = max(1, round(self.depth * total))
        return range(max(1, last - self.layer_count + 1), last + 1)

    def last_layer(self, total: int) -> int:
        return total if self.meaning else self.layers(total)[-1]

    def context_layer(self, total: int) -> int | None:
        return None if self.context_depth is None else round(self.context_depth * total)

    def kept(self, total: int) -> list[int | None]:
        """Return how many pieces each layer hands on beside a target's own; None for all."""
        steps = self.last_layer(total) - 1
        if self.narrowing is None:
            return [*[None] * steps, 0]
        return [*map(round, np.linspace(*self.narrowing, steps).tolist()), 0]


def as_stored(vectors: Vectors) -> Vectors:
    """Round vectors as they are kept, so that a fresh one ranks as a stored one does."""
    largest = float(np.finfo(HALF).max)
    return vectors.clip(-largest, largest).astype(HALF)


def with_context(words: Vectors, contexts: Vectors) -> Vectors:
    return np.hstack([words, _folded(contexts)])


def with_meaning(words: Vectors, meanings: Vectors) -> Vectors:
    """Join two readings of words in the room of one."""
    words, meanings = _folded(words), _folded(meanings)
    wanted, lengths = np.linalg.norm([words, meanings], axis=-1, keepdims=True)
    return np.hstack([words, meanings * (_MEANING_LENGTH * wanted / np.maximum(lengths, 1e-9))])


def _folded(vectors: Vectors) -> Vectors:
    """Adding one half of a vector to the other loses next to nothing."""
    half = vectors.shape[-1] // 2
    return vectors[..., :half] + vectors[..., half : 2 * half]


def word_part(vectors: Vectors) -> Vectors:
    """Return what vectors that have a context say of the word itself."""
    return vectors[..., : _word_size(vectors)]


def meaning_part(vectors: Vectors) -> Vectors:
    """Return the half of the word part that comes from the last layer, where that was read."""
    return vectors[..., _word_size(vectors) // 2 : _word_size(vectors)]


def context_part(vectors: Vectors) -> Vectors:
    return vectors[..., _word_size(vectors) :]


def _word_size(vectors: Vectors) -> int:
    size: int = vectors.shape[-1]
    return size - size // 3


def gloss_target(lemma: str, gloss: str) -> Target:
    """Return the span whose vector stands for a gloss: all of it, read after its lemma."""
    text = f"{lemma} : {gloss}"
    return Target(text, len(text) - len(gloss), len(text))


def passage_targets(examples: Sequence[str]) -> list[Target]:
    """Return examples that lack the word itself, such as a synonym's, as one span if any."""
    text = ". ".join(example.rstrip(".") for example in examples)[:_PASSAGE_CHARACTERS]
    return [Target(text, 0, len(text))] if text else []


def description_targets(
    lemma: str, gloss: str, tags: Sequence[str], synonyms: Sequence[str], hypernyms: Sequence[str]
) -> list[Target]:
    """Return further spans that stand for a sense: the lemma, read before all that its entry says.

    Where that is more than the gloss, the rest of the text is a span too.
    """
    relatives = ", ".join([*synonyms[:_MOST_RELATIVES], *hypernyms[:_MOST_RELATIVES]])
    parts = f"({', '.join(tags)})" if tags else "", gloss, relatives and f"({relatives})"
    said = " ".join(filter(None, parts))
    rest = gloss_target(lemma, said)
    return [Target(rest.text, 0, len(lemma)), *[rest] * (said != gloss)]
