"""Finding typed words in sentences, however their file spells case, accents and apostrophes."""

import re
import unicodedata

from django.db.models import Q
from django.utils.translation import gettext as _

from core import limits
from core.errors import PolysemeError
from core.text import composed, normalise_lemma, printable

# `\w` lacks the combining accents, and the vowel signs of India's scripts.
_LETTER = r"[\w\u0300-\u036f\u0900-\u0963\u0970-\u0dff]"
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")
_SPELLINGS = {
    "*": f"{_LETTER}{{0,30}}",
    " ": r"[\s_]+",
    "'": r"['’ʼ‘]\s?",
    "œ": "(?:œ|oe)",
}
_CLUES = 3


class Phrase:
    """Whole words that follow each other. `*` stands for any letters."""

    def __init__(self, typed: str) -> None:
        words = normalise_lemma(printable(typed)).strip('"“”«» ')
        words = re.sub(r"(?i)oe|Œ", "œ", re.sub(r"\*+", "*", words)).replace("' ", "'")
        if words.count("*") > limits.SEARCH_WILDCARDS or not words.strip("* "):
            message = _("Type some letters, with %(most)d stars at most.")
            raise PolysemeError(message % {"most": limits.SEARCH_WILDCARDS})
        before = f"(?<!{_LETTER})" if _needs_a_boundary(words[0]) else ""
        after = f"(?!{_LETTER})" if _needs_a_boundary(words[-1]) else ""
        self.pattern = re.compile(before + "".join(map(_spelt, words)) + after, re.IGNORECASE)
        self._words = words

    def may_be_in(self, field: str) -> Q:
        return may_hold(field, self._words)


def may_hold(field: str, text: str) -> Q:
    """A quick first sieve. SQLite knows the case of ASCII letters alone."""
    runs = sorted(re.findall("[0-9A-Za-z]+", composed(text)), key=len, reverse=True)
    return Q(*((f"{field}__icontains", run) for run in runs[:_CLUES]))


def _needs_a_boundary(edge: str) -> bool:
    is_unspaced = unicodedata.name(edge, "").startswith(_UNSPACED_SCRIPTS)
    return bool(re.match(rf"\*|{_LETTER}", edge)) and not is_unspaced


def _spelt(character: str) -> str:
    apart = unicodedata.normalize("NFD", character)
    plain = re.escape(character) if apart == character else f"(?:{character}|{apart})"
    return _SPELLINGS.get(character, plain)
