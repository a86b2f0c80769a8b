"""Turn a treebank's tokens back into a sentence as its language writes it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from core.languages import takes_french_rules
from core.pos import universal_pos

_ESCAPES = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "``": '"',
    "''": '"',
}
_OPENING = frozenset("([{“¿¡")
_CLOSING = frozenset([*")]}”,.…", "..."])
# French sets these off with a space.
_HIGH_PUNCTUATION = frozenset(";:!?%")
_UNSPACED_LANGUAGES = frozenset({"ja", "th", "zh"})
# One language for each way of writing a sentence out.
WRITINGS = ("", "en", "zh", "und")
_ADDRESS = re.compile(r"://|^www\.|@")
_ELISION = re.compile(r"\w['’]$")
_FRENCH_ENCLITIC = re.compile(
    r"-(t|t-\w+|je|tu|ils?|elles?|on|[nv]ous|ce|[mt]oi|lui|leur|l[aeà]|les|en|y|ci)$", re.I
)
_ENGLISH_ENCLITIC = re.compile(r"n['’]t$|['’](s|m|d|re|ve|ll)?$", re.I)
_CONTRACTIONS = {
    ("de", "le"): "du",
    ("de", "les"): "des",
    ("de", "lequel"): "duquel",
    ("de", "lesquels"): "desquels",
    ("de", "lesquelles"): "desquelles",
    ("à", "le"): "au",
    ("à", "les"): "aux",
    ("à", "lequel"): "auquel",
    ("à", "lesquels"): "auxquels",
    ("à", "lesquelles"): "auxquelles",
}
# What may follow the pronoun `le`, which does not contract: "de le faire", "à les lui rendre".
_MAY_FOLLOW_PRONOUN = re.compile(r"(\w*(er|[iï]r|re|ment)|lui|leur|y|en|bien|mieux|mal|tous)$")


@dataclass(slots=True)
class _Word:
    """A token, or a part of a compound such as `à_la_fin_de`."""

    text: str
    tokens: list[int]
    tag: str
    joins_previous: bool = False
    joins_next: bool = False


def write_sentence(
    forms: Sequence[str], tags: Sequence[str], language: str
) -> tuple[str, list[tuple[int, int]]]:
    """Return the text and each token's span in it. An unknown language is the empty string."""
    words = [word for index, form in enumerate(forms) for word in _words(form, index, tags[index])]
    if takes_french_rules(language):
        words = _contract(words)
    _pair_quotes(words)
    for word in words:
        _attach(word, language)
    starts: dict[int, int] = {}
    ends: dict[int, int] = {}
    text, joined = "", True
    for word in words:
        text += "" if joined or word.joins_previous else " "
        for token in word.tokens:
            starts.setdefault(token, len(text))
            ends[token] = len(text) + len(word.text)
        text += word.text
        joined = word.joins_next or language in _UNSPACED_LANGUAGES
    return text, [(starts[index], ends[index]) for index in range(len(forms))]


def first_part(form: str) -> str:
    """Return the preposition of a contraction that is known here, or else the form itself."""
    return next((parts[0] for parts, whole in _CONTRACTIONS.items() if whole == form), form)


def _words(form: str, token: int, tag: str) -> list[_Word]:
    parts = form.split("_")
    if len(parts) == 1 or not all(parts) or _ADDRESS.search(form):
        return [_Word(_ESCAPES.get(form, form), [token], tag)]
    words = [_Word(_ESCAPES.get(part, part), [token], "_") for part in parts]
    for word, following in pairwise(words):
        if word.text in ("-", "/") or (word.text == "," and following.text.isdigit()):
            word.joins_previous = word.joins_next = True
    return words


def _contract(words: list[_Word]) -> list[_Word]:
    written = words[:1]
    for index, word in enumerate(words[1:], start=1):
        previous = written[-1]
        contraction = _CONTRACTIONS.get((previous.text.lower(), word.text))
        if contraction and _contracts(word, words[index + 1 : index + 2]):
            previous.text = contraction.capitalize() if previous.text.istitle() else contraction
            previous.tokens += word.tokens
        else:
            written.append(word)
    return written


def _contracts(word: _Word, following: list[_Word]) -> bool:
    if "quel" in word.text:
        return True
    if tag := universal_pos(word.tag):
        return tag == "DET"
    return bool(following) and not _MAY_FOLLOW_PRONOUN.match(following[0].text)


def _pair_quotes(words: list[_Word]) -> None:
    is_open = False
    for word, following in zip(words, [*words[1:], None], strict=True):
        if word.text == '"':
            # A quotation may have opened in an earlier sentence.
            is_open = not (is_open or following is None or following.text in (",", "."))
            word.joins_next, word.joins_previous = is_open, not is_open


def _attach(word: _Word, language: str) -> None:
    text = word.text
    if text.isalpha():
        return
    word.joins_next |= text in _OPENING
    word.joins_previous |= text in _CLOSING
    if not takes_french_rules(language):
        word.joins_previous |= text in _HIGH_PUNCTUATION
    if language == "en":
        word.joins_next |= text in ("$", "£")
        word.joins_previous |= bool(_ENGLISH_ENCLITIC.match(text))
    else:
        word.joins_next |= bool(_ELISION.search(text))
        word.joins_previous |= takes_french_rules(language) and bool(_FRENCH_ENCLITIC.match(text))
