"""Answers that wait in someone's outbox while the senses change."""

import pytest

from annotation.answers import MISSING_SENSE
from annotation.models import Label
from annotation.revisions.drafting import draft_addition
from senses.editing import Wording
from tests.annotation.revisions.acts import awaited, gloss, gold, items_of, juger, newer_dump, said
from tests.builders import client_for, label


def send(user, slot, key, **body):
    return client_for(user).send("PUT", f"assignments/{slot.pk}/label/", {"label": key, **body})


@pytest.mark.parametrize("body", [{}, {"sequence": 1}])
def test_a_late_label_follows_a_merge_once_and_comes_back_with_it(campaign, manager, ann, body):
    slot = awaited(campaign, ann)[0]
    merge = manager.merge(2, 3)

    receipts = [send(ann, slot, juger(3), comment="Sûre.", **body).json() for _ in range(2)]

    assert receipts[0] == receipts[1]
    assert (receipts[0]["label"], receipts[0]["comment"]) == (*merge.predecessors, "Sûre.")
    assert list(Label.objects.order_by("pk").values_list("origin")) == [("typed",), ("revision",)]
    manager.undo(merge)
    assert said(campaign, ann)[0] == gloss(3)


@pytest.mark.parametrize("claims_again", [False, True])
def test_a_late_label_for_a_split_sense_is_kept_but_asked_again(
    campaign, manager, ann, claims_again
):
    slot = awaited(campaign, ann)[0]
    label(ann, slot, 1)
    split = manager.split(4)
    if claims_again:
        awaited(campaign, ann)

    answers = [send(ann, slot, juger(4)) for _ in range(2)]

    assert [(a.status_code, a.json()["counted"]) for a in answers] == [(200, False)] * 2
    assert Label.objects.filter(answer=juger(4)).count() == 1
    assert awaited(campaign, ann)[0] == slot
    manager.undo(split)
    assert said(campaign, ann)[0] == said(campaign, ann, "blind_label")[0] == gloss(4)


def test_a_key_means_what_it_meant_when_it_was_chosen(campaign, manager, ann):
    slots = awaited(campaign, ann)
    manager.move(newer_dump(order=(4, 1, 2, 3)))

    send(ann, slots[0], juger(1))
    claims = client_for(ann).send("POST", "campaigns/verbs/claims/", {"count": 10}).json()
    version = claims[-1]["senses"][0]["version"]
    send(ann, slots[1], juger(1), senses_version=version - 1)
    send(ann, slots[2], juger(1), senses_version=version)
    send(ann, slots[3], juger(1))

    assert said(campaign, ann)[:4] == [gloss(1), gloss(1), gloss(4), gloss(4)]


def test_a_late_proposal_does_not_take_the_new_senses_meaning(campaign, manager, ann, bea):
    mine, hers = awaited(campaign, ann)[0], awaited(campaign, bea)[0]
    label(ann, mine, MISSING_SENSE)
    manager.revise(draft_addition, Wording("Jauger."), from_items=[mine.item_id])

    send(bea, hers, MISSING_SENSE, senses_version=0)
    manager.merge(1, 2)

    assert (said(campaign, ann)[0], said(campaign, bea)[0]) == ("Jauger.", MISSING_SENSE)


def test_a_key_that_was_never_a_sense_of_the_lemma_is_still_refused(campaign, manager, ann):
    slot = awaited(campaign, ann)[0]
    manager.move(newer_dump())

    for key in ("nonsense", "__ws_1_aboutir__verb__1"):
        assert send(ann, slot, key).status_code == 400
    assert not Label.objects.exists()


def test_a_late_decision_keeps_its_meaning_or_is_refused(labelled, manager, judge):
    def rule(item, **body):
        return client_for(judge).send("PUT", f"items/{item.pk}/decision/", body).status_code

    first, _, disputed, *_ = items_of(labelled)
    rule(first, label=juger(2))
    rule(first, label="OTHER_POS")
    manager.split(4)
    parts = [sense.key for sense in manager.lemma.senses()][3:]
    dump = newer_dump(order=("Une part.", "L'autre.", 1, 2, 3))
    manager.move(dump, dict(zip(parts, (juger(1), juger(2)), strict=True)))

    assert rule(disputed, label=juger(4), senses_version=0) == 409
    assert rule(disputed, label=juger(3), senses_version=0) == 200
    assert rule(first, action="undo") == 200
    assert gold(labelled)[:3] == [gloss(2), gloss(2), gloss(3)]
