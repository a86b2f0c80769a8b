"""A manager who still annotates learns nothing of colleagues' labels from what they may do."""

import re

import pytest

from annotation.campaigns.members import add_member
from annotation.labelling import team
from annotation.models import Role
from annotation.revisions.drafting import draft_retirement
from core.errors import ConflictError
from tests.annotation.adjudication.acts import finish
from tests.annotation.revisions.acts import Manager, answer_juger, juger
from tests.builders import client_for, member


@pytest.fixture
def blind(campaign, ann, bea):
    """Ann manages too, and bea has given sense 4 to two items."""
    add_member(campaign, ann, Role.MANAGER, actor=None)
    answer_juger(campaign, bea, [1, 4, 1, 4, 1])
    return Manager(campaign, ann)


def test_they_cannot_withdraw_answers_or_bring_them_back(campaign, blind, ann, boss):
    with pytest.raises(ConflictError, match="finished"):
        blind.revise(draft_retirement, juger(4))
    with pytest.raises(ConflictError, match="finished"):
        blind.undo(blind.merge(2, 3))
    split = Manager(campaign, boss).split(4)
    with pytest.raises(ConflictError, match="finished"):
        blind.undo(split)
    finish(campaign, ann, "juger")
    assert blind.undo(split).effect["labels_restored"] == 2


def test_they_can_while_every_answer_is_their_own(campaign, ann):
    add_member(campaign, ann, Role.MANAGER, actor=None)
    answer_juger(campaign, ann, [4])
    assert Manager(campaign, ann).split(4).effect["labels_withdrawn"] == 1


def test_the_team_does_not_show_what_a_colleagues_revision_withdrew(
    campaign, blind, ann, bea, boss
):
    def counts(user):
        page = client_for(user).get("/campaigns/verbs/members/").text
        return re.findall(r'<td class="number">(\d+)', page)

    before = {user: counts(user) for user in (ann, boss)}
    Manager(campaign, boss).revise(draft_retirement, juger(4))
    assert counts(ann) == before[ann]
    assert counts(boss) != before[boss]
    team.reassign_work(blind.member, member(campaign, bea), blind.member)
    assert not campaign.assignments.filter(annotator=ann, item__lemma__name="juger").exists()
    assert campaign.assignments.filter(annotator=bea, item__lemma__name="juger").count() == 5
