"""A tagger as JSON and arrays of numbers. Reading one runs no code."""

import io
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, astuple, dataclass
from typing import Any

import numpy as np

from core.lemmas import Word
from core.text import sentence_fingerprint
from senses.wsd import Lemma, Marks, Reading, Target, Usage
from senses.wsd.evidence import stack
from senses.wsd.targets import as_stored

# Files by name.
Files = Mapping[str, bytes]

# It grows whenever a tagger would rank otherwise under the code that reads it.
VERSION = 1
MANIFEST, VECTORS, README = "tagger.json", "vectors.npz", "README.md"
_USAGES = "examples", "labels", "occurrences"
_PLAIN = "name", "pos", "senses", "by_frequency", "shared"
_README = """\
# A word-sense tagger, exported by Polyseme

```python
nlp.add_pipe("polyseme", config={"path": "this folder"})
[(token.text, token._.sense, token._.sense_probability) for token in nlp(text)]
```

It needs the package `polyseme`, and the encoder that `tagger.json` names. Its tags are
model-labelled. That file also holds the sentences that it learned from, under their own licences.
"""


@dataclass(frozen=True)
class About:
    """`words` are all the inventory's: a phrasal verb that it lists is not the plain verb."""

    campaign: str
    language: str
    encoder: str
    fingerprint: str
    reading: Reading
    words: list[Word]
    # What parses for the encoder, if it reads parses.
    pipeline: str = ""


def model_file(fold: int) -> str:
    return f"model-{fold}.npz"


def pack(about: About, lemmas: Iterable[Lemma], models: Mapping[int, bytes]) -> Files:
    described = []
    arrays: dict[str, Any] = {}
    for number, lemma in enumerate(lemmas):
        described.append(_described(lemma))
        arrays[f"{number}.glosses"] = np.array(list(lemma.glosses.values()), dtype=np.float32)
        arrays |= {f"{number}.{kind}": as_stored(stack(getattr(lemma, kind))) for kind in _USAGES}
    vectors = io.BytesIO()
    np.savez(vectors, **arrays)
    manifest = {"version": VERSION, **vars(about), "reading": asdict(about.reading)}
    return {
        README: _README.encode(),
        VECTORS: vectors.getvalue(),
        **{model_file(fold): data for fold, data in models.items()},
        MANIFEST: json.dumps({**manifest, "lemmas": described}, ensure_ascii=False).encode(),
    }


def unpack_about(manifest: dict[str, Any]) -> About:
    # An encoder's fingerprint tells a list from a tuple.
    reading: dict[str, Any] = {
        k: tuple(v) if isinstance(v, list) else v for k, v in manifest["reading"].items()
    }
    names = "campaign", "language", "encoder", "fingerprint", "pipeline"
    plain = {name: manifest[name] for name in names}
    return About(**plain, reading=Reading(**reading), words=[*map(Word._make, manifest["words"])])


def unpack_lemma(described: dict[str, Any], number: int, arrays: Mapping[str, Any]) -> Lemma:
    def usages(kind: str) -> list[Usage]:
        vectors = arrays[f"{number}.{kind}"].astype(np.float32)
        return [
            Usage(Target(*span), vector, sentence_fingerprint(span[0]), sense)
            for (sense, *span), vector in zip(described[kind], vectors, strict=True)
        ]

    return Lemma(
        **{name: described[name] for name in _PLAIN},
        **{kind: usages(kind) for kind in _USAGES},  # type: ignore[arg-type]
        glosses=dict(zip(described["glossed"], arrays[f"{number}.glosses"], strict=True)),
        marks={
            key: Marks(frozenset(tags), pronominal, frozenset(prepositions))
            for key, (tags, pronominal, prepositions) in described["marks"].items()
        },
    )


def _described(lemma: Lemma) -> dict[str, Any]:
    return {
        **{name: getattr(lemma, name) for name in _PLAIN},
        **{kind: [[u.sense, *astuple(u.target)] for u in getattr(lemma, kind)] for kind in _USAGES},
        "glossed": list(lemma.glosses),
        "marks": {
            key: [sorted(marks.tags), marks.pronominal, sorted(marks.prepositions)]
            for key, marks in lemma.marks.items()
        },
    }
