"""Importing, starting a campaign and making its team, by API."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from annotation.api.campaigns import NewCampaignSerializer
from annotation.api.library import NewInventorySerializer
from annotation.api.releases import ExportSerializer
from annotation.campaigns.deleting import delete_unused
from annotation.campaigns.members import add_member
from annotation.campaigns.sampling import Sampling
from annotation.exports import Options
from annotation.labelling import team
from annotation.models import Campaign, Job, Role, Upload
from frontend.views.campaigns.forms import NewCampaignForm
from frontend.views.importing.sources import _InventoryForm
from senses.models import Inventory
from tests.builders import client_for, label_all, make_campaign, member, run_jobs

SENSES = "Mot,sense,gloss\ngeler,1,Devenir glace.\ngeler,2,Bloquer des fonds.\n"
NEW = {"name": "new", "inventory": "verbs", "corpora": ["verbs"]}


def upload(user, route, text, file="table.csv", **options):
    files = [SimpleUploadedFile(file, text.encode())]
    return client_for(user).post(f"/api/v1/{route}/", {"files": files, **options})


def send_senses(user, text=SENSES):
    return upload(user, "inventories", text, name="cold", pos="VERB", **{"columns.lemma": "Mot"})


def finished(user, response):
    assert response.status_code == 202, response.json()
    run_jobs()
    return client_for(user).send("GET", f"jobs/{response.json()['id']}/").json()


def test_the_same_request_has_one_job_for_as_long_as_its_work_stands(root):
    first = send_senses(root)
    assert send_senses(root).json()["id"] == first.json()["id"]
    job = finished(root, first)
    assert (job["status"], job["report"]["senses"]) == ("done", 2)
    assert send_senses(root).json() == job
    other = send_senses(root, SENSES + "geler,3,Avoir froid.\n")
    assert (other.status_code, "is taken" in other.json()["detail"]) == (400, True)
    assert (Job.objects.count(), Upload.objects.count()) == (1, 1)
    delete_unused(Inventory.named("cold"))
    assert finished(root, send_senses(root))["id"] != job["id"]
    [listed] = client_for(root).send("GET", "inventories/").json()["results"]
    assert (listed["name"], listed["lemmas"], listed["senses"]) == ("cold", 1, 2)


def test_a_failed_or_cancelled_job_is_tried_anew(root):
    failed = finished(root, send_senses(root, "lemma;nothing\n"))
    assert (failed["status"], failed["report"]) == ("failed", None)
    assert "table.csv" in failed["error"]
    again = send_senses(root, "lemma;nothing\n").json()
    assert (again["status"], again["has_worker"]) == ("queued", False)
    assert client_for(root).send("DELETE", f"jobs/{again['id']}/").json()["status"] == "cancelled"
    assert send_senses(root, "lemma;nothing\n").json()["id"] > again["id"]


@pytest.mark.django_db(transaction=True)
def test_copies_that_come_at_once_share_a_job(campaign, boss):
    clients = [client_for(boss) for _ in range(4)]

    def send(client):
        try:
            return client.send("POST", "campaigns/", NEW).json()["id"]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(send, clients)) == {Job.objects.get(kind="create_campaign").pk}


def test_raw_text_needs_a_pipeline_that_only_the_administrator_may_download(campaign, boss, root):
    def send(user, **options):
        return upload(user, "corpora", "Det fryser.", "tekst.txt", name="raw", **options).json()

    assert send(boss) == {"detail": "Choose the language of the texts."}
    assert "is not installed" in send(boss, language="da")["detail"]
    assert Upload.objects.count() == 0
    job = Job.objects.get(pk=send(root, language="da")["id"])
    assert (job.kind, job.parameters["download"]) == ("parse_corpus", True)


def test_a_campaign_takes_its_rules_and_sampling_and_is_its_makers(campaign, boss, ann):
    body = NEW | {"per_lemma": 2, "lemmas": ["juger"], "overlap": 3, "suggestions": "off"}
    job = finished(boss, client_for(boss).send("POST", "campaigns/", body))
    made = Campaign.named("new")
    assert (job["report"], made.assignments.count()) == ({"name": "new", "items": 2}, 6)
    page = client_for(boss).send("GET", "campaigns/?limit=1").json()
    last = client_for(boss).get(page["next"]).json()
    assert [row["name"] for row in page["results"] + last["results"]] == ["verbs", "new"]
    assert (last["next"], last["results"][0]["roles"]) == (None, ["manager"])
    assert len(client_for(ann).send("GET", "campaigns/").json()["results"]) == 1


def test_a_campaign_can_be_in_reading_order(campaign, boss):
    finished(boss, client_for(boss).send("POST", "campaigns/", NEW | {"order": "text"}))
    assert Campaign.named("new").by_text


def test_a_wrong_campaign_is_refused_before_any_job(campaign, boss):
    for cause, wrong in {
        "no such option": {"per_lema": 2},
        "is taken": {"name": "verbs"},
        "Known names: verbs": {"corpora": ["nothing"]},
        "overlap must be": {"overlap": 0},
        "from 0 to 1": {"control_share": 20},
        "above its maximum": {"min_senses": 5, "max_senses": 3},
        "Nothing is known": {"strata": "genre", "per_lemma": 2},
    }.items():
        response = client_for(boss).send("POST", "campaigns/", NEW | wrong)
        assert (response.status_code, cause in response.text) == (400, True), cause
    assert not Job.objects.filter(kind="create_campaign").exists()


def test_the_api_has_every_option_of_the_pages():
    of_campaigns = {*NewCampaignForm.base_fields, *(field.name for field in fields(Sampling))}
    listed = {"corpus", "second_corpus", "third_corpus"}
    assert of_campaigns - set(NewCampaignSerializer().fields) == listed
    assert {field.name for field in fields(Options)} <= set(ExportSerializer().fields)
    assert set(_InventoryForm.base_fields) <= set(NewInventorySerializer().fields)


def set_roles(user, name, *roles, **more):
    body = {"roles": roles, **more}
    return client_for(user).send("PUT", f"campaigns/verbs/members/{name}/", body)


def test_only_a_new_account_comes_with_a_link_and_only_once(campaign, boss, ann, bea, stranger):
    label_all(campaign, bea)
    first = set_roles(boss, "Zoé", "manager", "annotator").json()
    assert "/invitations/" in first["invitation"]
    assert set_roles(boss, "zoé", "annotator", "manager").json() == first | {"invitation": None}
    assert not campaign.members.get(user__username="Zoé").finished_units.exists()
    assert set_roles(boss, "stranger", "adjudicator").json()["invitation"] is None
    assert [set_roles(boss, name).status_code for name in ("ann", "ann", "nobody")] == [
        200,
        200,
        404,
    ]
    listed = client_for(boss).send("GET", "campaigns/verbs/members/").json()["results"]
    assert {row["user"]: row["labelled"] for row in listed} == {
        **dict.fromkeys(["judge", "boss", "Zoé", "stranger"], 0),
        "bea": 10,
    }


def test_what_the_page_warns_of_must_be_confirmed(campaign, boss, ann, stranger):
    other = make_campaign("other")
    team.invite(add_member(other, stranger, Role.MANAGER, actor=None), "eve", Role.ANNOTATOR)
    for name, role, warning in ("eve", "annotator", "kept the link"), ("ann", "manager", "undone"):
        refusal = set_roles(boss, name, role)
        assert (refusal.status_code, warning in refusal.text) == (409, True)
        assert member(campaign, ann).roles == [Role.ANNOTATOR]
        assert set_roles(boss, name, role, confirmed=True).json()["roles"] == [role]
