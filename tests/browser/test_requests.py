"""What the labelling page asks of the server, and that the load benchmark asks the same."""

import json
import re

import pytest
from django.conf import settings
from playwright.sync_api import expect

from annotation.api.permissions import account_name
from annotation.campaigns.dropping import set_lemma_dropped
from tests.annotation.suggestions.fakes import prepare
from tests.benchmarks import load
from tests.browser.workspace import answer, expect_saved, open_workspace, sentence, start_lemma
from tests.builders import client_for, key, make_campaign, make_text_campaign, member

pytestmark = pytest.mark.usefixtures("fake_encoder")

_LABELS = 24
_OWN_HEADERS = {"accept", "content-type", "x-csrftoken", "x-polyseme-account"}


def shapes(requests):
    """Requests with their ids numbered as they come, and without what a person chooses."""
    numbers = {}

    def number(found):
        return numbers.setdefault(int(found), len(numbers))

    def shape(method, url, body, headers):
        path = re.sub(r"(?<=assignments/)\d+", lambda m: str(number(m[0])), url.split("/v1/")[1])
        fields = json.loads(body or "{}")
        fields |= {n: list(map(number, fields[n])) for n in {"known", "upcoming"} & {*fields}}
        free = {"label", "shown", "milliseconds", "sequence"} & {*fields}
        fields |= {name: type(fields[name]).__name__ for name in free}
        return method, path.rstrip("?"), fields, _OWN_HEADERS & {h.lower() for h in headers}

    return [shape(*request) for request in requests]


def listen(page):
    sent = []
    page.on(
        "request",
        lambda r: "/api/" in r.url and sent.append((r.method, r.url, r.post_data, r.headers)),
    )
    return sent


def label_calmly(page, sense="1"):
    """Answer, and wait for all that follows from it."""
    if page.locator("#entry").is_visible():
        start_lemma(page)
    answer(page, sense)
    expect_saved(page)
    page.wait_for_function("() => globalThis.fetching === 0")


@pytest.fixture
def counting_page(page_for, ann):
    page = page_for(ann)
    page.add_init_script(
        """globalThis.fetching = 0;
        const plain = fetch;
        globalThis.fetch = async (...given) => {
            fetching++;
            const response = await plain(...given);
            await response.clone().text();
            setTimeout(() => fetching--, 20);
            return response;
        };
        // The entry is read again twice a minute, which a slow run would add to the requests.
        globalThis.setInterval = () => 0;"""
    )
    return page


def test_the_benchmark_speaks_as_the_page_does(counting_page, settling_server, staffed, bea):
    senses = {"aboutir": 3, "juger": 2, "tenir": 2, "voir": 2}
    prepare(staffed(make_campaign(senses=senses, per_lemma=12, control_share=0)))
    by_page = listen(counting_page)
    open_workspace(counting_page)
    counting_page.wait_for_function("() => globalThis.fetching === 0")
    for _ in range(_LABELS):
        label_calmly(counting_page)

    login = client_for(bea).cookies[settings.SESSION_COOKIE_NAME].value
    simulated = load.Annotator(settling_server.url, "verbs", account_name(bea), login)
    responses = []
    simulated.http.hooks["response"] = [lambda response, **_: responses.append(response)]
    simulated.open_page()
    simulated.entry_due = float("inf")
    assert all(simulated.label_one(load.Run()) for _ in range(_LABELS))
    by_script = [(r.method, r.url, r.body, r.headers) for r in (x.request for x in responses)]

    page, script = shapes(by_page), shapes(by_script)
    # The four that open the page overlap, in any order.
    assert sorted(map(repr, page[:4])) == sorted(map(repr, script[:4]))
    assert page[4:] == script[4:]
    assert [method for method, *_ in page[4:]] == (["PUT"] * 11 + ["POST"]) * 2 + ["PUT"] * 2


def test_a_label_teaches_the_sentence_after_the_next(counting_page, staffed, ann):
    texts = [f"Le chemin de terre {n} [aboutit] au village." for n in range(10, 30)]
    sentences = [("aboutir", text) for text in texts]
    prepare(staffed(make_campaign(senses={"aboutir": 3}, sentences=sentences, control_share=0)))
    page = open_workspace(counting_page)
    label_calmly(page, "3")
    label_calmly(page, "3")
    label_calmly(page, "1")
    shown = [label.shown[0] for label in ann.labels.order_by("pk")]
    assert shown[2]["key"] == key("aboutir", 3)
    assert shown[2]["probability"] > shown[1]["probability"]


def test_in_a_text_each_word_has_its_suggestion_with_no_further_claim(counting_page, staffed, ann):
    texts = [f"Il faut [aboutir] au sens 2 numéro {n}." for n in range(12)]
    prepare(staffed(make_text_campaign("verbs", {"story": texts}, control_share=0)))
    sent = listen(counting_page)
    counting_page.goto("/campaigns/verbs/label/#start")
    expect(counting_page.locator("#progress-count")).to_have_text("0 / 12")
    for _ in range(11):
        counting_page.keyboard.press("1")
        expect_saved(counting_page)
    assert [bool(label.shown) for label in ann.labels.all()] == [True] * 11
    assert sum(url.endswith("/claims/") for _method, url, *_ in sent) == 1


def test_the_page_learns_from_a_label_that_its_next_items_are_gone(
    counting_page, staffed, ann, boss
):
    campaign = staffed(make_campaign(senses={"aboutir": 3, "juger": 2}, per_lemma=12))
    page = open_workspace(counting_page)
    for _ in range(10):
        label_calmly(page)
    begun = ann.labels.first().item.lemma
    other = campaign.lemmas.exclude(pk=begun.pk).get()
    set_lemma_dropped(member(campaign, boss), other.pk, dropped=True)
    label_calmly(page)
    assert begun.lemma in sentence(page)
    label_calmly(page)
    expect(page.locator("#rest")).to_be_visible()


def test_an_item_whose_label_was_taken_back_is_offered_again(counting_page, staffed):
    staffed(make_campaign(senses={"aboutir": 3}, per_lemma=20))
    page = open_workspace(counting_page)
    first = sentence(page)
    label_calmly(page)
    answer(page, "z", "Delete")
    expect_saved(page)
    page.keyboard.press("Escape")
    page.wait_for_function("() => globalThis.fetching === 0")
    label_calmly(page)
    assert sentence(page) == first
