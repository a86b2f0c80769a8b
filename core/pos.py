"""Parts of speech, as Universal Dependencies names them."""

import re

from core.text import fold

VERB = "VERB"
AUX = "AUX"
OPEN_CLASSES = (VERB, "NOUN", "ADJ", "ADV")

_SPELLINGS = {
    "ADJ": "a j adjective adjectif",
    "ADP": "p prep preposition postp",
    "ADV": "r adverb adverbe",
    AUX: "auxiliary auxiliaire",
    "CCONJ": "conj conjunction conjonction",
    "DET": "d article determiner determinant",
    "INTJ": "interjection",
    "NOUN": "n nc nom substantif",
    "NUM": "numeral",
    "PART": "prt particle particule",
    "PRON": "pro pronoun pronom",
    "PROPN": "name npp",
    "PUNCT": ". ponct",
    "SCONJ": "",
    "SYM": "symbol",
    VERB: "v verbe",
    "X": "",
}
# In French dictionaries, and in the Penn, CLAWS, STTS and French Treebank tagsets.
_FINE_TAGS = {
    "PROPN": re.compile(r"n(om|\.) ?pr(opre|\.)?|proper noun|nnps?|np[012]?|ne|nam"),
    "NOUN": re.compile(r"n[mf]|nn[a-z]?[012]?|subst\b.*|loc\S* nom.*"),
    VERB: re.compile(r"v(t|tr|i|pr|b[dgnpz]?|inf|pp|v\w{1,3})|ver(:.*)?|loc\S* verb.*"),
    "ADJ": re.compile(r"jj[rst]?|adj[ad]|loc\S* adj.*"),
    "ADV": re.compile(r"r[br][rst]?|loc\S* adv.*"),
}
UD_TAGS = tuple(_SPELLINGS)
_TAGS = {name: tag for tag, names in _SPELLINGS.items() for name in (tag.lower(), *names.split())}


def universal_pos(name: str) -> str | None:
    """Map a tag or a dictionary's word for it to the UD tag, or to None if it is unknown."""
    return name if name in _SPELLINGS else _TAGS.get(fold(name))


def written_pos(cell: str) -> str | None:
    """The same for a table's cell, which may be a dictionary's `v. tr.` or a tagger's `VVFIN`."""
    text = fold(cell)
    fine = (tag for tag, pattern in _FINE_TAGS.items() if pattern.fullmatch(text))
    return universal_pos(cell) or next(fine, None) or universal_pos(re.split("[ .:,(]", text)[0])
