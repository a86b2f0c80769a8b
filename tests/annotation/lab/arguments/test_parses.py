from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.jobs.running import run_chunk
from annotation.lab.arguments.jobs import change_pipeline
from annotation.models import Job
from corpora.models import Parse
from tests.annotation.lab.arguments.fakes import TO_SOMETHING, parsed_campaign
from tests.builders import claim, client_for, run_jobs


def ask(user, *slots):
    query = "&".join(f"assignment={slot.pk}" for slot in slots)
    return client_for(user).send("GET", f"campaigns/verbs/arguments/?{query}").json()


def test_a_corpus_with_its_own_parse_needs_no_pipeline(staffed, ann):
    [slot] = claim(staffed(parsed_campaign([TO_SOMETHING])), ann)
    [found] = ask(ann, slot)
    assert found == {
        "id": slot.pk,
        "state": "parsed",
        "arguments": [
            {"function": "nsubj", "role": "subject", "head": "plan", "spans": [[5, 9]]},
            {
                "function": "obl:à",
                "role": "complement",
                "head": "traité",
                "spans": [[18, 20], [21, 27]],
            },
        ],
    }


def test_a_corpus_with_its_own_parse_is_not_parsed_again(staffed, fake_pipeline):
    change_pipeline(staffed(parsed_campaign([TO_SOMETHING])), "xx_flat", actor=None)
    run_jobs("parse_sentences")
    assert (Job.objects.get().status, fake_pipeline) == ("done", [])


def test_only_the_callers_own_assignments_are_served(campaign, ann, bea):
    [own], [other] = claim(campaign, ann), claim(campaign, bea)
    assert ask(ann, own, other) == [{"id": own.pk, "state": "unparsed", "arguments": []}]


@pytest.mark.parametrize("query", ["assignment=x", "assignment=1&" * 201, f"assignment={2**70}"])
def test_a_wrong_or_long_batch_is_refused(campaign, ann, query):
    assert client_for(ann).send("GET", f"campaigns/verbs/arguments/?{query}").status_code == 400


def test_each_sentence_is_parsed_once_and_held_ones_first(campaign, ann, fake_pipeline):
    slots = claim(campaign, ann, 7)
    change_pipeline(campaign, "xx_flat", actor=None)
    assert {found["state"] for found in ask(ann, *slots)} == {"waiting"}
    run_chunk(Job.objects.get().pk)
    assert ask(ann, slots[0])[0]["arguments"][0]["head"] == "projet"
    assert len(fake_pipeline) < 10
    for _again in range(2):
        run_jobs("parse_sentences")
        change_pipeline(campaign, "xx_flat", actor=None)
    assert len(fake_pipeline) == len(set(fake_pipeline)) == 10


def test_a_sentence_that_came_later_is_parsed_once_it_is_asked_for(campaign, ann, fake_pipeline):
    [slot] = claim(campaign, ann)
    change_pipeline(campaign, "xx_flat", actor=None)
    run_jobs("parse_sentences")
    slot.item.occurrence.sentence.parses.all().delete()
    assert ask(ann, slot)[0]["state"] == "waiting"
    run_jobs("parse_sentences")
    assert ask(ann, slot)[0]["state"] == "parsed"


def test_another_pipeline_takes_over_from_a_waiting_job(campaign, fake_pipeline):
    for pipeline in ("xx_flat", "xx_other"):
        change_pipeline(campaign, pipeline, actor=None)
    run_jobs("parse_sentences")
    assert list(Parse.objects.values_list("pipeline", flat=True)) == ["xx_other"] * 10


def test_a_worker_without_the_pipeline_says_so_and_is_left_to_rest(campaign, ann, boss):
    campaign.pipeline = "xx_absent_sm"
    campaign.save()
    [slot] = claim(campaign, ann)
    ask(ann, slot)
    run_jobs("parse_sentences")
    assert (ask(ann, slot)[0]["state"], Job.objects.count()) == ("failed", 1)
    assert (
        "download_pipeline xx_absent_sm" in client_for(boss).get("/campaigns/verbs/parsing/").text
    )
    Job.objects.update(finished_at=timezone.now() - timedelta(hours=1))
    assert ask(ann, slot)[0]["state"] == "waiting"


def test_a_manager_names_the_pipeline(campaign, boss, fake_pipeline):
    client, url = client_for(boss), "/campaigns/verbs/parsing/"
    assert "download_pipeline xx_absent_sm" in client.post(url, {"pipeline": "xx_absent_sm"}).text
    client.post(url, {"pipeline": " xx_flat "})
    run_jobs("parse_sentences")
    assert "The sentences are parsed." in client.get(url).text
    assert campaign.events.get(action="pipeline_changed").details["after"] == "xx_flat"
