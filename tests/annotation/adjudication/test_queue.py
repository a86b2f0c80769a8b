from annotation.adjudication.queue import pile_sizes
from tests.annotation.adjudication.acts import disagree, disputes, rule, set_rules
from tests.builders import client_for, key, label, label_all, make_campaign, member


def test_of_100_items_with_80_agreed_80_are_gold_and_20_are_queued(staffed, ann, bea, judge):
    campaign = staffed(make_campaign(per_lemma=50))
    label_all(campaign, ann)
    label_all(campaign, bea, lambda item: 2 if item.rank % 5 == 0 else 1)
    assert campaign.items.filter(decision__kind="unanimous").count() == 80
    assert len(disputes(campaign, judge)) == 20
    sizes = {"disputed": 10, "review": 0, "sample": 5, "waiting": 0, "unlabelled": 0, "decided": 0}
    assert list(pile_sizes(member(campaign, judge)).values()) == [sizes, sizes]


def test_deciding_while_paging_skips_nothing(campaign, ann, bea, judge):
    items = {item.pk: item for item in disagree(campaign, ann, bea)}
    client, seen = client_for(judge), []
    url = "/api/v1/campaigns/verbs/disputes/?limit=3"
    while url:
        page = client.get(url).json()
        seen += [rule(judge, items[dispute["id"]], 1).pk for dispute in page["results"]]
        url = page["next"]
    assert seen == list(items)


def test_annotators_are_anonymous_and_shuffled_unless_the_campaign_names_them(
    staffed, ann, bea, judge
):
    campaign = staffed(make_campaign(senses={"aboutir": 3}, per_lemma=30))
    first = disagree(campaign, ann, bea)[0]
    label(ann, first.assignments.get(annotator=ann), 1, comment="Hard", unsure=True)
    found = disputes(campaign, judge)
    assert found == disputes(campaign, judge)
    assert {d["labels"][0]["label"] for d in found} == {key("aboutir", 1), key("aboutir", 2)}
    assert {vote["annotator"] for d in found for vote in d["labels"]} == {None}

    set_rules(campaign, named_annotators=True)
    votes = disputes(campaign, judge)[0]["labels"]
    said = [(vote["annotator"], vote["comment"], vote["unsure"]) for vote in votes]
    assert said == [("ann", "Hard", True), ("bea", "", False)]


def test_a_bad_query_is_refused(campaign, judge):
    for query in ("pile=all", "limit=0", "limit=999", "cursor=x", "lemma=1e99"):
        response = client_for(judge).send("GET", f"campaigns/verbs/disputes/?{query}")
        assert response.status_code == 400


def test_the_queue_takes_a_few_queries_and_none_for_each_item(
    campaign, ann, bea, judge, django_assert_max_num_queries
):
    disagree(campaign, ann, bea)
    client = client_for(judge)
    with django_assert_max_num_queries(9):
        assert len(client.send("GET", "campaigns/verbs/disputes/").json()["results"]) == 10


def test_on_request_each_lemma_has_its_senses_once(campaign, ann, bea, judge):
    disagree(campaign, ann, bea)
    whole, brief = disputes(campaign, judge), disputes(campaign, judge, "senses_once=true")
    senses = {one["lemma"]["id"]: one["senses"] for one in brief if one["senses"]}
    assert [n for n, one in enumerate(brief) if one["senses"]] == [0, 5]
    assert [one | {"senses": senses[one["lemma"]["id"]]} for one in brief] == whole
