"""Edits of one lemma's list of senses. Each returns a new list; nothing here is stored."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from string import ascii_lowercase

from core import limits
from core.errors import PolysemeError
from core.translation import gettext as _
from senses.formats.records import ExampleRecord, SenseRecord

_WIKTIONARY_KEY = re.compile(r"__ws_[^_]+_(.+)")


@dataclass(frozen=True, slots=True)
class ListedSense(SenseRecord):
    """A sense, with the index of its entry among those of its lemma."""

    entry: int = 0


@dataclass(frozen=True, slots=True)
class Wording:
    """What a manager writes of a sense. A blank number is chosen for them."""

    gloss: str
    number: str = ""
    tags: tuple[str, ...] = ()
    examples: tuple[ExampleRecord, ...] = ()
    pronominal: bool = False

    def applied_to(self, sense: ListedSense) -> ListedSense:
        if not self.gloss.strip():
            raise PolysemeError(_("A sense needs a gloss."))
        return replace(
            sense,
            gloss=self.gloss.strip(),
            number=self.number or sense.number,
            tags=self.tags,
            examples=self.examples,
            pronominal=self.pronominal,
        )


Senses = list[ListedSense]


def fresh_keys(lemma: str, model: str, letter: str, taken: Callable[[str], bool]) -> Iterator[str]:
    """Unused keys in the form of `model`, with `r1`, `r2`… where a dictionary has its number."""
    wiktionary = _WIKTIONARY_KEY.fullmatch(model)
    for tag in (f"{letter}{n}" for n in count(1)):
        key = f"__ws_{tag}_{wiktionary[1]}" if wiktionary else ""
        if not 0 < len(key) <= limits.KEY_CHARACTERS:
            key = f"{'_'.join(lemma.split())[: limits.LEMMA_CHARACTERS]}.{tag}"
        if not taken(key):
            yield key


def is_made_here(key: str) -> bool:
    """Whether the key is one that a revision gave, rather than a dictionary."""
    return bool(re.fullmatch(r"__ws_r[0-9]+_.+|.+\.r[0-9]+", key))


def find(senses: Senses, key: str) -> ListedSense:
    for sense in senses:
        if sense.key == key:
            return sense
    raise PolysemeError(_("“%(key)s” is not one of this lemma's senses today.") % {"key": key})


def next_number(senses: Senses, entry: int) -> str:
    leading = (re.match(r"[0-9]{0,9}", s.number) for s in senses if s.entry == entry)
    return str(max((int(match[0] or 0) for match in leading if match), default=0) + 1)


def added(senses: Senses, key: str, wording: Wording, entry: int) -> Senses:
    new = wording.applied_to(ListedSense(key, next_number(senses, entry), "", entry=entry))
    _require_free_number(senses, new)
    return _inserted(senses, new)


def reworded(senses: Senses, key: str, wording: Wording) -> Senses:
    """A number that another sense has is swapped with it."""
    old = find(senses, key)
    new = wording.applied_to(old)
    if new == old:
        raise PolysemeError(_("Nothing differs from the sense as it stands."))
    edited = [new if sense is old else sense for sense in senses]
    if new.number == old.number:
        return edited
    if other := _holder(senses, new):
        swapped = {old.key: replace(other, number=old.number), other.key: new}
        return [swapped.get(sense.key, sense) for sense in senses]
    return _inserted([sense for sense in senses if sense is not old], new)


def merged(senses: Senses, keys: Sequence[str], key: str, gloss: str = "") -> Senses:
    """One sense, in the place of the first, with the examples of all and the tags they share."""
    chosen = {find(senses, old).key for old in keys}
    parts = [sense for sense in senses if sense.key in chosen]
    if len(parts) < 2:
        raise PolysemeError(_("Choose two senses or more to merge."))
    whole = replace(
        parts[0],
        key=key,
        gloss=gloss.strip() or _end_to_end(part.gloss for part in parts),
        tags=_shared_tags(parts),
        pronominal=all(part.pronominal for part in parts),
        examples=_union(parts, "examples"),
        synonyms=_union(parts, "synonyms"),
        hypernyms=_union(parts, "hypernyms"),
        synset="",
        notes=_union(parts, "notes"),
    )
    rest = [whole if s is parts[0] else s for s in senses if s not in parts[1:]]
    return _reparented(rest, chosen, key)


def split(
    senses: Senses, key: str, parts: dict[str, tuple[str, tuple[ExampleRecord, ...]]]
) -> Senses:
    """`parts` gives the gloss and the examples of each new key. Sense 4 becomes 4a, 4b…"""
    old = find(senses, key)
    if len({gloss.strip() for gloss, _examples in parts.values()}) < max(2, len(parts)):
        raise PolysemeError(_("A split needs two parts or more, each with a gloss of its own."))
    taken = {sense.number for sense in senses if sense.entry == old.entry}
    suffixes = (letter * n for n in count(1) for letter in ascii_lowercase)
    numbers = (n for suffix in suffixes if (n := old.number[:16] + suffix) not in taken)
    new = [
        Wording(gloss, next(numbers), old.tags, examples, old.pronominal).applied_to(
            replace(old, key=new_key, synonyms=(), synset="")
        )
        for new_key, (gloss, examples) in parts.items()
    ]
    at = senses.index(old)
    return _reparented([*senses[:at], *new, *senses[at + 1 :]], {key}, old.parent)


def retired(senses: Senses, key: str) -> Senses:
    old = find(senses, key)
    if len(senses) == 1:
        raise PolysemeError(_("A lemma keeps at least one sense. Add another one first."))
    return _reparented([sense for sense in senses if sense is not old], {key}, old.parent)


def _holder(senses: Senses, new: ListedSense) -> ListedSense | None:
    return next((s for s in senses if (s.entry, s.number) == (new.entry, new.number)), None)


def _require_free_number(senses: Senses, new: ListedSense) -> None:
    if _holder(senses, new):
        raise PolysemeError(_("Another sense has the number %(n)s.") % {"n": new.number})


def _inserted(senses: Senses, new: ListedSense) -> Senses:
    """Put the sense after the last one that sorts before it; the others keep their order."""

    def order(sense: ListedSense) -> tuple[int, str]:
        return sense.entry, re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), sense.number)

    at = max((i + 1 for i, sense in enumerate(senses) if order(sense) < order(new)), default=0)
    # A tagset's labels have names for numbers, and keep their keys on the keyboard.
    at = at if any(sense.number[:1].isdigit() for sense in senses) else len(senses)
    return [*senses[:at], new, *senses[at:]]


def _union(parts: Senses, field: str) -> tuple:
    return tuple(dict.fromkeys(each for part in parts for each in getattr(part, field)))


def _shared_tags(parts: Senses) -> tuple[str, ...]:
    return tuple(tag for tag in parts[0].tags if all(tag in part.tags for part in parts))


def _reparented(senses: Senses, gone: set[str], heir: str) -> Senses:
    return [
        replace(sense, parent="" if sense.key == heir else heir) if sense.parent in gone else sense
        for sense in senses
    ]


def _end_to_end(glosses: Iterable[str]) -> str:
    """Glosses that are not sentences would run into each other."""
    *others, last = dict.fromkeys(glosses)
    parted = (gloss if gloss.endswith((".", "!", "?", "…")) else f"{gloss} /" for gloss in others)
    return " ".join([*parted, last])
