"""Lemmas that share their keys, as the words of a synset do, keep their own senses."""

from csv import DictReader
from io import BytesIO
from zipfile import ZipFile

import pytest

from annotation.adjudication.history import answers_in_words, label_act
from annotation.models import Label
from annotation.reports.study import campaign_study
from annotation.revisions.drafting import draft_grouping, draft_merge
from annotation.revisions.groups import coarse_keys
from annotation.revisions.moving import KEEP
from core.errors import PolysemeError
from senses.models import Sense
from tests.annotation.revisions.acts import gloss, newer_dump
from tests.builders import claim, client_for, label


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


def test_a_group_and_a_name_belong_to_one_lemma(shared, manager, bea, boss):
    for slot in claim(shared, bea, 100):
        label(bea, slot, "old:2")
    manager.revise(draft_grouping, {"Ends": ["old:1", "old:2"]})
    lemmas = campaign_study(shared, shared.lemmas.all(), coarse=True).agreement.lemmas
    assert [lemmas[name]["observed"]["value"] for name in ("aboutir", "juger")] == [0, 1]

    address = "/campaigns/verbs/agreement/report.zip?coefficient=gwet_ac1"
    with ZipFile(BytesIO(client_for(boss).get(address).getvalue())) as archive:
        read = {name: archive.read(name).decode("utf-8-sig") for name in archive.namelist()}
    rows = DictReader(read["csv/senses.csv"].splitlines())
    assert [(row["lemma"], row["sense"], row["sense_name"]) for row in rows] == [
        (lemma, f"old:{n}", f"{n}. {gloss(n, lemma)}")
        for lemma in ("aboutir", "juger")
        for n in (1, 2)
    ]
    for name in ("report.html", "latex/senses.tex", "latex/confusions.tex"):
        assert f"2. {gloss(2)}" in read[name]
        assert "old:" not in read[name]
    for name in ("report.html", "charts/lemmas.svg"):
        assert "Gwet’s AC1 by lemma" in read[name]

    manager.move(share_keys(newer_dump(order=(1, 2, 3, 4)), "new"))
    assert {name: set(keys) for name, keys in coarse_keys(shared).items()} == {
        "juger": {"new:1", "new:2"}
    }
