from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from annotation.campaigns.members import add_member, finish_lemma, set_roles
from annotation.labelling import team
from annotation.models import ApiToken, Role
from annotation.rules.policies import visible_lemmas
from core.errors import ConflictError, PolysemeError
from tests.builders import claim, client_for, command, label, label_all, member


def visible(campaign, user):
    return [lemma.name for lemma in visible_lemmas(member(campaign, user))]


def test_a_token_opens_the_api_and_is_not_stored(campaign):
    token = command("add_member", "verbs", "script", "--role", "annotator")["token"]
    for sent, status in ((token, 200), (ApiToken.objects.get().digest, 401)):
        headers = {"Authorization": f"Token {sent}"}
        response = client_for(None).get("/api/v1/campaigns/verbs/progress/", headers=headers)
        assert response.status_code == status


def test_one_bad_name_invites_nobody(campaign, boss):
    form = {"names": "good, not good", "role": "annotator"}
    response = client_for(boss).post("/campaigns/verbs/members/", form)
    assert "cannot be a user name" in response.text
    assert not User.objects.filter(username="good").exists()


def test_a_manager_who_annotates_sees_a_lemma_once_it_is_declared_finished(campaign, boss):
    assert visible(campaign, boss) == ["aboutir", "juger"]
    add_member(campaign, boss, Role.ANNOTATOR, actor=None)
    [slot] = claim(campaign, boss)
    assert visible(campaign, boss) == []
    finish_lemma(member(campaign, boss), slot.item.lemma)
    assert visible(campaign, boss) == ["aboutir"]
    assert {held.item.lemma.name for held in claim(campaign, boss, 10)} == {"juger"}


def test_dropping_the_annotator_role_to_look_gives_up_what_could_be_seen(campaign, ann, boss):
    add_member(campaign, boss, Role.ANNOTATOR, actor=None)
    [slot] = claim(campaign, boss)
    label(boss, slot, 1)
    label(ann, claim(campaign, ann)[0], 2)
    set_roles(member(campaign, boss), [Role.MANAGER], actor=boss)
    add_member(campaign, boss, Role.ANNOTATOR, actor=boss)
    with pytest.raises(ConflictError):
        label(boss, slot, 2)
    assert visible(campaign, boss) == ["aboutir"]


def test_a_removed_member_is_a_stranger_whose_labels_stay(campaign, ann):
    label(ann, claim(campaign, ann, 4)[0], 1)
    set_roles(member(campaign, ann), [], actor=None)
    assert campaign.assignments.filter(annotator=ann).get().label
    assert client_for(ann).get("/campaigns/verbs/").status_code == 404


def test_the_last_manager_stays(campaign, boss):
    with pytest.raises(ConflictError):
        set_roles(member(campaign, boss), [Role.ADJUDICATOR], actor=boss)


def test_a_leavers_work_goes_to_the_heir_unless_the_heir_has_the_item(campaign, ann, bea, boss):
    left = claim(campaign, ann, 5)
    for slot in claim(campaign, bea, 2):
        label(bea, slot, 1)
    people = [member(campaign, user) for user in (boss, ann, bea)]
    assert team.reassign_work(*people) == (3, 2)
    campaign.members.update(active_at=timezone.now() - timedelta(days=1))
    claim(campaign, ann)
    assert claim(campaign, bea, 0) == left[2:]
    with pytest.raises(PolysemeError):
        team.reassign_work(people[0], people[2], people[0])


def test_a_manager_releases_work_from_the_page(campaign, ann, boss):
    claim(campaign, ann, 5)
    url = f"/campaigns/verbs/members/{member(campaign, ann).pk}/work/"
    assert "5 items are back in the pool" in client_for(boss).post(url, follow=True).text
    assert not campaign.assignments.awaited().exists()


def test_the_command_gives_every_role_that_it_is_given(campaign, ann):
    label_all(campaign, ann)
    printed = command("add_member", "verbs", "cleo", "--role", "manager", "--role", "annotator")
    assert printed["roles"] == ["annotator", "manager"]
    assert not campaign.members.get(user__username="cleo").finished_units.exists()
