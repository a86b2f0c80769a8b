"""Senses as a reader gathers them, and their way to numbered, keyed records."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase

from core import limits
from core.text import composed
from core.translation import gettext as _
from senses.formats.records import ExampleRecord, SenseRecord
from senses.formats.targets import Span, TargetFinder

# No database stores a null or half a surrogate pair, and JSON and Turtle can spell both.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_PRONOMINAL_TAG = re.compile(
    r"(?i)pronominal|reflexiv|riflessiv|r[eé]fl([eé]chi|exif)|r[eé]c[ií]pro"
)
_PRONOMINAL_GLOSS = "Forme pronominale d"
_BLANKS = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")
_BOLD_SPANS = 20


@dataclass(slots=True)
class Draft:
    """A sense and those that refine it. Without a gloss it only holds its number's place."""

    gloss: str
    tags: list[str] = field(default_factory=list)
    examples: list[ExampleRecord] = field(default_factory=list)
    synonyms: list[str] = field(default_factory=list)
    hypernyms: list[str] = field(default_factory=list)
    children: list["Draft"] = field(default_factory=list)
    note: str = ""
    pronominal: bool = False
    synset: str = ""
    notes: dict[str, str] = field(default_factory=dict)

    def record(self, key: str, number: str, *, parent: str, pronominal: bool) -> SenseRecord:
        """Freeze the sense; its tags may make it pronominal where its entry is not."""
        tags, gloss = _distinct(self.tags), tidy(self.gloss)
        is_marked = self.pronominal or marks_pronominal(tags) or gloss.startswith(_PRONOMINAL_GLOSS)
        return SenseRecord(
            key=key,
            number=number,
            gloss=f"{gloss} ({tidy(self.note)})" if gloss and self.note else gloss,
            tags=tags,
            examples=tuple(self.examples),
            pronominal=pronominal or is_marked,
            parent=parent,
            synonyms=_distinct(self.synonyms),
            hypernyms=_distinct(self.hypernyms),
            synset=tidy(self.synset),
            notes=tuple((tidy(title), tidy(text)) for title, text in self.notes.items()),
        )

    def hand_down(self, member: "Draft") -> None:
        """A line of tags alone heads a group, and what is said of it holds for each member."""
        member.tags[:0] = self.tags
        member.synonyms += self.synonyms
        member.hypernyms += self.hypernyms

    def add_example(
        self,
        finder: TargetFinder,
        text: str,
        bold: Sequence[Span],
        source: str,
        notes: Counter[str],
    ) -> None:
        """Keep an example with its target, which `bold` hints at."""
        if len(text) > limits.SENTENCE_CHARACTERS:
            notes[_("examples longer than a sentence may be")] += 1
            return
        kept = _storable(text).strip()
        if kept != text:
            bold = [(_moved(text, start), _moved(text, end)) for start, end in bold[:_BOLD_SPANS]]
        if kept:
            spans = [(max(start, 0), min(end, len(kept))) for start, end in bold[:_BOLD_SPANS]]
            start, end = finder.find(kept, spans) or (None, None)
            self.examples.append(ExampleRecord(kept, start, end, tidy(source)))


def number_senses(drafts: list[Draft], name: str, *, pronominal: bool) -> tuple[SenseRecord, ...]:
    """Number an entry's senses 1, 1a, 1a1, 1b, 2…; `name` is like `aboutir__verb__1`."""

    def walk(level: list[Draft], above: str, parent: str, inherited: bool) -> Iterator[SenseRecord]:
        for position, draft in enumerate(level, start=1):
            number = above + (_letters(position) if above[-1:].isdigit() else str(position))
            sense = draft.record(
                f"__ws_{number}_{name}", number, parent=parent, pronominal=inherited
            )
            if sense.gloss:
                yield sense
            else:
                for child in draft.children:
                    draft.hand_down(child)
            key = sense.key if sense.gloss else parent
            yield from walk(draft.children, number, key, sense.pronominal)

    return tuple(walk(drafts, "", "", pronominal))


def marks_pronominal(tags: Iterable[str]) -> bool:
    """Tell whether one of the usage tags says that a verb takes a reflexive pronoun."""
    return any(_PRONOMINAL_TAG.search(tag) for tag in tags)


def only_pronominal(tags: Iterable[str]) -> bool:
    """Read a headword's tags. `transitif ou pronominal` allows both uses."""
    # `pronominal : se geler` only points to another page.
    own = [tag for tag in tags if ":" not in tag]
    return marks_pronominal(own) and not any("transiti" in tag.lower() for tag in own)


def tidy(text: str) -> str:
    """Compose accents and collapse runs of blanks; no-break spaces stay."""
    # A wordnet has two million words and glosses, nearly all of them tidy.
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.strip()
    return _BLANKS.sub(" ", _storable(text)).strip()


def _storable(text: str) -> str:
    return composed(_UNSTORABLE.sub("\ufffd", text))


def _moved(text: str, offset: int) -> int:
    return len(_storable(text[: max(offset, 0)]).lstrip())


def _distinct(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(tidy, words)))) if words else ()


def _letters(position: int) -> str:
    rest, last = divmod(position - 1, len(ascii_lowercase))
    return (_letters(rest) if rest else "") + ascii_lowercase[last]
