import csv
from collections import Counter

import pytest
from django.core.management import CommandError

from annotation.campaigns.lifecycle import set_status
from annotation.models import Campaign, Decision, Item, Label
from tests.builders import claim, command, key, label, make_campaign
from tests.corpora.samples import write
from tests.data import public_data

pytestmark = pytest.mark.django_db


@pytest.fixture
def load(tmp_path):
    """Import (item, annotator, sense number) rows."""

    def run(campaign, rows, extra=""):
        lines = [f"{i.key},{i.lemma.lemma},{who},{key(i.lemma.lemma, n)}\n" for i, who, n in rows]
        table = "occurrence,lemma,annotator,label\n" + "".join(lines) + extra
        return command("import_labels", campaign.name, write(tmp_path, "labels.csv", table))

    return run


def _first(campaign):
    return campaign.items.order_by("rank").first()


def _slots(item):
    rows = item.assignments.order_by("position")
    return list(rows.values_list("annotator__username", "label__sense__number"))


def test_wsbest_loads_with_a_slot_for_each_label_and_only_once():
    folder = public_data("wsbest")
    command("import_inventory", folder / "senses.csv", "--name", "ws")
    command("import_corpus", folder / "occurrences.csv", "--name", "ws")
    assert command("create_campaign", "ws", "--inventory", "ws", "--corpus", "ws")["items"] == 90
    assert command("import_labels", "ws", folder / "labels.csv")["labels"] == 602
    decisions = Decision.objects.count()
    assert command("import_labels", "ws", folder / "labels.csv")["labels"] == 0

    rows = list(csv.DictReader((folder / "labels.csv").read_text().splitlines()))
    slots = Campaign.named("ws").assignments
    stored = slots.values_list("item__key", "annotator__username", "blind_label__answer")
    assert sorted(stored) == sorted((r["occurrence"], r["annotator"], r["label"]) for r in rows)
    assert Counter(Label.objects.values_list("origin", flat=True)) == {"imported": 602}
    assert Decision.objects.count() == decisions


def test_of_a_hundred_items_the_eighty_agreed_are_gold_and_twenty_are_queued(load):
    campaign = make_campaign(per_lemma=50)
    items = list(campaign.items.select_related("lemma"))
    second = [(item, "B", 1 if n < 80 else 2) for n, item in enumerate(items)]
    load(campaign, [(item, "A", 1) for item in items] + second)
    assert Counter(campaign.items.values_list("status", flat=True)) == {
        "decided": 80,
        "disputed": 20,
    }


def test_two_labels_close_an_item_of_a_higher_overlap_and_one_does_not(load):
    campaign = make_campaign(overlap=3)
    one, two = campaign.items.all()[:2]
    load(campaign, [(one, "A", 1), (two, "A", 1), (two, "Marie Dupont", 1)])
    assert _slots(one) == [("A", "1"), (None, None), (None, None)]
    assert _slots(two) == [("A", "1"), ("Marie_Dupont", "1")]


def test_the_author_of_an_imported_label_is_not_offered_the_item_but_may_revise_it(
    load, campaign, ann, bea
):
    item = _first(campaign)
    load(campaign, [(item, "ann", 1)])
    assert item not in [slot.item for slot in claim(campaign, ann, 100)]
    label(ann, item.assignments.get(annotator=ann), 2)
    label(bea, claim(campaign, bea)[0], 2)
    assert Item.objects.get(pk=item.pk).decision.answers == [key(item.lemma.lemma, 2)]


def test_an_import_corrects_an_import_but_never_a_typed_label(load, campaign, ann):
    item = _first(campaign)
    label(ann, claim(campaign, ann)[0], 1)
    load(campaign, [(item, "B", 3)])
    report = load(campaign, [(item, "ann", 2), (item, "B", 1)])
    assert _slots(item) == [("ann", "1"), ("B", "1")]
    assert (report["labels"], list(report["notes"].values())) == (1, [1])
    assert item.labels.count() == 3
    assert _first(campaign).status == Item.Status.DECIDED


def test_a_late_answer_to_a_slot_that_an_import_filled_is_kept_but_is_no_vote(load, campaign, ann):
    [held] = claim(campaign, ann)
    load(campaign, [(held.item, "A", 1), (held.item, "B", 1)])
    assert not label(ann, held, 2).counted
    assert sorted(_slots(held.item)) == [("A", "1"), ("B", "1")]


def test_labels_outside_the_sample_are_counted(load, campaign):
    dropped, kept = campaign.items.all()[:2]
    Item.objects.filter(pk=dropped.pk).update(status=Item.Status.DROPPED)
    report = load(campaign, [(dropped, "A", 1), (kept, "A", 1)])
    assert (report["labels"], list(report["notes"].values())) == (1, [1])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("nowhere,aboutir,B,OTHER_POS", "no occurrence .* “nowhere”"),
        ("{id},juger,B,OTHER_POS", "has the lemma “aboutir” here"),
        ("{id},aboutir,B,2", "“2” is not a sense of aboutir"),
        ("{id},aboutir,B," + key("juger", 1), "is not a sense of aboutir"),
        ("{id},aboutir,A,OTHER_POS", "another label on line 2"),
    ],
)
def test_a_wrong_row_stores_nothing(load, campaign, row, cause):
    item = _first(campaign)
    with pytest.raises(CommandError, match=f"labels.csv, line 3: .*{cause}"):
        load(campaign, [(item, "A", 1)], row.format(id=item.key))
    assert not Label.objects.exists()


def test_a_closed_campaign_takes_no_labels(load, campaign):
    set_status(campaign, Campaign.Status.CLOSED, actor=None)
    with pytest.raises(CommandError, match="closed"):
        load(campaign, [(_first(campaign), "A", 1)])
