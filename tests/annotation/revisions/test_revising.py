import pytest

from annotation.adjudication.decisions import Verdict, decide
from annotation.answers import MISSING_SENSE
from annotation.campaigns.lifecycle import create_campaign, set_status
from annotation.campaigns.members import add_member, finish_lemma
from annotation.campaigns.sampling import Sampling
from annotation.models import Assignment, Campaign, Decision, Exercise, Label, Role
from annotation.revisions import drafting
from annotation.revisions.applying import (
    apply_revision,
    exercises_cut_off,
    preview_revision,
)
from annotation.revisions.groups import coarse_keys
from annotation.revisions.inbox import proposed_items, refer_stranded_items, stranded_items
from annotation.rules.items import put_in_force
from core.errors import ConflictError, ForbiddenError, PolysemeError
from senses.editing import Wording
from senses.models import Inventory
from tests.annotation.revisions.acts import (
    Manager,
    answer_juger,
    awaited,
    gloss,
    gold,
    items_of,
    juger,
    said,
)
from tests.builders import label, member

MERGED = f"{gloss(2)} {gloss(3)}"


def rule(judge, item, *answers, **details):
    return decide(adjudicator=judge, item_id=item.pk, verdict=Verdict(answers, **details)).item


def test_labels_follow_a_sense_that_is_reworded_and_renumbered(labelled, manager, ann):
    revision = manager.revise(drafting.draft_rewording, juger(2), Wording("Estimer.", "7"))

    assert manager.offered() == [
        ("1", gloss(1)),
        ("3", gloss(3)),
        ("4", gloss(4)),
        ("7", "Estimer."),
    ]
    assert said(labelled, ann)[1:3] == ["Estimer.", "Estimer."]
    assert gold(labelled)[1] == "Estimer."
    assert not revision.effect
    assert not awaited(labelled, ann)


def test_merge_and_split_lose_nothing_and_only_the_split_sense_returns(labelled, manager, ann, bea):
    before = set(Label.objects.values_list("pk", "item", "annotator", "answer"))

    merge, split = manager.merge(2, 3), manager.split(4)

    assert before <= set(Label.objects.values_list("pk", "item", "annotator", "answer"))
    assert gold(labelled) == [gloss(1), MERGED, MERGED, "open", "open"]
    assert [slot.item for slot in awaited(labelled, ann)] == items_of(labelled)[3:]
    assert [slot.item for slot in awaited(labelled, bea)] == items_of(labelled)[3:4]
    assert said(labelled, bea, "blind_label") == [gloss(1), MERGED, MERGED, None, gloss(1)]
    assert merge.effect == {"labels_carried": 4, "disputes_ended": 1}
    assert split.effect == {"labels_withdrawn": 3, "items_returned": 2}

    part = next(iter(split.predecessors))
    answer_juger(labelled, ann, [part, part])
    answer_juger(labelled, bea, [part])
    assert gold(labelled)[3:] == ["Une part.", "disputed"]
    assert said(labelled, ann, "blind_label")[3:] == ["Une part.", "Une part."]


def test_undoing_gives_everyone_their_own_answers_back(labelled, manager, ann, bea, judge):
    rule(judge, items_of(labelled)[2], juger(3))
    rule(judge, items_of(labelled)[4], juger(4), reason="See the object.")

    def state():
        labels = [said(labelled, u, f) for u in (ann, bea) for f in ("label", "blind_label")]
        return manager.offered(), gold(labelled), labels

    before = state()
    merge, split = manager.merge(2, 3), manager.split(4)
    retirement = manager.revise(drafting.draft_retirement, next(iter(merge.predecessors)))
    assert gold(labelled) == [gloss(1), "open", "open", "open", "open"]

    with pytest.raises(ConflictError, match="Undo that one first"):
        manager.undo(merge)
    for revision in (retirement, split, merge):
        manager.undo(revision)
    assert state() == before
    assert items_of(labelled)[4].decision.reason == "See the object."
    with pytest.raises(ConflictError, match="undone already"):
        manager.undo(merge)


