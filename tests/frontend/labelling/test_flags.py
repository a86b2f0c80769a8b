import pytest

from annotation.campaigns.members import add_member, finish_lemma
from annotation.labelling.flags import flag_item
from annotation.models import Item, Role
from tests.builders import claim, client_for, label, label_all, make_campaign, member

FLAGS = "/campaigns/verbs/flags/"


@pytest.fixture
def campaign(staffed):
    sentences = [("aboutir", "😀 Le juge [aboutit] et juge.")]
    return staffed(make_campaign(sentences=sentences))


@pytest.fixture
def slot(campaign, ann):
    [slot] = claim(campaign, ann)
    flag(ann, slot)
    return slot


def flag(user, slot, sequence=1):
    said = {"reason": "span", "comment": "<i>last</i>", "sequence": sequence}
    flag_item(annotator=user, assignment_id=slot.pk, **said)


def test_a_flagged_item_waits_for_the_manager_who_may_keep_it(campaign, slot, ann, boss):
    assert claim(campaign, ann) == []
    assert "&lt;i&gt;last" in client_for(boss).get(FLAGS).text

    client_for(boss).post(f"{FLAGS}{slot.item_id}/keep/")
    flag(ann, slot)
    assert "No flag is waiting" in client_for(boss).get(FLAGS).text
    assert [again.item for again in claim(campaign, ann)] == [slot.item]
    assert client_for(boss).post(f"{FLAGS}{slot.item_id}/drop/").status_code == 409


def test_a_dropped_item_leaves_the_gold_and_keeps_its_labels(campaign, slot, ann, bea, boss):
    label(ann, slot, 1)
    label_all(campaign, bea)
    assert Item.objects.get().status == Item.Status.DECIDED

    client_for(boss).post(f"{FLAGS}{slot.item_id}/drop/")
    item = Item.objects.get()
    assert (item.status, item.decision, item.labels.count()) == (Item.Status.DROPPED, None, 2)


def test_a_mended_occurrence_is_labelled_afresh_by_everyone(campaign, slot, ann, bea, boss):
    label_all(campaign, bea)
    client_for(boss).post(f"{FLAGS}{slot.item_id}/mend/", {"words": [4], "lemma": " juger "})

    for user in (ann, bea):
        [fresh] = claim(campaign, user, 5)
        occurrence = fresh.item.occurrence
        assert (fresh.item.lemma.name, occurrence.start, occurrence.end) == ("juger", 21, 25)
    slot.item.occurrence.refresh_from_db()
    assert slot.item.occurrence.lemma == "aboutir"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"words": [2], "lemma": "aboutir"}, "Nothing is changed"),
        ({"words": [4], "lemma": "jauger"}, "no entry for “jauger”"),
        ({"lemma": "juger"}, "Tick the word"),
        ({"words": [9], "lemma": "juger"}, "valid choice"),
    ],
)
def test_a_wrong_correction_names_its_cause_and_changes_nothing(slot, boss, fields, cause):
    assert cause in client_for(boss).post(f"{FLAGS}{slot.item_id}/mend/", fields).text
    assert Item.objects.get().status == Item.Status.OPEN


def test_a_manager_who_annotates_sees_a_lemmas_flags_once_finished(campaign, slot, boss):
    add_member(campaign, boss, Role.ANNOTATOR, actor=None)
    client = client_for(boss)
    assert "last&lt;" not in client.get(FLAGS).text
    for action in ("mend", "drop", "keep"):
        assert client.post(f"{FLAGS}{slot.item_id}/{action}/").status_code == 404

    finish_lemma(member(campaign, boss), slot.item.lemma)
    assert "last&lt;" in client.get(FLAGS).text
