import pytest

from annotation.adjudication.decisions import Verdict, decide
from annotation.revisions.drafting import draft_grouping, draft_merge, draft_rewording
from annotation.revisions.groups import coarse_keys
from annotation.revisions.moving import DROP, KEEP, align_campaign
from core.errors import ConflictError, PolysemeError
from senses.editing import Wording
from senses.formats.records import ExampleRecord
from tests.annotation.revisions.acts import awaited, gloss, gold, items_of, juger, newer_dump, said
from tests.builders import claim, key, label
from tests.tabs import Tab, browser_of


def test_labels_gold_and_groups_keep_their_meaning_under_new_keys(labelled, manager, ann, judge):
    decide(adjudicator=judge, item_id=items_of(labelled)[4].pk, verdict=Verdict((juger(4),)))
    manager.revise(draft_grouping, {"Ends": [juger(1), juger(4)]})
    before, imported = (said(labelled, ann), gold(labelled)), labelled.inventory
    newer = newer_dump(order=(4, 2, 1, 3))

    move = manager.move(newer)

    assert labelled.inventory == newer
    assert (said(labelled, ann), gold(labelled)) == before
    assert items_of(labelled)[0].decision.answers == [juger(3)]
    assert {item.decision.inventory for item in items_of(labelled) if item.decision} == {newer}
    assert set(coarse_keys(labelled)["juger"]) == {juger(3), juger(1)}
    assert not awaited(labelled, ann)

    label(ann, items_of(labelled)[1].assignments.get(annotator=ann), 1, senses_version=move.number)
    manager.undo(move)
    assert labelled.inventory == imported
    assert said(labelled, ann) == [gloss(1), gloss(4), *before[0][2:]]
    assert set(coarse_keys(labelled)["juger"]) == {juger(1), juger(4)}


def test_no_doubtful_link_is_made_without_the_manager(labelled, manager, ann):
    newer = newer_dump(order=(1, 2, 3, "Sens 4 du verbe juger."))

    with pytest.raises(PolysemeError, match="sense 4 of juger"):
        manager.move(newer)
    with pytest.raises(PolysemeError, match="not one of this lemma's senses"):
        manager.move(newer, {juger(4): key("aboutir", 1)})
    manager.move(newer, {juger(4): juger(4)})
    assert said(labelled, ann)[3] == "Sens 4 du verbe juger."


def test_a_sense_that_is_gone_is_kept_or_returns_its_items(labelled, manager, ann):
    newer = newer_dump(order=(3, 1))

    move = manager.move(newer, {juger(2): KEEP, juger(4): DROP})

    assert said(labelled, ann) == [gloss(1), gloss(2), gloss(2), None, None]
    assert manager.offered() == [("1", gloss(3)), ("2", gloss(1)), ("3", gloss(2))]
    assert newer.senses.filter(entry__lemma="juger").count() == 2
    manager.undo(move)
    assert said(labelled, ann)[3:] == [gloss(4), gloss(4)]


def test_a_lemma_that_the_dump_lacks_keeps_its_senses(campaign, manager, ann):
    newer, old_keys = newer_dump(aboutir=()), [key("aboutir", n) for n in (1, 2, 3)]
    slot = claim(campaign, ann)[0]
    label(ann, slot, 2)

    with pytest.raises(PolysemeError, match="aboutir would be left with no sense"):
        manager.move(newer, dict.fromkeys(old_keys, DROP))
    manager.move(newer, dict.fromkeys(old_keys, KEEP))

    slot.refresh_from_db()
    assert slot.label.sense == campaign.lemmas.get(name="aboutir").senses()[1]
    assert slot.label.sense.gloss == gloss(2, "aboutir")


def test_a_move_and_the_revisions_round_it_are_undone_in_order(campaign, manager):
    grouping = manager.revise(draft_grouping, {"Ends": [juger(1), juger(4)]})
    move = manager.move(newer_dump())
    merge = manager.merge(1, 2)

    for blocked in (grouping, move):
        with pytest.raises(ConflictError, match="Undo that one first"):
            manager.undo(blocked)
    for revision in (merge, move, grouping):
        manager.undo(revision)
    assert (campaign.inventory.name, coarse_keys(campaign)) == ("verbs", {})


def test_the_campaigns_own_senses_are_kept_unless_the_manager_says_otherwise(campaign, manager):
    manager.split(4)

    _aboutir, alignment = align_campaign(campaign, newer_dump(order=(2, 1)))

    proposals = [alignment.proposal(match) for match in alignment.matches]
    assert proposals == [juger(2), juger(1), DROP, KEEP, KEEP]


@pytest.mark.parametrize("merged_gloss", ["", gloss(1)])
def test_a_merged_sense_is_never_taken_for_one_of_its_halves(labelled, manager, boss, merged_gloss):
    manager.revise(draft_merge, [juger(1), juger(2)], merged_gloss)
    before, newer = gold(labelled), newer_dump()

    page = Tab(browser_of(boss), f"/campaigns/verbs/senses/move/{newer.pk}/")
    assert page.values("//option[@selected]") == [KEEP]
    assert "made here" in page.text
    with pytest.raises(PolysemeError, match="sense 1 of juger"):
        manager.move(newer)
    manager.move(newer, {juger("r1"): KEEP})
    assert gold(labelled) == before


def test_the_examples_that_a_manager_added_follow_their_sense(campaign, manager, boss):
    own, dictionarys = "On le juge demain.", "Il faut juger au sens 2."
    examples = ExampleRecord(dictionarys, 8, 13), ExampleRecord(own, 6, 10)
    manager.revise(draft_rewording, juger(2), Wording(gloss(2), examples=examples))
    newer = newer_dump()

    page = Tab(browser_of(boss), f"/campaigns/verbs/senses/move/{newer.pk}/").press("Preview")
    assert f"kept for juger: {own}" in page.text
    for dump in (newer, newer_dump(order=(2, 1, 3, 4), name="newest")):
        manager.move(dump)
        found = {s.gloss: [e["text"] for e in s.examples] for s in manager.lemma.senses()}
        assert found == {gloss(1): [], gloss(2): [own], gloss(3): [], gloss(4): []}
        assert not any(sense.examples for sense in dump.senses.all())
