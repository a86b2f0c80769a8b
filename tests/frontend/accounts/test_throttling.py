from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from annotation.accounts.users import issue_token
from annotation.models import LoginAttempt
from core import limits
from tests.builders import client_for

RIGHT, WRONG, REFUSED = 302, 200, 429
TRIES = limits.LOGINS_A_NAME_AND_SOURCE


def log_in(name, password=None, *, address="192.0.2.1", browser=None, door="/login/", **meta):
    form = {"username": name, "password": password or f"{name}'s password"}
    return (browser or Client()).post(door, form, REMOTE_ADDR=address, **meta).status_code


def guess(name, times=TRIES, **options):
    return [log_in(name, "a guess", **options) for _ in range(times)]


@pytest.mark.parametrize("door", ["/login/", "/admin/login/"])
def test_guesses_run_out_for_a_while_at_every_door(root, door):
    assert guess("root", TRIES + 1, door=door) == [WRONG] * TRIES + [REFUSED]
    assert log_in("root", door="/login/") == log_in("root", door="/admin/login/") == REFUSED
    LoginAttempt.objects.update(created_at=timezone.now() - timedelta(minutes=16))
    assert log_in("root", door=door) == RIGHT
    assert not LoginAttempt.objects.exists()


def test_a_name_with_no_account_and_another_spelling_are_treated_alike(db):
    assert guess("nobody") + guess("NoBody", 1) == [WRONG] * TRIES + [REFUSED]


def test_one_typist_locks_out_neither_the_lab_nor_themselves_elsewhere(ann, bea, monkeypatch):
    monkeypatch.setattr(limits, "LOGINS_AN_ADDRESS", TRIES + 1)
    guess("ann", 2 * TRIES)
    assert log_in("bea") == RIGHT
    assert log_in("ann", address="192.0.2.2") == RIGHT


def test_guesses_from_many_addresses_run_out_but_spare_the_owners_browser(ann, bea, monkeypatch):
    monkeypatch.setattr(limits, "LOGINS_A_NAME", 3)
    own, attackers = Client(), Client()
    assert log_in("ann", browser=own) == log_in("bea", browser=attackers) == RIGHT
    own.post("/logout/")
    answers = [log_in("ann", "a guess", address=f"192.0.2.{n}") for n in range(4)]
    assert answers == [WRONG] * 3 + [REFUSED]
    assert log_in("ann", browser=attackers) == REFUSED
    assert log_in("ann", browser=own) == RIGHT
    assert guess("ann", TRIES + 1, browser=own)[-2:] == [WRONG, REFUSED]


def test_guesses_at_many_names_run_out_and_a_login_does_not_renew_them(ann, monkeypatch):
    monkeypatch.setattr(limits, "LOGINS_AN_ADDRESS", 3)
    assert guess("a", 1) + guess("b", 1) + [log_in("ann")] == [WRONG, WRONG, RIGHT]
    assert guess("c", 1) + guess("d", 1) == [WRONG, REFUSED]


@pytest.mark.parametrize(
    ("behind_proxy", "first", "second", "answer"),
    [
        (False, "192.0.2.7", "192.0.2.8", REFUSED),
        (True, "192.0.2.7", "192.0.2.8", RIGHT),
        (True, "192.0.2.1, 192.0.2.7", "192.0.2.2, 192.0.2.7", REFUSED),
        (True, "2001:db8::1", "2001:db8::2", REFUSED),
        (True, "::ffff:192.0.2.7", "::ffff:192.0.2.8", RIGHT),
        (True, "nonsense", "more nonsense", REFUSED),
    ],
)
def test_only_the_proxy_can_say_whose_address_it_is(
    ann, settings, monkeypatch, behind_proxy, first, second, answer
):
    monkeypatch.setattr(limits, "LOGINS_A_NAME_AND_SOURCE", 1)
    settings.BEHIND_TLS_PROXY = behind_proxy
    guess("ann", 1, HTTP_X_FORWARDED_FOR=first)
    assert log_in("ann", HTTP_X_FORWARDED_FOR=second) == answer


def test_guesses_sent_at_once_all_count(transactional_db):
    def one_guess(_):
        try:
            return log_in("ann", "a guess")
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert 0 < list(pool.map(one_guess, range(24))).count(WRONG) <= TRIES


def test_changing_a_password_takes_no_more_guesses(root):
    browser, new = client_for(root), "une phrase de passe"
    form = {"old_password": "a guess", "new_password1": new, "new_password2": new}
    answers = [browser.post("/password/", form).status_code for _ in range(TRIES + 1)]
    assert answers == [WRONG] * TRIES + [REFUSED]
    form["old_password"] = "root's password"
    assert browser.post("/admin/password_change/", form).url == "/account/"
    assert log_in("root") == RIGHT


def test_the_api_takes_no_password_and_pays_nothing_for_throttling(campaign, ann):
    url, statements = "/api/v1/campaigns/verbs/progress/", []
    basic = "Basic YW5uOmFubidzIHBhc3N3b3Jk"
    assert Client().get(url, headers={"Authorization": basic}).status_code == 401
    by_cookie, token = client_for(ann), {"Authorization": f"Token {issue_token(ann)}"}
    with connection.execute_wrapper(lambda run, sql, *a: statements.append(sql) or run(sql, *a)):
        assert by_cookie.get(url).status_code == Client().get(url, headers=token).status_code == 200
    assert statements
    assert not [sql for sql in statements if LoginAttempt._meta.db_table in sql]
