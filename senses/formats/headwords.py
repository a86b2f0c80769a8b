"""The keys and links that are made from headwords."""

import re
from urllib.parse import quote

from core.text import normalise_lemma

_KEY_POS = {"fr": {"NOUN": "nom", "PROPN": "nom_pr"}}


def spelled_for(edition: str, headword: str) -> str:
    """Spell a word as that edition of Wiktionary spells its titles."""
    title = normalise_lemma(headword)
    return title.replace("'", "’") if edition == "fr" else title


def entry_name(edition: str, headword: str, pos: str) -> str:
    """Return the middle of a key in DBnary's form, such as `se_prononcer__verb`."""
    word = spelled_for(edition, headword).replace(" ", "_")
    return f"{word}__{_KEY_POS.get(edition, {}).get(pos, pos.lower())}"


def page_url(edition: str, headword: str) -> str:
    """Link to the page that attribution points to, if the edition is known."""
    if not re.fullmatch(r"[a-z]{2,3}", edition):
        return ""
    title = spelled_for(edition, headword).replace(" ", "_")
    return f"https://{edition}.wiktionary.org/wiki/{quote(title, errors='replace')}"
