"""Lemmas that share their keys, as the words of a synset do, keep their own senses."""

import pytest

from annotation.adjudication.history import answers_in_words, label_act
from annotation.models import Label
from annotation.revisions.drafting import draft_merge
from annotation.revisions.moving import KEEP
from core.errors import PolysemeError
from senses.models import Sense
from tests.annotation.revisions.acts import gloss, newer_dump
from tests.builders import claim, label


def share_keys(inventory, prefix):
    for sense in inventory.senses.all():
        Sense.objects.filter(pk=sense.pk).update(key=f"{prefix}:{sense.number}")
    return inventory


@pytest.fixture
def shared(campaign, ann):
    share_keys(campaign.inventory, "old")
    for slot in claim(campaign, ann, 100):
        label(ann, slot, "old:1")
    return campaign


def senses_and_lemmas(campaign):
    labels = Label.objects.filter(pk__in=campaign.assignments.values("label"))
    return set(labels.values_list("answer", "sense__entry__lemma", "item__lemma__lemma"))


def test_a_merge_changes_one_lemma_only(shared, manager):
    manager.revise(draft_merge, ["old:2", "old:3"])
    assert senses_and_lemmas(shared) == {("old:1", each, each) for each in ("aboutir", "juger")}
    assert len(shared.lemmas.get(name="aboutir").senses()) == 3


def test_a_move_takes_each_label_to_its_own_lemmas_sense(shared, manager):
    manager.move(share_keys(newer_dump(order=(1, 2, 3, 4)), "new"))
    assert senses_and_lemmas(shared) == {("new:1", each, each) for each in ("aboutir", "juger")}


def test_a_move_that_would_part_a_shared_key_is_refused(shared, manager):
    with pytest.raises(PolysemeError, match="Several lemmas share the sense old:1"):
        manager.move(share_keys(newer_dump(order=(1, 2, 3, 4)), "new"), {"old:1": KEEP})


def test_a_history_reads_an_answer_under_its_own_lemma(shared):
    labels = list(Label.objects.select_related("item__lemma", "sense"))
    assert answers_in_words(label_act(each, "", None) for each in labels) == [
        [f"1. {gloss(1, each.item.lemma.lemma)}"] for each in labels
    ]
