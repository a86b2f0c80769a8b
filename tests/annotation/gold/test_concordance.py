import csv
import io
from xml.etree import ElementTree

import pytest
from django.contrib.auth.models import User

from annotation.campaigns.members import add_member, finish_lemma
from annotation.models import Item, Role, Ruling
from corpora.describing import summed_up
from tests.annotation.adjudication.acts import rule
from tests.builders import client_for, key, label_all, make_campaign, member

PAGE = "/campaigns/verbs/gold/items/"
# The lemma, the sentence, ann's and bea's answers, and what is known of the text.
ROWS = [
    ("aboutir", "Le chemin [aboutit] à la mer.", 1, 1, {"genre": "Roman", "date": "12/03/1857"}),
    ("aboutir", "=L’enquête a [abouti] hier.", 2, 2, {"genre": "presse", "year": "1994"}),
    ("aboutir", "Cette ÉTUDE [aboutira] enfin.", 2, 1, {"genre": "presse", "year": "1999"}),
    ("aboutir", "Un style [abouti], amer.", "OTHER_POS", "OTHER_POS", {}),
    ("aboutir", "Rien n'[aboutit].", 1, 3, {}),
    ("juger", "On [juge] l'enquête <b>.", 2, 2, {"genre": "roman"}),
]


@pytest.fixture
def items(staffed, ann, bea, judge):
    """The items of ROWS: the third is adjudicated as senses 1 and 2, and the fifth is disputed."""
    campaign = staffed(make_campaign(sentences=[row[:2] for row in ROWS]))
    corpus = campaign.corpora.get()
    for position, row in enumerate(ROWS):
        corpus.sentences.filter(position=position).update(metadata=row[4])
    corpus.metadata_fields = summed_up(corpus)
    corpus.save()
    for user, column in (ann, 2), (bea, 3):
        label_all(campaign, user, lambda i, at=column: ROWS[i.occurrence.sentence.position][at])
    items = list(campaign.items.order_by("occurrence__sentence__position"))
    rule(judge, items[2], 1, 2, reason="Both fit.")
    return items


def shown(client, items, **query):
    return [items.index(gold.item) for gold in client.get(PAGE, query).context["lines"]]


def ticks(client, *items, **query):
    lines = client.get(PAGE, query).context["lines"]
    return [f"{gold.item.pk}:{gold.version}" for gold in lines if gold.item in items]


def send(client, ticked, verdict, page=f"{PAGE}?lemma=aboutir"):
    return client.post(page, {"item": ticked, "verdict": verdict, "senses_version": 0})


def answers(*items):
    found = [Item.objects.get(pk=item.pk).decision for item in items]
    return [decision and decision.answers for decision in found]


def test_each_filter_and_order(items, judge):
    client = client_for(judge)
    expected = [
        ({}, [0, 1, 2, 3, 5]),
        ({"lemma": " Juger"}, [5]),
        ({"lemma": "se ju-gér"}, [5]),
        ({"lemma": "aboutir", "sense": key("aboutir", 2)}, [1, 2]),
        ({"lemma": "juger", "sense": key("aboutir", 2)}, [5]),
        ({"sense": "OTHER_POS"}, [3]),
        ({"kind": "adjudicated"}, [2]),
        ({"kind": "lone"}, []),
        ({"corpus": items[0].occurrence.corpus_id, "kind": "unanimous"}, [0, 1, 3, 5]),
        ({"field": "genre", "value": "roman"}, [0, 5]),
        ({"field": "decade", "value": "1850"}, [0]),
        ({"words": "l'enquête"}, [1, 5]),
        ({"words": "étude"}, [2]),
        ({"words": "mer"}, [0]),
        ({"words": "abouti* à", "field": "genre", "value": "Roman"}, [0]),
        ({"order": "right", "lemma": "aboutir"}, [2, 1, 0, 3]),
        ({"order": "left", "words": "abouti*"}, [1, 2, 3, 0]),
    ]
    found = [(query, shown(client, items, **query)) for query, _lines in expected]
    assert found == expected
    assert "&lt;b&gt;" in client.get("/campaigns/verbs/gold/").text
    for query, cause in [
        ({"lemma": "zut"}, "no such lemma"),
        ({"value": "roman"}, "Choose which field"),
        ({"words": "*"}, "Type some letters"),
    ]:
        assert cause in client.get(PAGE, query).text
        assert cause in client.get(f"{PAGE[:-1]}.csv", query).text


