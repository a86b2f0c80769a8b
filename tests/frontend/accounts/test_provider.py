"""OpenID Connect, against a provider on loopback."""

import base64
import json

import pytest
import requests
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from joserfc import jwt
from joserfc.jwk import RSAKey

from annotation.campaigns.members import add_member
from annotation.labelling import team
from annotation.models import Identity, Role
from tests.annotation.accounts.test_invitations import works
from tests.builders import client_for, make_campaign, member
from tests.frontend.accounts.local_provider import running_provider


@pytest.fixture
def provider(settings):
    with running_provider(settings) as provider:
        yield provider


@pytest.fixture
def linked(provider, ann):
    return Identity.objects.create(user=ann, issuer=provider.issuer, subject=provider.subject)


def way_back(browser, start="/login/provider/", **form):
    """Go to the provider, and return the address to which it sends the browser back."""
    url = browser.post(start, form).context["url"]
    return requests.get(url, allow_redirects=False, timeout=30).headers["Location"]


def trip(browser, start="/login/provider/", **form):
    return browser.get(way_back(browser, start, **form))


def who_comes_in():
    browser = client_for(None)
    trip(browser)
    return get_user(browser) if browser.session.get("_auth_user_id") else None


def test_a_linked_identity_logs_in_until_it_is_unlinked(provider, ann):
    assert who_comes_in() is None
    assert trip(client_for(ann), "/account/provider/").url == "/account/"
    assert who_comes_in() == ann
    client_for(ann).post("/account/provider/unlink/")
    assert who_comes_in() is None


def test_an_invitation_is_accepted_with_an_identity(provider, campaign, boss):
    user, link = team.invite(member(campaign, boss), "newcomer", Role.ANNOTATOR)
    browser = client_for(None)
    trip(browser, f"{link}provider/")
    assert who_comes_in() == user
    assert not works(link)
    assert browser.post("/account/provider/unlink/").status_code == 409


def test_an_invitation_is_checked_again_on_the_way_back(provider, campaign, boss):
    user, link = team.invite(member(campaign, boss), "newcomer", Role.ANNOTATOR)
    browser = client_for(None)
    back = way_back(browser, f"{link}provider/")
    add_member(make_campaign("other"), user, Role.ANNOTATOR, actor=None)
    assert browser.get(back).status_code == 404
    assert not Identity.objects.exists()


def test_an_identity_opens_one_account(linked, campaign, boss):
    _user, link = team.invite(member(campaign, boss), "newcomer", Role.ANNOTATOR)
    assert trip(client_for(None), f"{link}provider/").status_code == 409
    assert works(link)
    assert trip(client_for(boss), "/account/provider/").status_code == 409
    assert Identity.objects.get() == linked


def test_no_name_address_or_other_issuer_matches_an_account(provider, ann):
    User.objects.update(email="ann@example.org")
    Identity.objects.create(user=ann, issuer="https://id.example", subject="ann")
    provider.subject = "ann"
    provider.claims = {
        "preferred_username": "ann",
        "email": "ann@example.org",
        "email_verified": True,
    }
    assert trip(client_for(None)).status_code == 403
    assert User.objects.count() == 1


def test_a_switched_off_account_stays_shut(linked):
    User.objects.update(is_active=False)
    assert trip(client_for(None)).status_code == 403


@pytest.mark.parametrize(
    "claims",
    [
        {"iss": "https://id.example"},
        {"aud": "another-client"},
        {"aud": "another-client", "azp": "polyseme"},
        {"nonce": "another"},
        {"exp": 1},
        {"sub": "subject-1\0"},
        {"sub": 1},
    ],
    ids=str,
)
def test_a_token_with_a_wrong_claim_is_refused(provider, linked, claims):
    provider.claims = claims
    assert trip(client_for(None)).status_code == 400


def test_a_token_that_the_provider_did_not_sign_is_refused(provider, linked):
    def unsigned(claims):
        parts = (json.dumps(part).encode() for part in ({"alg": "none"}, claims))
        return "".join(base64.urlsafe_b64encode(p).decode().rstrip("=") + "." for p in parts)

    def forged(claims):
        return jwt.encode({"alg": "RS256", "kid": "only"}, claims, RSAKey.generate_key(2048))

    provider.answer = {"userinfo": {"sub": provider.subject}}
    for provider.sign in (unsigned, forged, lambda claims: "nonsense", lambda claims: None):
        assert trip(client_for(None)).status_code == 400


def test_the_way_back_works_once_and_in_the_browser_that_left(linked, bea):
    browser, victim = client_for(None), client_for(bea)
    back = way_back(browser)
    way_back(victim, "/account/provider/")
    assert victim.get(back).status_code == 400
    assert browser.get(back).status_code == 302
    assert browser.get(back).status_code == 400


@pytest.mark.parametrize(
    ("wanted", "reached"), [("/account/", "/account/"), ("//example.org/", "/"), ("", "/")]
)
def test_the_login_goes_on_to_a_page_of_this_site_only(linked, wanted, reached):
    assert trip(client_for(None), next=wanted).url == reached


def test_a_refusal_or_a_wrong_setting_is_a_message(provider, linked, settings, caplog):
    browser = client_for(None)
    assert browser.get("/login/provider/callback/?error=access_denied").status_code == 400
    settings.OIDC_CLIENT_SECRET = "another"
    assert "Logging in with the University failed" in trip(browser).text
    settings.OIDC_ISSUER += "/"
    assert browser.post("/login/provider/").status_code == 400
    assert "does not match" in caplog.text
    settings.OIDC_ISSUER += "elsewhere"
    assert browser.post("/login/provider/").status_code == 400
