"""A sense's typical frames, such as "aboutir à + noun", and the words that fill its slots."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from annotation.lab.arguments.vectors import Structure
from core.translation import gettext as _
from core.translation import pgettext
from corpora.arguments import OBJECT, REFLEXIVE, SUBJECT

_MOST_FRAMES = 5
_MOST_SLOTS = 6
_MOST_HEADS = 6
# Complements go in this order, whatever theirs in the sentence; any other comes after them.
_ORDER = ("expl", REFLEXIVE, "prt", OBJECT, "iobj")


class Complement(NamedTuple):
    function: str
    marker: str
    category: str


def _frame_of(structure: Structure) -> tuple[Complement, ...]:
    """Leave out the subject, which any frame has, and what the parse calls a mere modifier."""
    complements = {
        Complement(
            each.function, each.head if each.function == "prt" else each.marker, each.category
        )
        for each in structure
        if each.function != SUBJECT and not each.is_modifier
    }
    return tuple(sorted(complements, key=lambda each: (_place(each.function), each)))


def typical_frames(lemma: str, structures: Sequence[Structure]) -> list[dict[str, Any]]:
    """The commonest frames. `example` is the place of the first structure that has the frame."""
    frames = [_frame_of(structure) for structure in structures]
    texts = [_frame_text(lemma, frame) for frame in frames]
    return [
        {
            "text": text,
            "functions": [complement.function for complement in frames[texts.index(text)]],
            "count": count,
            "example": texts.index(text),
        }
        for text, count in Counter(texts).most_common(_MOST_FRAMES)
    ]


def typical_slots(structures: Sequence[Structure]) -> list[dict[str, Any]]:
    """The functions that most occurrences have, each with its commonest heads."""
    filled: Counter[str] = Counter()
    heads: dict[str, Counter[str]] = defaultdict(Counter)
    for structure in structures:
        filled.update(sorted({argument.function for argument in structure}))
        for argument in structure:
            heads[argument.function][argument.head] += 1
    return [
        {
            "function": function,
            "name": function_name(function),
            "count": count,
            "heads": [
                {"lemma": head, "count": times}
                for head, times in heads[function].most_common(_MOST_HEADS)
            ],
        }
        for function, count in filled.most_common(_MOST_SLOTS)
    ]


def function_name(function: str) -> str:
    base, _colon, marker = function.partition(":")
    names = {
        SUBJECT: pgettext("grammar", "subject"),
        "csubj": _("clause as subject"),
        OBJECT: _("object"),
        "iobj": _("indirect object"),
        "ccomp": _("clause"),
        "xcomp": _("infinitive or predicate"),
        "expl": _("expletive"),
        REFLEXIVE: _("reflexive"),
        "prt": _("particle"),
        "obl": _("complement"),
    }
    return f"{names[base]} ({marker})" if marker else names[base]


def _place(function: str) -> int:
    return _ORDER.index(function) if function in _ORDER else len(_ORDER)


def _frame_text(lemma: str, frame: Sequence[Complement]) -> str:
    if not frame:
        return _("%(lemma)s, with no complement") % {"lemma": lemma}
    first, *others = map(_complement_text, frame)
    rest = "".join(f" {text}" if text.startswith("+") else f", {text}" for text in others)
    return f"{lemma} {first}{rest}"


def _complement_text(complement: Complement) -> str:
    function, marker, category = complement
    if function == "prt":
        return marker
    if function in ("expl", REFLEXIVE, "iobj", "csubj", "obl"):
        return f"+ {function_name(function)}"
    categories = {
        "noun": _("noun"),
        "adjective": _("adjective"),
        "infinitive": _("infinitive"),
        "clause": _("clause"),
    }
    # A case ending has no word of its own, and shows only in the function.
    return f"{marker or function.partition(':')[2]} + {categories[category]}".strip()