def test_undoing_keeps_what_was_answered_since_where_it_can(campaign, manager, ann):
    merge, split = manager.merge(2, 3), manager.split(4)
    answer_juger(campaign, ann, [*merge.predecessors, *split.predecessors])

    manager.undo(split)
    manager.undo(merge)

    # Either part is a case of the whole, but the merged sense does not say which half was meant.
    assert said(campaign, ann)[:3] == [None, gloss(4), gloss(4)]


def test_overruled_labels_do_not_become_gold_when_the_ruling_goes(labelled, manager, judge):
    rule(judge, items_of(labelled)[0], juger(3))

    revision = manager.split(3)
    manager.merge(1, 2)

    assert revision.effect["decisions_withdrawn"] == 1
    assert gold(labelled)[0] == "disputed"


def test_two_accepted_senses_merge_into_one_answer(labelled, manager, judge):
    item = rule(judge, items_of(labelled)[2], juger(2), juger(3))

    manager.merge(2, 3)

    item.refresh_from_db()
    labelled.refresh_from_db()
    assert gold(labelled)[2] == MERGED
    assert (item.decision.adjudicator, item.needs_review) == (judge, False)


def test_imported_gold_without_slots_gets_some_when_it_returns(campaign, manager, ann):
    item = items_of(campaign)[0]
    item.assignments.all().delete()
    imported = Decision(
        item=item, kind="imported", answers=[juger(4)], inventory=campaign.inventory
    )
    put_in_force([imported])

    manager.split(4)

    assert awaited(campaign, ann)[0].item == item


def test_agreement_keeps_the_blind_answer_of_someone_who_was_sent_back(
    labelled, manager, ann, judge
):
    rule(judge, items_of(labelled)[2], action="send_back")
    label(ann, awaited(labelled, ann)[0], 1)

    manager.merge(2, 3)

    assert (said(labelled, ann)[2], said(labelled, ann, "blind_label")[2]) == (gloss(1), MERGED)
    assert items_of(labelled)[2].labels.filter(annotator=ann).last().answer == juger(1)


def test_a_first_choice_stays_the_one_that_agreement_counts(campaign, manager, ann):
    Campaign.objects.update(suggestions=Campaign.Suggestions.AFTER)
    slot = answer_juger(campaign, ann, [2])[0]
    label(ann, slot, 4)

    manager.merge(2, 3)
    manager.undo(manager.split(4))

    assert (said(campaign, ann)[0], said(campaign, ann, "blind_label")[0]) == (gloss(4), MERGED)


def test_a_finished_annotators_slots_go_to_someone_else(labelled, manager, ann, stranger):
    finish_lemma(member(labelled, ann), manager.lemma)
    add_member(labelled, stranger, Role.ANNOTATOR, actor=None)

    revision = manager.split(4)

    assert not awaited(labelled, ann)
    assert [slot.item for slot in awaited(labelled, stranger)] == items_of(labelled)[3:]
    assert "items_stranded" not in revision.effect
    manager.undo(revision)
    assert said(labelled, ann)[3:] == [gloss(4), gloss(4)]


def test_items_that_nobody_can_label_go_to_an_adjudicator(labelled, manager, ann, bea, judge):
    for user in (ann, bea):
        finish_lemma(member(labelled, user), manager.lemma)

    revision = manager.split(4)

    assert revision.effect["items_stranded"] == 2
    assert len(stranded_items(manager.member, manager.lemma)) == 2
    assert refer_stranded_items(manager.member, manager.lemma) == 2
    rule(judge, items_of(labelled)[3], next(iter(revision.predecessors)))
    assert gold(labelled)[3:] == ["Une part.", "disputed"]


def test_proposals_become_a_sense_in_one_step(campaign, manager, ann, bea):
    answer_juger(campaign, ann, [MISSING_SENSE] * 3, proposed_gloss="Jauger.")
    answer_juger(campaign, bea, [MISSING_SENSE, 1, MISSING_SENSE])
    first, second, third = items_of(campaign)[:3]
    assert set(proposed_items(manager.member)) == {first, second, third}

    revision = manager.revise(
        drafting.draft_addition, Wording("Jauger."), from_items=[first.pk, second.pk]
    )

    assert gold(campaign)[:3] == ["Jauger.", "disputed", MISSING_SENSE]
    assert list(proposed_items(manager.member)) == [third]
    manager.undo(revision)
    assert said(campaign, ann)[:3] == [MISSING_SENSE] * 3


