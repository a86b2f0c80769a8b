"""Passwords, tokens and reset links: one's own, and the administrator's hand in everyone's."""

import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission, User
from django.core.management import CommandError
from django.utils import timezone

from annotation.accounts.invitations import renew_invitation
from annotation.accounts.users import issue_token, token_owner
from annotation.models import ApiToken, Identity, Invitation
from core import limits
from tests.annotation.accounts.test_invitations import PASSWORD, accept, works
from tests.builders import client_for, command


def shown_secret(response):
    assert "no-store" in response["Cache-Control"]
    return re.search(r'id="secret" value="(.*?)"', response.text)[1]


def is_logged_in(browser):
    return browser.get("/account/").status_code == 200


def test_a_new_password_ends_the_other_sessions(ann):
    here, elsewhere = client_for(ann), client_for(ann)
    assert here.post("/password/", {"old_password": "ann's password", **PASSWORD}).url
    assert is_logged_in(here)
    assert not is_logged_in(elsewhere)


def test_a_token_is_shown_once_and_works_until_it_is_revoked(ann, bea):
    browser = client_for(ann)
    token = shown_secret(browser.post("/account/", {"name": "<b>notebook</b>"}))
    page = browser.get("/account/").text
    assert "&lt;b&gt;notebook" in page
    assert token not in page + str(ApiToken.objects.values().get())
    revoke = f"/account/tokens/{ApiToken.objects.get().pk}/revoke/"
    assert client_for(bea).post(revoke).status_code == 404
    assert token_owner(token) == ann
    browser.post(revoke)
    assert token_owner(token) is None


def test_tokens_are_bounded_and_not_for_the_demos_visitors(ann, monkeypatch):
    monkeypatch.setattr(limits, "TOKENS_AN_ACCOUNT", 1)
    people = ann, ann, User.objects.create_user("demo-manager")
    answers = [client_for(user).post("/account/", {"name": "x"}).status_code for user in people]
    assert answers == [200, 409, 403]


def test_the_administrator_revokes_anyones_token(campaign, ann, boss, root):
    token = issue_token(ann)
    url = f"/accounts/{ann.pk}/tokens/{ApiToken.objects.get().pk}/revoke/"
    assert url in client_for(root).get(f"/accounts/{ann.pk}/").text
    assert client_for(boss).post(url).status_code == 403
    assert token_owner(token) == ann
    client_for(root).post(url)
    assert token_owner(token) is None


def test_a_reset_shuts_out_whoever_had_the_account_but_only_once_it_is_used(ann, root):
    session, token = client_for(ann), issue_token(ann)
    Identity.objects.create(user=ann, issuer="https://id.example", subject="1")
    link = shown_secret(client_for(root).post(f"/accounts/{ann.pk}/"))
    assert is_logged_in(session)
    assert is_logged_in(accept(link))
    assert not works(link)
    assert not is_logged_in(session)
    assert token_owner(token) is None
    assert not Identity.objects.exists()
    assert User.objects.get(pk=ann.pk).check_password(PASSWORD["new_password1"])


def test_a_reset_link_ends_in_two_days_or_at_the_next_link_or_password(ann):
    first, second = (command("reset_password", "ANN")["link"] for _ in range(2))
    assert (works(first), works(second)) == (False, True)
    assert Invitation.objects.get().expires_at < timezone.now() + timedelta(days=2)
    client_for(ann).post("/password/", {"old_password": "ann's password", **PASSWORD})
    assert not works(second)
    with pytest.raises(CommandError, match="No account is named “anne”"):
        command("reset_password", "anne")


def test_a_reset_link_dies_with_its_administrators_rights(ann, root):
    link = renew_invitation(ann, by=root)
    User.objects.update(is_superuser=False)
    assert not works(link)


def test_the_list_finds_names_whatever_is_typed(ann, bea, root):
    page = client_for(root).get("/accounts/", {"q": " AN\0", "page": "9" * 30})
    assert list(page.context["page"]) == [ann]


def test_no_right_short_of_the_administrators_opens_the_admin_site(boss, ann):
    User.objects.filter(pk=boss.pk).update(is_staff=True)
    boss.user_permissions.set(Permission.objects.all())
    form = {"password1": "une phrase", "password2": "une phrase", "usable_password": "true"}
    response = client_for(boss).post(f"/admin/auth/user/{ann.pk}/password/", form)
    assert response.url.startswith("/admin/login/")


def test_the_admin_site_makes_no_second_spelling_of_a_name(root):
    User.objects.create_user("hélène")
    for name in ("HÉLÈNE", "r\u043eot", "new"):
        form = {"username": name, "usable_password": "false"}
        client_for(root).post("/admin/auth/user/add/", form)
    assert {user.username for user in User.objects.all()} == {"root", "hélène", "new"}


def test_an_erased_account_is_not_offered_for_erasing_again(ann, root):
    browser, url = client_for(root), f"/accounts/{ann.pk}/"
    assert "Erase for good" in browser.get(url).text
    page = browser.post(f"{url}erase/", {"name": ann.username}, follow=True).text
    assert "The account is erased." in page
    assert "Erase for good" not in page


def test_a_name_logs_in_however_it_is_spelt(db):
    User.objects.create_user("Éloïse", password="her password")
    for name in ("éloïse", "E\u0301LOI\u0308SE"):
        form = {"username": name, "password": "her password"}
        assert client_for(None).post("/login/", form).status_code == 302
    assert client_for(None).post("/login/", form | {"password": "HER PASSWORD"}).status_code == 200
