from collections import Counter

import pytest

from core.errors import PolysemeError
from senses.formats import Selection, mediawiki
from senses.formats.mediawiki import Wiki, fetch_entries
from tests.senses.local_wiki import PRONOMINAL_PAGE, local_wiki

LAGGED = (200, {"Retry-After": "5"}, {"error": {"code": "maxlag"}})


@pytest.fixture
def wiki():
    with local_wiki() as server:
        yield server


@pytest.fixture(autouse=True)
def slept(monkeypatch):
    seconds = []
    monkeypatch.setattr(mediawiki, "sleep", seconds.append)
    return seconds


def fetch(wiki, *lemmas, **options):
    client = Wiki(wiki.api_url, "lab@example.org")
    selection = Selection("fr", ("VERB",), lemmas)
    return list(fetch_entries(client, selection, Counter(), **options))


def test_verbs_come_with_their_pronominal_page_and_revision(wiki):
    entries = fetch(wiki, "Employer", "geler")
    assert [(e.lemma, e.headword) for e in entries] == [
        ("employer", "employer"),
        ("employer", "s’employer"),
        ("geler", "geler"),
    ]
    assert entries[2].page_revision == str(wiki.revision("geler"))
    assert entries[2].url.endswith(f"/wiki/geler?oldid={wiki.revision('geler')}")
    ((query, agent),) = wiki.requests
    assert query["maxlag"] == "5"
    assert agent.startswith("PolysemeBot/1.0 (lab@example.org) python-requests/")


@pytest.mark.parametrize("title", ["s’en aller", "s’y connaître"])
def test_a_page_with_en_or_y_is_asked_for(wiki, title):
    wiki.pages[title] = PRONOMINAL_PAGE
    (entry,) = fetch(wiki, title.split()[-1])
    assert (entry.headword, entry.senses[0].pronominal) == (title, True)


def test_words_without_a_verb_entry_are_named(wiki):
    with pytest.raises(PolysemeError, match="no such entry for: suis"):
        fetch(wiki, "suis")


def test_titles_go_fifty_at_a_time(wiki):
    assert len(fetch(wiki, *(f"mot{number}" for number in range(19)), "minuter")) == 1
    assert [len(query["titles"].split("|")) for query, _agent in wiki.requests] == [50, 30]


def test_continuation_is_followed(wiki):
    whole = fetch(wiki, "colliger", "geler", "minuter")
    wiki.pages_per_answer = 1
    assert fetch(wiki, "colliger", "geler", "minuter") == whole
    assert len(wiki.requests) == 1 + 3


def test_a_busy_wiki_gets_longer_pauses_and_at_least_what_it_asks(wiki, slept):
    wiki.mishaps = [LAGGED, (429, {"Retry-After": "30"}, b""), (503, {}, b"")]
    assert len(fetch(wiki, "geler")) == 1
    assert sum(slept) == 5 + 30 + 20


def test_a_pause_can_be_cancelled(wiki, slept):
    def cancel(done, total):
        if slept:
            raise InterruptedError

    wiki.mishaps = [LAGGED]
    with pytest.raises(InterruptedError):
        fetch(wiki, "geler", progress=cancel)
    assert slept == [1]


@pytest.mark.parametrize(
    ("mishaps", "cause"),
    [
        ([LAGGED] * 5, "too busy"),
        ([(429, {"Retry-After": "3600"}, b"")], "too busy"),
        ([(403, {}, b"")], "status 403"),
        ([(200, {}, b"<html>")], "not that of a MediaWiki API"),
        ([(200, {}, {"error": {"code": "readapidenied"}})], "readapidenied"),
        ([(200, {}, {"query": {"pages": []}, "continue": {"a": "b"}})] * 5, "not that of"),
    ],
)
def test_a_failure_is_told_without_insisting(wiki, mishaps, cause):
    wiki.mishaps = list(mishaps)
    with pytest.raises(PolysemeError, match=cause):
        fetch(wiki, "geler")
    assert len(wiki.requests) == len(mishaps)


def test_a_wiki_that_hangs_up_is_told(wiki, monkeypatch):
    monkeypatch.setattr(wiki, "verify_request", lambda request, address: False)
    with pytest.raises(PolysemeError, match="cannot be reached"):
        fetch(wiki, "geler")


@pytest.mark.parametrize("lemmas", [(), ("geler|base",), tuple(map(str, range(1001)))])
def test_an_impossible_list_is_refused_before_any_request(wiki, lemmas):
    with pytest.raises(PolysemeError):
        fetch(wiki, *lemmas)
    assert wiki.requests == []
