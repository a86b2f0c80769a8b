"""A write names the state that it was made on, and changes nothing if that has moved on."""

import pytest
from django.core.management import CommandError

from annotation.importing import table
from annotation.models import Item, Label, Ruling
from tests.annotation.adjudication.acts import disagree, disputes
from tests.annotation.revisions.acts import Manager, items_of, juger
from tests.builders import claim, client_for, command, key, label
from tests.corpora.samples import write


def send(user, seen, number=None, **body):
    """Send a verdict on the item as it was `seen`."""
    if number:
        body["label"] = key(seen["lemma"]["name"], number)
    body["item_version"] = seen.get("item_version", "")
    return client_for(user).send("PUT", f"items/{seen['id']}/decision/", body)


def look(campaign, user, item):
    return disputes(campaign, user, f"item={item.pk}")[0]


@pytest.fixture
def dispute(campaign, ann, bea):
    return disagree(campaign, ann, bea)[0]


@pytest.mark.parametrize("first", [{"number": 1}, {"action": "exclude"}, {"action": "send_back"}])
def test_a_verdict_made_before_a_colleagues_changes_nothing(campaign, dispute, judge, boss, first):
    seen = look(campaign, boss, dispute)
    assert send(judge, look(campaign, judge, dispute), reason="Mine.", **first).status_code == 200
    present = look(campaign, boss, dispute)

    refusal = send(boss, seen, 2, sequence=1)
    assert refusal.status_code == 409
    assert refusal.json() == {**present, "detail": refusal.json()["detail"]}
    assert look(campaign, boss, dispute) == present
    assert Ruling.objects.count() == 1
    assert send(boss, refusal.json(), 2, sequence=2).json()["decision"]["adjudicator"] == "boss"


def test_a_version_belongs_to_the_item(campaign, dispute, judge, boss):
    seen = look(campaign, judge, dispute)
    assert seen["item_version"] == look(campaign, boss, dispute)["item_version"]
    decided = send(judge, seen, 1).json()
    # The same person, from another tab.
    assert send(judge, seen, 2).status_code == 409
    assert send(judge, {**seen, **decided}, action="undo").json()["status"] == "disputed"


def test_a_verdict_on_labels_that_have_since_agreed_changes_nothing(
    campaign, dispute, ann, bea, judge
):
    seen = look(campaign, judge, dispute)
    for user in (ann, bea):
        label(user, dispute.assignments.get(annotator=user), 3)
    refusal = send(judge, seen, 1)
    assert refusal.status_code == 409
    assert refusal.json()["decision"]["labels"] == [key("aboutir", 3)]


@pytest.mark.parametrize("sequence", [None, 7])
def test_a_stored_verdict_sent_again_leaves_a_later_one(campaign, dispute, judge, boss, sequence):
    seen = look(campaign, judge, dispute)
    first = send(judge, seen, 1, sequence=sequence).json()
    assert send(judge, seen, 1, sequence=sequence).json() == first
    assert first["in_force"]
    send(boss, look(campaign, boss, dispute), 2)

    again = send(judge, seen, 1, sequence=sequence)
    assert (again.status_code, again.json()["in_force"]) == (200, False)
    assert again.json()["decision"]["adjudicator"] == "boss"
    assert Ruling.objects.count() == 2


def test_a_refused_verdict_does_not_land_once_the_item_has_its_labels(campaign, ann, bea, judge):
    (own,), (other,) = claim(campaign, ann), claim(campaign, bea)
    label(ann, own, 1)
    seen = look(campaign, judge, own.item)
    assert send(judge, seen, 2, sequence=1).status_code == 409
    label(bea, other, 1)
    assert send(judge, seen, 2, sequence=1).status_code == 409
    assert look(campaign, judge, own.item)["decision"]["kind"] == "unanimous"


def test_labels_read_before_a_revision_are_not_imported_after_it(
    campaign, boss, tmp_path, monkeypatch
):
    item, read = items_of(campaign)[0], table.read_labels

    def read_during_a_merge(*arguments):
        yield from read(*arguments)
        Manager(campaign, boss).merge(1, 2)

    monkeypatch.setattr(table, "read_labels", read_during_a_merge)
    rows = "".join(f"{item.key},juger,{name},{juger(1)}\n" for name in ("x", "y"))
    file = write(tmp_path, "labels.csv", f"occurrence,lemma,annotator,label\n{rows}")
    with pytest.raises(CommandError, match="senses have been revised"):
        command("import_labels", campaign.name, file)
    assert not Label.objects.exists()
    assert not Item.objects.exclude(status=Item.Status.OPEN).exists()
