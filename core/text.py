"""One spelling for words that people type in several ways."""

import hashlib
import re
import unicodedata

_APOSTROPHES = re.compile("[’ʼ‘]")
# Unicode does not decompose these letters, and many keyboards lack them.
_AS_TYPED = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "_": " "})
# A word, with the apostrophe that ends it, or else one sign.
plain_words = re.compile(r"\w[\w\u0300-\u036f]*(?:-\w+)*(?:['’](?=\w|$))?|\S").finditer


def normalise_lemma(lemma: str) -> str:
    """Return the spelling under which a lemma is stored; `core.lemmas` matches it."""
    return " ".join(_APOSTROPHES.sub("'", composed(lemma)).split())


def fold(text: str) -> str:
    """Drop case, accents and ligatures, for headers and searches."""
    if text.isascii() and text.isalpha():
        return text.lower()
    decomposed = unicodedata.normalize(
        "NFKD", normalise_lemma(text).casefold().translate(_AS_TYPED)
    )
    return "".join(char for char in decomposed if not unicodedata.combining(char))


def sentence_fingerprint(text: str) -> int:
    """Return a number that is equal for copies of a sentence, whatever their case and spacing."""
    return digest(normalise_lemma(text).replace(" ", "").casefold())


def digest(text: str) -> int:
    """Return a hash that is the same in every process, and fits a database's big integer."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)


def composed(text: str) -> str:
    """Return the text with each accent joined to its letter."""
    return unicodedata.normalize("NFC", text)


def printable(text: str) -> str:
    """Put spaces in place of control characters, most of which XML has no way to write."""
    return "".join(character if character.isprintable() else " " for character in text)
