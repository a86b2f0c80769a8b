"""One-time links, and every road by which a manager might try to become a colleague."""

import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission, User
from django.utils import timezone

from annotation.accounts.invitations import first_administrator_link, issue_invitation
from annotation.accounts.users import find_or_create_account, issue_token
from annotation.campaigns.members import add_member, set_roles
from annotation.demo.access import demo_link
from annotation.demo.loading import load_demo
from annotation.importing.authors import BY_NAME
from annotation.labelling import team
from annotation.models import Identity, Invitation, Role
from core.errors import ForbiddenError, PolysemeError
from tests.builders import client_for, command, label_all, make_campaign, member

PASSWORD = {"new_password1": "une phrase de passe", "new_password2": "une phrase de passe"}


def works(link):
    return client_for(None).get(link).status_code == 200


def accept(link):
    browser = client_for(None)
    assert browser.post(link, PASSWORD).status_code == 302
    return browser


@pytest.fixture
def manager(campaign, boss):
    return member(campaign, boss)


@pytest.fixture
def other_manager(stranger):
    return add_member(make_campaign("other"), stranger, Role.MANAGER, actor=None)


def test_an_invitation_works_once_and_opening_it_does_not_spend_it(campaign):
    printed = command("add_member", "verbs", "newcomer", "--role", "annotator")
    assert works(printed["invitation"])
    assert accept(printed["invitation"]).get("/campaigns/verbs/").status_code == 200
    assert client_for(None).post(printed["invitation"], PASSWORD).status_code == 404
    headers = {"Authorization": f"Token {printed['token']}"}
    assert (
        client_for(None).get("/api/v1/campaigns/verbs/progress/", headers=headers).json()["state"]
    )


def test_an_invitation_expires(manager):
    _user, link = team.invite(manager, "newcomer", Role.ANNOTATOR)
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert client_for(None).post(link, PASSWORD).status_code == 404


def test_a_new_link_replaces_the_old_one_in_any_of_the_managers_campaigns(manager, boss):
    user, first = team.invite(manager, "newcomer", Role.ANNOTATOR)
    second_campaign = add_member(make_campaign("second"), boss, Role.MANAGER, actor=None)
    team.invite(second_campaign, "newcomer", Role.ANNOTATOR)
    assert works(first)
    assert works(team.invite_again(second_campaign, user))
    assert not works(first)


def test_the_first_administrator_is_invited_until_there_is_one(db):
    first_administrator_link()
    accept(first_administrator_link())
    assert User.objects.get().is_superuser
    assert first_administrator_link() is None


def test_no_invitation_opens_an_account_that_has_an_owner(manager, stranger):
    through_provider = User.objects.create_user("sso")
    Identity.objects.create(user=through_provider, issuer="https://id.example", subject="1")
    for user in (stranger, through_provider):
        assert team.invite(manager, user.username, Role.ANNOTATOR) == (user, None)
        command("add_member", "verbs", user.username, "--role", "adjudicator")
        with pytest.raises(ForbiddenError):
            team.invite_again(manager, user)
    assert not Invitation.objects.exists()


_GAINS = {
    "a token": lambda user, campaign: issue_token(user),
    "labels": lambda user, campaign: label_all(campaign, user),
    "another campaign": lambda user, campaign: add_member(
        make_campaign("other"), user, Role.ANNOTATOR, actor=None
    ),
    "the administrator's link": lambda user, campaign: issue_invitation(user, by=None),
    "the site": lambda user, campaign: User.objects.filter(pk=user.pk).update(is_superuser=True),
    "a permission": lambda user, campaign: user.user_permissions.add(
        Permission.objects.get(codename="add_campaign")
    ),
}


@pytest.mark.parametrize("gain", _GAINS)
def test_a_kept_link_dies_when_the_account_gains_something(campaign, manager, gain):
    user, kept = team.invite(manager, "colleague", Role.ANNOTATOR)
    assert works(kept)
    _GAINS[gain](user, campaign)
    user.refresh_from_db()
    assert client_for(None).post(kept, PASSWORD).status_code == 404
    with pytest.raises(ForbiddenError):
        team.invite_again(manager, user)


def test_a_link_dies_with_its_managers_role(campaign, manager, judge):
    _user, kept = team.invite(manager, "colleague", Role.ANNOTATOR)
    add_member(campaign, judge, Role.MANAGER, actor=None)
    set_roles(manager, [Role.ANNOTATOR], actor=judge)
    assert not works(kept)


def test_adding_an_account_that_waits_for_its_owner_gives_no_link(manager, other_manager):
    team.invite(other_manager, "invited-elsewhere", Role.ANNOTATOR)
    find_or_create_account("imported")
    first_administrator_link()
    for name in ("invited-elsewhere", "imported", "admin"):
        user, link = team.invite(manager, name, Role.ANNOTATOR)
        assert link is None
        url = f"/campaigns/verbs/members/{member(manager.campaign, user).pk}/invitation/"
        assert client_for(manager.user).post(url).status_code == 403


def test_a_manager_is_warned_before_adding_a_name_that_another_one_took(manager, other_manager):
    squatter, link = team.invite(other_manager, "alice", Role.ANNOTATOR)
    browser = accept(link)
    form = {"names": "Alice", "role": "adjudicator"}
    warning = client_for(manager.user).post("/campaigns/verbs/members/", form).text
    assert "<strong>alice</strong>, invited by stranger" in warning
    assert browser.get("/campaigns/verbs/").status_code == 404
    form["checked"] = re.search(r'name="checked" value="(.*?)"', warning)[1]
    client_for(manager.user).post("/campaigns/verbs/members/", form)
    assert member(manager.campaign, squatter).is_adjudicator


@pytest.mark.parametrize("spelling", ["HÉLÈNE", "he\u0301le\u0300ne", "ｈélène", " Hélène "])
def test_another_spelling_of_a_name_is_the_same_account(manager, spelling):
    owner = User.objects.create_user("hélène", password="hers")
    assert team.invite(manager, spelling, Role.ANNOTATOR) == (owner, None)


@pytest.mark.parametrize("look_alike", ["\u0430nn", "b\u03bfss", "ann\u3164", "ann\u200b"])
def test_a_name_made_to_look_like_another_is_refused(manager, look_alike):
    with pytest.raises(PolysemeError, match="cannot be a user name"):
        team.invite(manager, look_alike, Role.ANNOTATOR)
    assert team.invite(manager, "иван@example.org", Role.ANNOTATOR)[1]


def test_a_file_cannot_name_one_account_in_two_ways():
    with pytest.raises(PolysemeError, match="“Ann” and “ann” would be the same account"):
        BY_NAME.user_names(["ann", "Ann"])


def test_the_demo_takes_over_nobodys_account(manager):
    team.invite(manager, "Demo-Manager", Role.ANNOTATOR)
    with pytest.raises(PolysemeError, match="An account of yours"):
        load_demo()


@pytest.mark.parametrize("change", [{"password": "md5$x$y"}, {"is_superuser": True}])
def test_the_demos_link_opens_no_account_that_became_someones(db, change):
    visitor = User.objects.create_user("demo-annotator")
    add_member(make_campaign("demo"), visitor, Role.ANNOTATOR, actor=None)
    assert client_for(None).get(demo_link()).status_code == 302
    User.objects.update(**change)
    assert client_for(None).get(demo_link()).status_code == 404
