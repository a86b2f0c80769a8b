from annotation.accounts.users import create_account
from annotation.labelling.team import reassign_work
from tests.builders import claim, client_for, label, member
from tests.tabs import Tab, browser_of

MEMBERS = "/campaigns/verbs/members/"


def test_a_switched_off_account_is_shown_so_and_gives_up_its_items(campaign, ann, bea, boss, root):
    claim(campaign, bea, 3)
    reassign_work(*(member(campaign, user) for user in (boss, bea, ann)))
    client_for(root).post(f"/admin/auth/user/{ann.pk}/change/", {})
    assert not campaign.assignments.filter(annotator=ann).exists()
    page = Tab(browser_of(boss), MEMBERS).page
    assert page.xpath("//th[span='Switched off']")[0].text.strip() == "ann"
    assert "needs 1 more annotator" in Tab(browser_of(boss), "/campaigns/verbs/").text


def test_a_manager_is_told_what_labelling_costs_before_it_is_done(campaign, ann, boss):
    label(ann, claim(campaign, ann)[0], 1)
    page = Tab(browser_of(boss), MEMBERS)
    inviting = page.press("Invite", names="boss", role="annotator")
    asking = page.press("Save", nth=3, roles=["annotator", "manager"])
    for warned in (inviting, asking):
        assert "on some lemmas (1), and will never be able to label those" in warned.text
    assert not member(campaign, boss).is_annotator
    page = asking.press("Change the roles")
    assert member(campaign, boss).is_annotator
    assert "This cannot be undone" in page.press("Save", nth=3, roles="manager").text


def test_the_overview_gives_no_count_while_every_lemma_is_hidden(campaign, boss):
    client_for(boss).post(
        f"{MEMBERS}{member(campaign, boss).pk}/roles/", {"roles": ["annotator", "manager"]}
    )
    text = Tab(browser_of(boss), "/campaigns/verbs/").text
    assert "2 lemmas are left out" in text
    assert "Awaiting labels" not in text


def test_inviting_an_imported_annotator_says_that_they_cannot_log_in(campaign, boss, stranger):
    create_account("marie")
    text = Tab(browser_of(boss), MEMBERS).press("Invite", names="marie, stranger").text
    assert "marie is in the team, but has no password" in text
    assert "stranger already has an account, and will find the campaign" in text
