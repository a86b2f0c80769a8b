"""A concordance's lines, as Sketch Engine, TXM and AntConc save them."""

import re

from core.headers import Layout
from core.tables import Row
from core.text import composed
from corpora.formats.writing import write_sentence

# Sketch Engine shows where sentences, paragraphs and documents part, and glued tokens.
_STRUCTURE = re.compile(r"</?(s|p|doc|g|coll)( [^<>]*)?/?>")
_CONDITION = re.compile(r'\b(lemma(?:_lc)?|lempos(?:_lc)?|tag|pos)\s*==?\s*"([^"]*)"')
_PLAIN_LEMMA = re.compile(r"[\w'’ -]+")


def _asked_for(titles: str) -> dict[str, str]:
    """The lemma and the part of speech in a query such as `[lemma="geler" & tag="V.*"]`."""
    conditions = set(_CONDITION.findall(titles))
    lemmas = {(name, value) for name, value in conditions if name.startswith("lem")}
    tags = [value for _name, value in conditions - lemmas]
    if len(lemmas) != 1 or re.search(r"\]\s*\[", titles):
        return {}
    [(name, lemma)] = lemmas
    if not _PLAIN_LEMMA.fullmatch(lemma):
        return {}
    if name.startswith("lempos"):
        return {"lemma": re.sub(r"-(\w)$", r".\1", lemma)}
    pos = re.match(r"\w*", tags[0]) if len(tags) == 1 else None
    return {"lemma": lemma, "pos": pos[0] if pos else ""}


CONCORDANCE = Layout(
    ("left", "target", "right", "lemma"),
    ("pos", "occurrence", "document"),
    names={
        "left": "leftcontext contextleft contextegauche gauche",
        "target": "kwic pivot hit node keyword match motcible occurrence",
        "right": "rightcontext contextright contextedroit droite",
        "occurrence": "id",
        "document": "reference references",
    },
    never_quoted=True,
    titled=_asked_for,
)


def line_text(row: Row, language: str) -> tuple[str, tuple[int, int]]:
    """Join a line's three parts, without the spaces that a concordancer puts between tokens."""
    left, target, right = (
        _STRUCTURE.sub(" ", composed(row[part])).split() for part in ("left", "target", "right")
    )
    if not target:
        raise row.empty("target")
    words = [*left, *target, *right]
    # The words are as they were written: a pronoun's tag keeps `de le` from being contracted.
    text, spans = write_sentence(words, ["PRON"] * len(words), language)
    return text, (spans[len(left)][0], spans[len(left) + len(target) - 1][1])
