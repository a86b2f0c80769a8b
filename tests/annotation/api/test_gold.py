"""Reading, freezing and exporting gold, by API."""

import io
import json
import zipfile

import pytest

from annotation.answers import ExtentAnswer
from annotation.campaigns.members import add_member, finish_lemma
from annotation.models import Role
from tests.annotation.api.test_setting_up import finished
from tests.annotation.audits.builders import make_audit
from tests.builders import client_for, key, label_all, make_campaign


@pytest.fixture
def labelled(campaign, ann, bea):
    """One item is disputed, one has a special answer, and eight are gold."""
    disputed, special = campaign.items.order_by("pk").values_list("pk", flat=True)[:2]
    label_all(campaign, ann, lambda item: {special: "OTHER_POS"}.get(item.pk, 1))
    label_all(campaign, bea, lambda item: {special: "OTHER_POS", disputed: 2}.get(item.pk, 1))
    return campaign


def rows(user, route):
    client, address, found = client_for(user), f"/api/v1/campaigns/verbs/{route}", []
    while address:
        page = client.get(address).json()
        address, found = page["next"], found + page["results"]
    return found


def exported(user, **options):
    job = finished(user, client_for(user).send("POST", "campaigns/verbs/exports/", options))
    content = client_for(user).send("GET", f"campaigns/verbs/exports/{job['id']}/").getvalue()
    archive = zipfile.ZipFile(io.BytesIO(content))
    name = min((name for name in archive.namelist() if name.endswith(".jsonl")), key=len)
    return [json.loads(line) for line in archive.read(name).splitlines()]


def by_id(found):
    return {row["occurrence"]: row for row in found}


def test_the_gold_is_the_rows_of_an_export(labelled, judge):
    gold = rows(judge, "gold/?limit=1")
    assert len(gold) == 8
    assert by_id(gold) == by_id(exported(judge))
    items = rows(judge, "items/?limit=3")
    assert [row["status"] for row in items] == ["disputed", *["decided"] * 9]
    assert [row["label"] for row in items[:2]] == ["", "OTHER_POS"]
    assert rows(judge, "items/?status=disputed") == items[:1]


def test_gold_on_an_expression_is_read_as_in_an_export(staffed, ann, bea, judge):
    sentences = [("mettre", f"Il [met] tout en place {n}.") for n in range(3)]
    campaign = staffed(
        make_campaign(senses={"mettre": 2, "mettre en place": 2}, sentences=sentences)
    )
    whole = ExtentAnswer("mettre en place", "VERB", ((3, 6), (12, 20)), key("mettre en place", 2))
    answers = [1, whole.answer, whole.with_key("MISSING_SENSE")]
    for user in ann, bea:
        label_all(campaign, user, lambda item: answers[item.rank % 3])
    gold = rows(judge, "gold/")
    assert {row["lemma"] for row in gold} == {"mettre", "mettre en place"}
    assert by_id(gold) == by_id(exported(judge))


def test_a_page_takes_the_same_queries_whatever_its_size(
    labelled, judge, django_assert_max_num_queries
):
    client = client_for(judge)
    with django_assert_max_num_queries(7):
        assert len(client.send("GET", "campaigns/verbs/items/").json()["results"]) == 10


def test_a_manager_who_labels_gets_only_the_lemmas_that_they_finished(labelled, boss, stranger):
    finished(boss, client_for(boss).send("POST", "campaigns/verbs/releases/", {"name": "v1"}))
    add_member(labelled, stranger, Role.ANNOTATOR, actor=None)
    both = add_member(labelled, stranger, Role.MANAGER, actor=None)
    finish_lemma(both, labelled.lemmas.get(name="juger"))
    for found in rows(stranger, "items/"), rows(stranger, "gold/"), exported(stranger):
        assert {row["lemma"] for row in found} == {"juger"}
    for method, route, body in (
        ("GET", "releases", None),
        ("POST", "releases", {"name": "v2"}),
        ("POST", "exports", {"release": "v1"}),
        ("POST", "exports", {"release": "v0"}),
    ):
        assert (
            client_for(stranger).send(method, f"campaigns/verbs/{route}/", body).status_code == 403
        )


def test_freezing_twice_makes_one_release(labelled, boss):
    def freeze(**more):
        return client_for(boss).send("POST", "campaigns/verbs/releases/", {"name": "v1", **more})

    job = finished(boss, freeze())
    assert freeze().json() == job
    assert "can never change" in freeze(notes="Other.").json()["detail"]
    assert [(row["name"], row["gold_items"]) for row in rows(boss, "releases/")] == [("v1", 8)]
    assert len(exported(boss, release="v1", keep_other_pos=True)) == 9


def test_an_audit_has_no_gold(staffed, boss):
    name = staffed(make_audit()).name
    for route in "items", "gold", "releases":
        assert client_for(boss).send("GET", f"campaigns/{name}/{route}/").status_code == 409
