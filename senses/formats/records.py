"""What every inventory reader yields."""

from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True, slots=True)
class ExampleRecord:
    """A sentence that shows a sense. The span is None where the target was not found."""

    text: str
    start: int | None = None
    end: int | None = None
    source: str = ""


@dataclass(frozen=True, slots=True)
class SenseRecord:
    """A sense. `parent` is the key of the sense that a sub-sense refines.

    In a wordnet, `synonyms` are the other members of `synset`. Each note is a title and a text.
    """

    key: str
    number: str
    gloss: str
    tags: tuple[str, ...] = ()
    examples: tuple[ExampleRecord, ...] = ()
    pronominal: bool = False
    parent: str = ""
    synonyms: tuple[str, ...] = ()
    hypernyms: tuple[str, ...] = ()
    synset: str = ""
    notes: tuple[tuple[str, str], ...] = ()

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        lists = {name: tuple(value) for name, value in fields.items() if isinstance(value, list)}
        lists["examples"] = tuple(ExampleRecord(**example) for example in fields["examples"])
        lists["notes"] = tuple(map(tuple, fields.get("notes", ())))
        return cls(**{**fields, **lists})


@dataclass(frozen=True, slots=True)
class EntryRecord:
    """A dictionary entry, offered under `lemma`: `se prononcer` has the lemma `prononcer`."""

    lemma: str
    pos: str
    senses: tuple[SenseRecord, ...]
    headword: str = ""
    language: str = ""
    url: str = ""
    page_revision: str = ""
    file: str = ""
    line: int | None = None


@dataclass(frozen=True, slots=True)
class Credit:
    """What a file says of itself. `notice` is a text that must go with every copy."""

    source: str = ""
    licence: str = ""
    url: str = ""
    notice: str = ""
    by_frequency: bool = False


@dataclass(frozen=True, slots=True)
class CreditedEntry(EntryRecord):
    credit: Credit = Credit()