@pytest.mark.parametrize(("ask_again", "expected"), [(False, MISSING_SENSE), (True, None)])
def test_a_new_sense_returns_items_only_on_request(campaign, manager, ann, ask_again, expected):
    answer_juger(campaign, ann, [MISSING_SENSE, 1])

    manager.revise(drafting.draft_addition, Wording("Jauger."), ask_again=ask_again)

    assert said(campaign, ann)[:2] == [expected, gloss(1)]
    assert manager.offered()[-1] == ("5", "Jauger.")


def test_a_revision_leaves_other_campaigns_their_senses(campaign, manager, boss):
    def sharing(name):
        other = Campaign(name=name, inventory_id=campaign.inventory_id)
        create_campaign(other, list(campaign.corpora.all()), Sampling(), manager=boss)
        return Manager(other, boss)

    first, imported = sharing("first"), manager.offered()
    Exercise.objects.create(item=first.lemma.items.first(), source=items_of(campaign)[0])
    assert exercises_cut_off(drafting.draft_retirement(manager.lemma, juger(1))) == 1
    manager.merge(2, 3)
    second, merged = sharing("second"), manager.offered()
    manager.split(4)
    manager.split(1)

    assert (first.offered(), second.offered()) == (imported, merged)
    assert Inventory.objects.count() == 3
    assert campaign.lemmas.get(name="aboutir").senses()[0].examples[0]["start"] == 8
    assert set(campaign.inventory.entries.values_list("lemma", flat=True)) == {"juger"}


def test_a_stale_draft_changes_nothing_and_leaves_no_copy(labelled, manager):
    stale_member = manager.member
    stale = drafting.draft_retirement(manager.lemma, juger(1))
    manager.merge(2, 3)

    with pytest.raises(ConflictError, match="revised meanwhile"):
        apply_revision(stale_member, stale)

    assert Inventory._base_manager.count() == 2
    assert not Assignment.objects.filter(item__lemma__name="juger", label=None).exists()


def test_only_a_manager_revises_and_only_groups_change_once_closed(campaign, manager, judge):
    with pytest.raises(ForbiddenError):
        apply_revision(member(campaign, judge), drafting.draft_retirement(manager.lemma, juger(1)))
    set_status(campaign, Campaign.Status.CLOSED, actor=None)

    with pytest.raises(ConflictError, match="closed"):
        manager.merge(2, 3)
    manager.revise(drafting.draft_grouping, {"Tout.": [juger(1), juger(2)]})
    assert len(coarse_keys(campaign)["juger"]) == 2


def test_a_manager_who_still_labels_learns_nothing(campaign, manager, ann, boss):
    add_member(campaign, boss, Role.ANNOTATOR, actor=None)
    answer_juger(campaign, ann, [MISSING_SENSE, 4])
    draft = drafting.draft_retirement(manager.lemma, juger(4))

    assert preview_revision(manager.member, draft) is None
    assert not proposed_items(manager.member)
    finish_lemma(manager.member, manager.lemma)
    assert preview_revision(manager.member, draft)["items_returned"] == 1


def test_groups_follow_their_senses(campaign, manager):
    manager.revise(drafting.draft_grouping, {"A": [juger(1), juger(2)], "B": [juger(3), juger(4)]})
    grouped = coarse_keys(campaign)["juger"]
    assert Inventory.objects.count() == 1

    split, merge = manager.split(4), manager.merge(2, 3)

    parts = dict.fromkeys(split.predecessors, grouped[juger(4)])
    assert coarse_keys(campaign)["juger"] == {juger(1): grouped[juger(1)], **parts}
    manager.undo(merge)
    manager.undo(split)
    assert coarse_keys(campaign)["juger"] == grouped
    manager.revise(drafting.draft_grouping, {"Renamed": [juger(1), juger(2)]})
    assert set(coarse_keys(campaign)["juger"].values()) == {grouped[juger(1)]}
    with pytest.raises(PolysemeError, match="one group only"):
        drafting.draft_grouping(manager.lemma, {"A": [juger(1)], "B": [juger(1)]})