def test_the_shares_and_the_downloads_follow_the_filters(items, judge):
    client = client_for(judge)
    query = {"lemma": "aboutir", "sense": key("aboutir", 2), "by": "decade", "order": "right"}
    shares = client.get(PAGE, query).context["shares"]
    assert (shares.rows, shares.left_out) == ([("1850", [1, 0]), ("1990", [1, 2])], 1)

    svg = ElementTree.fromstring(client.get("/campaigns/verbs/gold/shares.svg", query).getvalue())
    whole, third, rest = (float(bar.get("width")) for bar in svg.findall("{*}rect")[:3])
    assert (third, rest) == pytest.approx((whole / 3, 2 * whole / 3), abs=0.01)
    assert client.get("/campaigns/verbs/gold/shares.pdf", query).getvalue().startswith(b"%PDF")

    table = client.get(f"{PAGE[:-1]}.csv", query).getvalue().decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(table)))
    assert [(row["left"], row["target"], row["decade"], row["gloss"]) for row in rows] == [
        ("Cette ÉTUDE ", "aboutira", "1990", "Sens 1 de aboutir. | Sens 2 de aboutir."),
        ("'=L’enquête a ", "abouti", "1990", "Sens 2 de aboutir."),
    ]


def test_several_items_are_redecided_once_and_can_be_put_back(items, judge):
    client, third = client_for(judge), key("aboutir", 3)
    before, ticked = answers(*items[:2]), ticks(client, *items[:2])
    assert [send(client, ticked, f"decide:{third}").status_code for _twice in "12"] == [302, 302]
    assert answers(*items[:2]) == [[third], [third]]
    assert Ruling.objects.filter(item__in=items[:2]).count() == 2

    send(client, ticks(client, *items[:2]), "undo")
    assert answers(*items[:2]) == before
    # The first form, sent once more, must not be called done.
    assert send(client, ticked, f"decide:{third}").status_code == 409

    send(client, ticks(client, items[0]), "exclude")
    send(client, ticks(client, items[1], items[5]), "review")
    send(client, ticks(client, items[2]), "send_back")
    assert shown(client, items, kind="excluded") == [0]
    assert shown(client, items, kind="review") == [1, 5]
    assert answers(items[2]) == [None]
    history = client.get(f"{PAGE}{items[2].pk}/").text
    assert history.index("Sent back · judge") < history.index("Both fit.")


@pytest.mark.parametrize("verdict", ["exclude", "review"])
def test_one_stale_item_stops_them_all(items, judge, boss, verdict):
    client = client_for(judge)
    first, last = sorted(items[:2], key=lambda item: item.pk)
    ticked, before = ticks(client, first, last), answers(first)
    rule(boss, last, 3)
    response = send(client, ticked, verdict)
    assert response.status_code == 409
    assert f"Nothing was changed, because of {last.key}" in response.text
    assert response.text.count(" checked>") == 2
    assert answers(first, last) == [*before, [key("aboutir", 3)]]
    assert not Item.objects.filter(needs_review=True).exists()
    assert "Tick the items" in send(client, [f"{first.pk}:"], verdict).text


def test_a_lemma_that_one_may_still_label_is_neither_shown_nor_changed(items, judge, ann):
    campaign, both = items[0].campaign, User.objects.create_user("both")
    for user, role in (both, Role.ANNOTATOR), (both, Role.MANAGER), (ann, Role.ADJUDICATOR):
        add_member(campaign, user, role, actor=None)
    for user in both, ann:
        finish_lemma(member(campaign, user), items[5].lemma)
    client = client_for(both)
    assert shown(client, items) == shown(client, items, words="enquête") == [5]
    assert b"abouti" not in client.get(f"{PAGE[:-1]}.csv").getvalue()
    assert client.get(f"{PAGE}{items[0].pk}/").status_code == 404
    assert client.get("/campaigns/verbs/gold/shares.svg?lemma=aboutir").status_code == 404
    ticked = ticks(client_for(judge), items[0], items[5])
    assert send(client, ticked, "exclude", PAGE).status_code == 409

    assert 'name="item"' not in client_for(ann).get(PAGE).text
    assert send(client_for(ann), ticked[1:], "exclude", PAGE).status_code == 403
    assert all(answers(items[0], items[5]))
