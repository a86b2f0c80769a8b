"""What Wiktionary's headings say, and the keys and links that are made from its headwords."""

import re
from urllib.parse import quote

from core.pos import universal_pos
from core.text import normalise_lemma

_KEY_POS = {"fr": {"NOUN": "nom", "PROPN": "nom_pr"}}
_PROPER_NOUN = re.compile(r"nom[ -](pr|propre|fam|de famille|scien\w+)|pré-?nom|patronyme")
_PRONOMINAL_HEADING = re.compile(r"verb[eo]?[ -]pr(onominal)?")
_SHORT_HEADINGS = {"interj": "INTJ", "art": "DET", "numér": "NUM"}


def read_heading(heading: str) -> tuple[str | None, bool]:
    """Return the part of speech that a heading names, and whether it says `verbe pronominal`."""
    name = heading.strip("- ").lower()
    if _PROPER_NOUN.fullmatch(name):
        return "PROPN", False
    first = re.split("[ -]", name)[0]
    pos = _SHORT_HEADINGS.get(first) or universal_pos(first)
    return pos, bool(_PRONOMINAL_HEADING.fullmatch(name))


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
