"""Fetch entries from French Wiktionary, by the rules of MediaWiki's Action API.

API:Etiquette asks for requests in series, many titles in each, a user agent that says whom to
contact, and `maxlag`; Manual:Maxlag_parameter, for a pause of 5 seconds or more when it is hit.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from time import sleep
from typing import Any
from urllib.parse import urlsplit

import requests

from core import limits
from core.errors import PolysemeError
from core.lemmas import base_lemma
from core.pos import VERB, universal_pos
from core.progress import Progress, ignore_progress
from core.text import fold, normalise_lemma
from core.translation import gettext as _
from senses.formats.headwords import spelled_for
from senses.formats.reading import checked
from senses.formats.records import EntryRecord
from senses.formats.selection import Selection
from senses.formats.wikitext import EDITION, page_entries

_CLIENT = "PolysemeBot/1.0"
_TITLES_PER_REQUEST = 50
_ATTEMPTS = 5
_FIRST_PAUSE_SECONDS = 5
_LONGEST_PAUSE_SECONDS = 120
_TIMEOUT_SECONDS = 30
_BUSY_STATUSES = (429, 500, 502, 503, 504)
_BUSY_CODES = ("maxlag", "ratelimited")
_QUERY = {
    "action": "query",
    "prop": "revisions",
    "rvprop": "ids|content",
    "rvslots": "main",
    "redirects": "1",
    "maxlag": "5",
    "format": "json",
    "formatversion": "2",
}


@dataclass(frozen=True)
class Wiki:
    """Where the API is, and how its operators can tell who is calling."""

    api_url: str
    contact: str


def fetch_entries(
    wiki: Wiki, selection: Selection, notes: Counter[str], progress: Progress = ignore_progress
) -> Iterator[EntryRecord]:
    """Yield the entries of the selected lemmas, with their pronominal pages and page revisions."""
    lemmas = list(dict.fromkeys(map(normalise_lemma, selection.lemmas)))
    check_typed_lemmas(lemmas)
    check_contact(wiki.contact)
    titles = list(dict.fromkeys(title for lemma in lemmas for title in _titles(lemma, selection)))
    found = False
    for title, revision, text in _pages(wiki, titles, progress):
        for entry in checked(page_entries(title, text, replace(selection, lemmas=()), notes)):
            found = True
            link = f"{entry.url}?oldid={revision}"
            yield replace(entry, page_revision=revision, url=link, file=title)
    if not found:
        message = _("Wiktionary has no such entry for: %(lemmas)s. Type the dictionary form.")
        raise PolysemeError(message % {"lemmas": ", ".join(lemmas[:20])})


def check_typed_lemmas(lemmas: list[str]) -> None:
    """Refuse a list that is empty, too long, or holds what cannot be a page's title."""
    if not 0 < len(lemmas) <= limits.FETCHED_LEMMAS:
        message = _("Name from 1 to %(limit)d words. For more, import a dump.")
        raise PolysemeError(message % {"limit": limits.FETCHED_LEMMAS})
    for lemma in lemmas:
        if len(lemma) > 100 or not lemma.isprintable() or set(lemma) & set("#<>[]|{}:"):
            raise PolysemeError(_("“%(word)s” cannot be a headword.") % {"word": lemma[:40]})


def check_contact(contact: str) -> None:
    """Refuse what cannot stand in the user agent as an address."""
    if not re.fullmatch(r"[!-~]{1,100}(@|://)[!-~]{1,200}", contact):
        raise PolysemeError(_("Wiktionary asks whom to contact: give an email or web address."))


def _titles(lemma: str, selection: Selection) -> list[str]:
    """The page as typed and in lower case and, for a French verb, its pronominal pages."""
    titles = [lemma, lemma.lower()]
    wants_verbs = not selection.pos or VERB in map(universal_pos, selection.pos)
    base = base_lemma(lemma, VERB, EDITION).lower()
    if wants_verbs and selection.language in ("", EDITION) and " " not in base:
        # Only the dictionary knows whether an h is mute.
        titles += [base, f"se {base}"] if fold(base)[:1] not in "aeiouœæ" else [base]
        titles += [f"s'{base}"] if fold(base)[:1] in "aeiouœæhy" else []
        titles += [f"s'en {base}", f"s'y {base}"]
    return [spelled_for(EDITION, title) for title in titles]


