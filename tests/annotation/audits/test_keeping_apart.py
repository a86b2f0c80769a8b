"""Judgements are not senses, and a judge sees the tag alone."""

import re
from html import unescape

import pytest
from django.core.management import CommandError
from django.db import transaction
from django.urls import reverse

from annotation.campaigns.members import add_member
from annotation.models import Campaign, Item, Role
from annotation.quality.exercises import gold_sources
from annotation.suggestions.learning import Teachers
from tests.annotation.audits.builders import make_audit
from tests.builders import (
    claim,
    client_for,
    command,
    key,
    label_all,
    make_corpus,
    member,
    run_jobs,
)
from tests.routes.rules import all_routes
from tests.routes.test_blindness import steady


@pytest.fixture
def audit(staffed):
    return staffed(make_audit())


def test_an_audit_takes_only_judgements_and_no_other_campaign_does(audit, campaign, ann):
    def put(slot, answer):
        body = {"label": answer}
        return client_for(ann).send("PUT", f"assignments/{slot.pk}/label/", body).status_code

    answers = key("aboutir", 1), "OTHER_POS", "CORRECT"
    assert [put(claim(audit, ann)[0], answer) for answer in answers] == [400, 400, 200]
    assert [put(claim(campaign, ann)[0], answer) for answer in answers] == [200, 200, 400]


def test_an_adjudicator_gives_one_judgement(audit, ann, bea, judge):
    label_all(audit, ann, lambda item: "CORRECT")
    label_all(audit, bea, lambda item: "INCORRECT")
    client = client_for(judge)
    listed = client.send("GET", "campaigns/tags/disputes/")
    assert b"0.8765" not in listed.content
    route = f"items/{listed.json()['results'][0]['id']}/decision/"
    for body in ({"label": key("aboutir", 1)}, {"label": "CORRECT", "second_label": "INCORRECT"}):
        assert client.send("PUT", route, body).status_code == 400
    assert client.send("PUT", route, {"label": "INCORRECT"}).json()["status"] == "decided"


def test_a_judge_gets_the_tag_with_no_suggestion_or_confidence(audit, ann):
    response = client_for(ann).send("POST", "campaigns/tags/claims/", {"count": 10})
    given = {
        a["occurrence"]["id"]: (a["occurrence"]["tag"], a["suggestion"]) for a in response.json()
    }
    assert given == {item.key: (item.tag, None) for item in audit.items.all()}
    assert b"0.8765" not in response.content


def test_the_report_is_blind_for_someone_who_still_judges(audit, ann, bea, judge, boss):
    add_member(audit, judge, Role.ANNOTATOR, actor=None)
    routes = [name for name, _arguments in all_routes() if "precision" in name]
    label_all(audit, ann, lambda item: "CORRECT")
    seen = {judge: [], boss: []}
    for answer in ("CORRECT", "INCORRECT"):
        with transaction.atomic():
            label_all(audit, bea, lambda item, answer=answer: answer)
            for user, views in seen.items():
                pages = map(client_for(user).get, (reverse(r, args=["tags"]) for r in routes))
                views.append(list(map(steady, pages)))
            transaction.set_rollback(True)
    assert seen[judge][0] == seen[judge][1]
    assert [one != other for one, other in zip(*seen[boss], strict=True)] == [True] * 5


def test_judgements_teach_nothing_and_train_nobody(campaign, staffed, ann, bea, boss):
    audit = staffed(make_audit(inventory=campaign.inventory))
    before = Teachers(campaign).targets()
    for user in (ann, bea):
        label_all(audit, user, lambda item: "CORRECT")
    assert Teachers(campaign).targets() == before
    assert [source.campaign for source in gold_sources(member(campaign, boss))] == [campaign]


def test_commands_about_senses_refuse_an_audit(audit, tmp_path):
    for name, *arguments in (
        ("export", "--out", tmp_path / "gold"),
        ("freeze", "v1"),
        ("top_up", "--corpus", "tags"),
        ("disambiguate", "--out", tmp_path / "tags.csv"),
        ("sense_report",),
    ):
        with pytest.raises(CommandError, match="is an audit"):
            command(name, "tags", *arguments)
    assert not list(tmp_path.iterdir())


def test_every_link_of_an_audit_leads_to_a_page_and_those_about_senses_are_gone(audit, boss):
    client = client_for(boss)
    waiting, seen = {"/campaigns/tags/"}, set()
    while waiting:
        seen.add(url := waiting.pop())
        page = client.get(url)
        assert page.status_code == 200, url
        waiting |= set(re.findall(r'href="(/campaigns/[^"?]*/)"', page.text)) - seen
    for route in ("gold", "agreement", "senses", "senses-inbox", "suggestions", "top-up", "lab"):
        assert client.get(reverse(route, args=["tags"])).status_code == 404
    assert {"/campaigns/tags/precision/", "/campaigns/tags/quality/"} <= seen


def test_judgements_made_in_a_spreadsheet_can_be_imported(audit, boss, tmp_path):
    table, rows = tmp_path / "labels.csv", "occurrence,lemma,annotator,label\njuger0,juger,a,{}\n"
    table.write_text(rows.format(key("juger", 1)))
    with pytest.raises(CommandError, match="CORRECT or INCORRECT"):
        command("import_labels", "tags", table)
    table.write_text(rows.format("Correct") + "juger0,juger,b,correct\n")
    command("import_labels", "tags", table)
    assert audit.items.get(key="juger0").decision.answers == ["CORRECT"]
    members = client_for(boss).get("/campaigns/tags/members/")
    assert members.context["outsiders"] == [("a", 1), ("b", 1)]


def test_a_tagging_job_leads_to_an_audit_of_its_tags(campaign, ann, bea, boss, fake_encoder):
    for user in (ann, bea):
        label_all(campaign, user, lambda item: 2)
    rest = make_corpus([("juger", f"La phrase {n} fait [juger] tout.") for n in range(100)], "rest")
    client = client_for(boss)
    job = client.post("/campaigns/verbs/suggestions/tags/", {"corpus": rest.pk}).url
    run_jobs("disambiguate")
    audit_link, download = re.findall(r'class="button[^"]*" href="([^"]+)"', client.get(job).text)
    assert client.get(download).getvalue().count(b"model-labelled by") == 100
    form = client.get(unescape(audit_link)).context["form"]
    client.post(unescape(audit_link), {f.name: f.value() or "" for f in form} | {"seed": 0})
    run_jobs("create_audit")
    audit = Campaign.named("verbs-audit")
    assert (audit.inventory, audit.audit.tags) == (campaign.inventory, 100)
    assert not Item.objects.filter(campaign=audit, tag_confidence=None).exists()
    assert member(audit, boss).is_manager


def test_a_corpus_with_nothing_left_to_tag_is_refused_on_the_form(campaign, boss):
    sampled = {"corpus": campaign.corpora.get().pk}
    page = client_for(boss).post("/campaigns/verbs/suggestions/tags/", sampled)
    assert "There is nothing to tag" in page.text
    assert not campaign.jobs.filter(kind="disambiguate").exists()
