"""In a large campaign, a browser waits for a worker, and gets the page that it would have got."""

import pickle
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from annotation.jobs.calls import delete_old_calls
from annotation.models import Job, Queue, Worker
from annotation.systems.storing import store_predictions
from core import limits
from corpora.formats.predictions import PredictionRecord
from tests.builders import key, label_all, make_inventory, run_jobs
from tests.tabs import Tab, browser_of

HERE = "/campaigns/verbs/"


@pytest.fixture(autouse=True)
def _large(db, monkeypatch):
    for name in ("ITEMS_IN_A_REQUEST", "ALIGNED_IN_A_REQUEST", "REVISED_AT_ONCE"):
        monkeypatch.setattr(limits, name, 1)
    Worker.objects.create(name="one", queue=Queue.DEFAULT, seen_at=timezone.now() + timedelta(1))


@pytest.fixture
def labelled(campaign, ann, bea):
    label_all(campaign, ann)
    label_all(campaign, bea)
    return campaign


def browser(user):
    client = browser_of(user)
    client.defaults["HTTP_ACCEPT"] = "text/html,*/*"
    return client


def waited(tab):
    """As job.js does, once the worker is done."""
    assert tab.response.status_code == 202
    run_jobs("call")
    if forms := tab.page.xpath("//form[@id='onward']"):
        values = {}
        for name, value in forms[0].form_values():
            values.setdefault(name, []).append(value)
        return Tab(tab.client, tab.address, tab.client.post(tab.address, values, follow=True))
    return Tab(tab.client, tab.address)


def test_pages_and_files_are_those_that_a_program_gets_at_once(labelled, boss):
    guesses = [PredictionRecord(i.key, (key(i.lemma.lemma, 2),)) for i in labelled.items.all()]
    for name in ("tagger", "model"):
        store_predictions(labelled, name, guesses, actor=None)
    system = f"systems/{labelled.systems.first().pk}/"
    pages = "quality/", "systems/", "systems/against-the-gold/", system
    for page in (*pages, f"{system}lemmas/{labelled.lemmas.first().pk}/"):
        shown, direct = waited(Tab(browser(boss), HERE + page)), Tab(browser_of(boss), HERE + page)
        assert "Bring them up to date" in shown.text
        assert shown.text.endswith(direct.text.partition("Activity")[2][-300:])
    for file in ("gold/items.csv", "systems/f1.svg", f"{system}predictions.csv"):
        waiting = Tab(browser(boss), HERE + file)
        run_jobs("call")
        direct = browser_of(boss).get(HERE + file).getvalue()
        assert waiting.client.get(waiting.address).getvalue() == direct
    assert Job.objects.filter(kind="call", status="done").count() == 8


def test_searches_of_a_large_inventory_or_corpus_wait_once(campaign, boss, monkeypatch):
    for name in ("SENSES_SEARCHED_IN_A_REQUEST", "SENTENCES_SEARCHED_IN_A_REQUEST"):
        monkeypatch.setattr(limits, name, 1)
    inventory = f"/inventories/{campaign.inventory.name}/"
    corpus = f"/corpora/{campaign.corpora.get().name}/"
    searches = f"{inventory}?q=juger&in=glosses", f"{inventory}?q=none", f"{corpus}?q=juger&by=form"
    for address in (inventory, corpus, *searches):
        first = Tab(browser(boss), address)
        assert not first.page.xpath("//p[@class='crumb']")
        assert waited(first).text == Tab(browser_of(boss), address).text
    for address in (f"{searches[2]}&order=left", f"{corpus}?q=juger", "/inventories/", "/corpora/"):
        assert Tab(browser(boss), address).response.status_code == 200


def test_a_name_that_an_address_must_escape_still_leads_to_the_page(labelled, boss):
    labelled.rename("50% ?")
    shown = waited(Tab(browser(boss), "/campaigns/50%25%20%3F/quality/"))
    (link,) = shown.page.xpath("//a[.='Bring them up to date']/@href")
    assert Tab(shown.client, shown.address.partition("?")[0] + link).response.status_code == 202


def test_a_reload_starts_no_second_job_and_a_new_look_does(labelled, boss):
    first = Tab(browser(boss), f"{HERE}quality/")
    Tab(first.client, first.address)
    assert Job.objects.count() == 1
    Tab(first.client, f"{HERE}quality/")
    assert Job.objects.count() == 2


def test_nobody_gets_what_was_worked_out_for_another(labelled, boss, judge):
    address = waited(Tab(browser(boss), f"{HERE}systems/")).address
    assert Tab(browser(judge), address).response.status_code == 202


def test_with_no_worker_the_page_does_the_work(labelled, boss):
    Worker.objects.all().delete()
    assert Tab(browser(boss), f"{HERE}quality/").response.status_code == 200


def test_a_refusal_is_told_and_the_next_request_tries_again(labelled, boss):
    refused = waited(Tab(browser(boss), f"{HERE}systems/?release=v9"))
    assert "No release is named “v9”" in refused.text
    assert Tab(refused.client, refused.address).response.status_code == 202


def test_a_result_that_was_altered_is_not_read_and_old_ones_go(labelled, boss):
    shown = waited(Tab(browser(boss), f"{HERE}quality/"))
    name = f"{Job.objects.get().parameters['name']}-result"
    default_storage.delete(name)
    default_storage.save(name, ContentFile(pickle.dumps([])))
    assert "no longer kept" in Tab(shown.client, shown.address).text

    Job.objects.update(finished_at=timezone.now() - timedelta(hours=1))
    delete_old_calls()
    assert not default_storage.exists(name)
    assert not Job.objects.exists()


def test_a_sample_that_was_previewed_is_started_with_no_further_wait(campaign, boss):
    form = Tab(browser(boss), "/new-campaign/")
    preview = waited(form.press("Preview the sample", name="more", per_lemma="2"))
    assert "You can leave this page" in preview.press("Start the campaign").text
    run_jobs()
    assert boss.memberships.get(campaign__name="more").campaign.items.count() == 4


def test_rules_and_drops_are_jobs(campaign, boss):
    def report(tab):
        run_jobs()
        return Tab(tab.client, tab.address).text

    job = Tab(browser(boss), f"{HERE}rules/").press("Change the rules", overlap="3")
    assert campaign.assignments.count() == 20
    assert "Saved." in report(job)
    assert campaign.assignments.count() == 30

    job = Tab(browser(boss), f"{HERE}dropping/").press("Drop", nth=1)
    assert campaign.items.kept().count() == 10
    assert "5 items are dropped." in report(job)


def test_a_move_is_aligned_and_previewed_once_then_applied(labelled, boss):
    dump = make_inventory({"aboutir": 3, "juger": 4}, "newer")
    links = waited(Tab(browser(boss), f"{HERE}senses/move/{dump.pk}/"))
    preview = waited(links.press("Preview"))
    assert "You can leave this page" in preview.press("Apply").text
    run_jobs()
    assert labelled.revisions.get().effect["labels_carried"] == 20


def test_a_revision_that_has_come_to_cost_more_than_its_preview_is_refused(
    campaign, ann, bea, boss
):
    label_all(campaign, ann)
    dump = make_inventory({"aboutir": 3, "juger": 4}, "newer")
    dump.senses.filter(key=key("juger", 1)).delete()
    links = waited(Tab(browser(boss), f"{HERE}senses/move/{dump.pk}/"))
    preview = waited(links.press("Preview", checked="on"))
    label_all(campaign, bea)
    job = preview.press("Apply")
    run_jobs()
    assert "figures no longer hold" in Tab(job.client, job.address).text
    assert not campaign.revisions.exists()