def _pages(wiki: Wiki, titles: list[str], progress: Progress) -> Iterator[tuple[str, str, str]]:
    """Yield the title, revision and wikitext of each page that exists, once."""
    seen: set[str] = set()
    with requests.Session() as session:
        library = requests.utils.default_user_agent()
        session.headers["User-Agent"] = f"{_CLIENT} ({wiki.contact}) {library}"
        for start in range(0, len(titles), _TITLES_PER_REQUEST):
            batch = titles[start : start + _TITLES_PER_REQUEST]
            pages = _batch(session, wiki, batch, partial(progress, start, len(titles)))
            # The API answers in its own order; redirections' targets come last.
            for title in dict.fromkeys([*batch, *pages]):
                if title in pages and title not in seen:
                    seen.add(title)
                    yield title, *pages[title]
    progress(len(titles), len(titles))


def _batch(
    session: requests.Session, wiki: Wiki, titles: list[str], tick: Callable[[], None]
) -> dict[str, tuple[str, str]]:
    """Follow `continue` until every page has come: large ones spill into further answers."""
    pages, continuation = {}, {"continue": ""}
    for _request in range(len(titles) + 1):
        answer = _ask(session, wiki, {**_QUERY, "titles": "|".join(titles), **continuation}, tick)
        try:
            for page in answer["query"]["pages"]:
                for revision in page.get("revisions", [])[:1]:
                    text = revision["slots"]["main"].get("content", "")[: limits.WIKI_PAGE_BYTES]
                    pages[page["title"]] = (str(int(revision["revid"])), text)
            continuation = dict(answer.get("continue", {}))
        except (AttributeError, KeyError, TypeError, ValueError):
            break
        if not continuation:
            return pages
    raise _failure(wiki, _("its answer is not that of a MediaWiki API"))


def _ask(
    session: requests.Session, wiki: Wiki, query: dict[str, str], tick: Callable[[], None]
) -> Any:
    """Send one request, and again after longer and longer pauses while the wiki is busy."""
    for attempt in range(_ATTEMPTS):
        tick()
        try:
            response = session.get(wiki.api_url, params=query, timeout=_TIMEOUT_SECONDS)
        except requests.RequestException:
            raise _failure(wiki, _("it cannot be reached; check the connection")) from None
        if response.status_code not in _BUSY_STATUSES and (answer := _answer(wiki, response)):
            return answer
        asked = response.headers.get("Retry-After", "")
        pause = max(int(asked) if asked.isdecimal() else 0, _FIRST_PAUSE_SECONDS * 2**attempt)
        if attempt + 1 == _ATTEMPTS or pause > _LONGEST_PAUSE_SECONDS:
            break
        for _second in range(pause):
            sleep(1)
            tick()
    raise _failure(wiki, _("it is too busy; try again later"))


def _answer(wiki: Wiki, response: requests.Response) -> Any:
    """Return the decoded answer, or None if it asks for a pause."""
    if not response.ok:
        raise _failure(wiki, _("it answered with status %(code)d") % {"code": response.status_code})
    try:
        answer = response.json()
        code = answer["error"]["code"] if "query" not in answer else None
    except (KeyError, TypeError, ValueError):
        raise _failure(wiki, _("its answer is not that of a MediaWiki API")) from None
    if code is not None and code not in _BUSY_CODES:
        raise _failure(wiki, _("it answered with the error %(code)s") % {"code": code})
    return None if code else answer


def _failure(wiki: Wiki, cause: str) -> PolysemeError:
    message = _("Nothing was fetched from %(host)s: %(cause)s.")
    return PolysemeError(message % {"host": urlsplit(wiki.api_url).hostname, "cause": cause})
