"""A form that is sent again gives its first result, and a changed one does its own work."""

import threading
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.db.models import F

from annotation.labelling import team
from annotation.models import ApiToken, Campaign, Invitation, Job, Revision, SentForm, Upload
from annotation.site.backups.tables import TRANSIENT
from core import limits
from tests.builders import run_jobs
from tests.tabs import Tab, browser_of

MEMBERS, RULES = "/campaigns/verbs/members/", "/campaigns/verbs/rules/"


@pytest.fixture
def manager(campaign, boss):
    return browser_of(boss)


def links(tab):
    return tab.values("//input[@readonly]")


def table(text):
    return SimpleUploadedFile(
        "mine.csv", f"occurrence,lemma,pos,target,text\na,juger,VERB,juge,{text}\n".encode()
    )


def test_starting_a_campaign_twice_gives_one_job(manager):
    preview = Tab(manager, "/new-campaign/").press("Preview the sample", name="more")

    first = preview.press("Start the campaign")
    run_jobs("create_campaign")
    second = preview.press("Start the campaign")

    assert first.address == second.address == f"/jobs/{Job.objects.get(kind='create_campaign').pk}/"


def test_uploading_and_importing_twice_give_one_job(manager):
    page = Tab(manager, "/new-corpus/")
    preview, again = (page.press("Upload and preview", files=table("Il juge.")) for _ in "12")
    assert (preview.address, Upload.objects.count()) == (again.address, 1)
    assert page.press("Upload and preview", files=table("On juge.")).address != preview.address

    first = preview.press("Import")
    run_jobs("import_corpus")

    assert preview.press("Import").address == first.address
    assert Job.objects.get(kind="import_corpus").status == "done"


def test_applying_a_revision_twice_says_twice_that_it_is_in_force(campaign, manager):
    address = f"/campaigns/verbs/senses/{campaign.lemmas.first().pk}/add/"
    preview = Tab(manager, address).press("Preview", gloss="Jauger.")

    for _ in range(2):
        assert preview.press("Apply").text.count("Revision 1 is in force") == 1
    assert Revision.objects.count() == 1


def test_links_and_tokens_are_given_again_and_stored_nowhere_in_clear(manager):
    page = Tab(manager, MEMBERS)
    first, second = (links(page.press("Invite", names="cleo, dan")) for _ in range(2))
    assert first == second
    assert (len(first), Invitation.objects.count()) == (2, 2)
    stored = repr(list(SentForm.objects.values()))
    assert not [link for link in first if link.split("/")[-2] in stored]
    assert page.values("//input[@name='csrfmiddlewaretoken']")[0] not in stored
    assert SentForm._meta.db_table in TRANSIENT

    page = Tab(manager, "/account/")
    first, second = (links(page.press("Make a token", name="script")) for _ in range(2))
    assert (first, ApiToken.objects.count()) == (second, 1)


def test_a_changed_form_does_its_own_work(manager):
    page = Tab(manager, MEMBERS)

    assert links(page.press("Invite", names="cleo")) != links(page.press("Invite", names="dan"))
    assert Invitation.objects.count() == 2


def test_a_form_sent_again_after_another_one_works_again(manager):
    page = Tab(manager, RULES)
    page.press("Pause").press("Resume")

    page.press("Pause")

    assert Campaign.objects.get().status == "paused"


def test_a_result_is_forgotten_in_time(manager):
    page = Tab(manager, "/account/")
    page.press("Make a token", name="script")
    SentForm.objects.update(sent_at=F("sent_at") - timedelta(minutes=limits.FORM_RESULT_MINUTES))

    page.press("Make a token", name="script")

    assert (ApiToken.objects.count(), SentForm.objects.count()) == (2, 1)


@pytest.mark.parametrize("answer_arrived", [True, False])
def test_logging_in_twice_logs_in(ann, answer_arrived):
    page = Tab(browser_of(None), "/login/")
    cookies = deepcopy(page.client.cookies)
    page.press("Log in", username="ann", password="ann's password")
    if not answer_arrived:
        page.client.cookies = cookies

    assert page.press("Log in", username="ann", password="ann's password").address == "/"


def test_another_browser_gets_nothing_by_sending_the_same_form(manager, ann):
    address, values = Tab(manager, MEMBERS).filled("Invite", names="cleo")
    manager.post(address, values)
    other = Tab(browser_of(ann), "/").client

    assert other.post(address, values).status_code == 403


def test_a_form_that_failed_can_be_sent_again(manager, monkeypatch):
    page = Tab(manager, MEMBERS)
    with monkeypatch.context() as patch:
        patch.setattr(team, "invite", None)
        with pytest.raises(TypeError):
            page.press("Invite", names="cleo")

    assert len(links(page.press("Invite", names="cleo"))) == 1


def test_a_second_sending_waits_for_the_first(transactional_db, manager, monkeypatch):
    page = Tab(manager, MEMBERS)
    running, waiting, invite = threading.Event(), threading.Event(), team.invite

    def slow_invite(*arguments):
        running.set()
        assert waiting.wait(30)
        return invite(*arguments)

    def send():
        try:
            return page.press("Invite", names="cleo")
        finally:
            connection.close()

    monkeypatch.setattr(team, "invite", slow_invite)
    monkeypatch.setattr("frontend.sending.sleep", lambda seconds: waiting.set())
    with ThreadPoolExecutor() as pool:
        first = pool.submit(send)
        assert running.wait(30)
        with monkeypatch.context() as patch:
            patch.setattr(limits, "FORM_WAIT_SECONDS", 0)
            assert "still being carried out" in page.press("Invite", names="cleo").text
        second = pool.submit(send)

    assert links(first.result()) == links(second.result()) != []
    assert Invitation.objects.count() == 1


def test_the_page_that_answers_a_form_is_shown_in_the_other_language(manager):
    english = Tab(manager, MEMBERS).press("Invite", names="cleo").press("New link")

    french = english.press("Français")

    assert french.page.get("lang") == "fr"
    assert links(french) == links(french.press("English")) == links(english) != []
    assert Invitation.objects.count() == 1
    english.press("Français")
    assert Tab(manager, "/").page.get("lang") == "fr"


def test_an_answer_that_is_no_longer_kept_stays_on_screen(manager):
    english = Tab(manager, MEMBERS).press("Invite", names="cleo")
    SentForm.objects.all().delete()

    assert manager.post(*english.filled("Français")).status_code == 204
    assert Tab(manager, "/").page.get("lang") == "fr"


def test_changing_language_on_a_refusal_leads_back_to_the_form(manager):
    address, values = Tab(manager, RULES).filled("Pause")
    answer = manager.post(address, values | {"status": "?"}, headers={"Referer": RULES})

    assert Tab(manager, address, answer).press("Français").address == RULES
