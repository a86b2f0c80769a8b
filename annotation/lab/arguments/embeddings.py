"""Word embeddings of arguments' heads, from the encoder that suggestions use."""

from collections.abc import Sequence

from annotation.lab.arguments.vectors import Structure, heads_of
from annotation.suggestions.vectors import VectorWriter
from core.progress import Progress, ignore_progress
from senses.wsd import Target, Vectors
from senses.wsd.targets import word_part


def embed_heads(
    structures: Sequence[Structure], writer: VectorWriter, progress: Progress = ignore_progress
) -> dict[str, Vectors]:
    """Each head is read alone: in its sentence, its vector would tell of the target too."""
    words = [Target(head, 0, len(head)) for head in heads_of(structures)]
    return {
        word.text: word_part(vector) for word, vector in writer.vectors(words, progress).items()
    }
