"""Give the synonyms or hypernyms that wiktextract lists for a whole entry to their senses."""

import re
from collections import Counter
from itertools import pairwise
from typing import Any

from core.text import fold
from core.translation import gettext as _
from senses.formats.drafts import Draft

_NUMBERS = re.compile(r"(\d{1,3})\s*[-–]\s*(\d{1,3})|\d{1,3}[a-z]?")


def share_out(
    relation: str,
    links: list[dict[str, Any]],
    drafts: list[Draft],
    numbered: dict[str, Draft],
    notes: Counter[str],
) -> None:
    """A link names senses by their numbers on the page. With none, only a lone sense gets it."""
    for link in links:
        named = [
            numbered.get(number) if numbered else _by_place(number, link.get("sense", ""), drafts)
            for number in _numbers(str(link.get("sense_index") or ""))
        ]
        if named and not any(named):
            notes[_("synonyms and hypernyms whose sense cannot be told")] += 1
        for draft in filter(None, named or (drafts if len(drafts) == 1 else [])):
            getattr(draft, relation).append(link.get("word", ""))


def _numbers(index: str) -> list[str]:
    """`1, 3–5` names four senses."""
    return [
        str(number)
        for match in _NUMBERS.finditer(index)
        for number in (range(int(match[1]), int(match[2]) + 1) if match[1] else [match[0]])
    ]


def _by_place(number: str, title: str, drafts: list[Draft]) -> Draft | None:
    """Find a sense by its rank on the page, helped by the title of the list that names it.

    The dump flattens a group under a line of tags alone, so wherever two neighbours share a tag,
    the senses that follow may stand one place further than on the page.
    """
    if not number.isdecimal() or not 0 < int(number) <= len(drafts):
        return None
    first = last = int(number) - 1
    for place, (one, following) in enumerate(pairwise(drafts)):
        last += place < last and bool(set(one.tags) & set(following.tags))
    candidates = drafts[first : last + 1]
    shared = [len(_words(title) & _words(draft.gloss)) for draft in candidates]
    return candidates[shared.index(max(shared))] if shared.count(max(shared)) == 1 else None


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", fold(text)))
