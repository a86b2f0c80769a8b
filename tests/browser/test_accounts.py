"""Accounts in a browser, where the content security policy is enforced."""

from django.contrib.auth.models import User
from playwright.sync_api import expect

from tests.browser.chromium import assert_accessible
from tests.frontend.accounts.local_provider import running_provider


def test_from_the_administrators_link_to_a_login_through_the_provider(
    page_for, new_page, settling_server, settings
):
    settings.SITE_URL = settling_server.url
    administrator = page_for(User.objects.create_superuser("root", password="root's password"))
    administrator.goto("/accounts/")
    assert_accessible(administrator)
    administrator.get_by_role("link", name="Add an account").click()
    administrator.get_by_label("Username").fill("newcomer")
    administrator.get_by_label("Disabled").check()
    administrator.get_by_role("button", name="Save", exact=True).click()
    # The admin site's scripts build this control.
    expect(administrator.locator("#id_user_permissions_input")).to_be_visible()
    administrator.goto("/accounts/")
    administrator.get_by_role("link", name="newcomer").click()
    administrator.get_by_role("button", name="New link").click()
    link = administrator.get_by_label("The link, shown only now").input_value()
    assert_accessible(administrator)
    # The link outlives this.
    administrator.reload()

    with running_provider(settings):
        page = new_page(settling_server.url)
        page.goto(link)
        page.get_by_role("button", name="Continue with the University").click()
        page.locator("summary", has_text="newcomer").click()
        page.get_by_role("button", name="Log out").click()
        page.goto("/account/")
        page.get_by_role("button", name="Continue with the University").click()
        page.get_by_label("What the token is for").fill("notebook")
        page.get_by_role("button", name="Make a token").click()
        expect(page.get_by_label("Your new token")).to_be_focused()
        assert_accessible(page)

    page.context.clear_cookies(name="csrftoken")
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_role("heading")).to_have_text("This form is out of date")
