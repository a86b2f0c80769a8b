"""Any encoder, by its name. Importing this module imports torch."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Protocol

from core.progress import Progress
from corpora.formats import Token
from senses.wsd import Reading, Target, Vectors
from senses.wsd.small.encoder import SmallEncoder
from senses.wsd.small.folders import config_of
from senses.wsd.small.words import ROOT, Sentence, Word, only

# Given texts and the name of a spaCy pipeline.
Parse = Callable[[Sequence[str], str], Iterable[Sequence[Token]]]


class AnyEncoder(Protocol):
    device: str
    fingerprint: str

    def encode(self, targets: Sequence[Target], progress: Progress = ...) -> Vectors: ...


def load_encoder(name: str, reading: Reading, pipeline: str, parse: Parse) -> AnyEncoder:
    """`pipeline` is what `senses.wsd.small.folders.pipeline_of` gives."""

    def trees(texts: Sequence[str]) -> Iterator[Sentence]:
        return map(as_tree, texts, parse(texts, pipeline))

    if config_of(name):
        return SmallEncoder(name, reading, pipeline, trees)
    from senses.wsd.encoder import Encoder  # transformers takes seconds to import.

    return Encoder(name, reading)


def as_tree(text: str, tokens: Sequence[Token]) -> list[Word]:
    """A contraction, which treebanks split and pipelines do not, is one word."""
    places = range(len(tokens))
    words = [
        Word(text[t.start : t.end], t.start, t.end, head, t.relation, t.lemma.strip("_"))
        for t in tokens
        for head in [t.head if t.head is not None and t.head in places else ROOT]
    ]
    return only(words, [n for n in places if not n or words[n].start != words[n - 1].start])
