"""Tell editions of Wiktionary apart by how they name a language: `Deutsch`, `alemán`, `German`."""

from functools import lru_cache

import babel

# Those that wiktextract reads.
_EDITIONS = (
    *("en", "fr", "de", "es", "it", "pt", "nl", "pl", "cs", "ru"),
    *("el", "tr", "id", "ms", "vi", "th", "ko", "ja", "zh", "ku"),
)
# Where an edition's name for its own language is not Unicode's.
_OWN_NAMES = {"漢語": "zh", "汉语": "zh", "νέα ελληνικά": "el", "kurmancî": "ku"}


@lru_cache(maxsize=1000)
def edition_naming(code: str, name: str) -> str:
    """Return the edition that calls the language `code` by this name, or "" if it is not clear."""
    name = name.casefold()
    if name in _OWN_NAMES:
        return _OWN_NAMES[name]
    # Three editions write `italiano`, but nearly all Italian entries are in the Italian one.
    if code in _EDITIONS and _calls(code, code, name):
        return code
    editions = [edition for edition in _EDITIONS if _calls(edition, code, name)]
    return editions[0] if len(editions) == 1 else ""


def _calls(edition: str, code: str, name: str) -> bool:
    """Some put a word for "language" first: `język polski`."""
    known = babel.Locale(edition).languages.get(code, "").casefold()
    return bool(known) and known in (name, name.partition(" ")[2])
