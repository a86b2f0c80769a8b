import pytest
from django.core.management import CommandError

from annotation.models import Campaign, Item, Job
from annotation.revisions.applying import apply_revision
from annotation.revisions.drafting import draft_retirement
from corpora.models import Corpus, Sentence
from senses.models import Inventory, Sense
from tests.builders import claim, client_for, command, key, label, member, run_jobs


def delete(kind, name="verbs"):
    return command("delete", kind, name, "--yes")


def test_a_campaign_with_no_label_goes_and_frees_its_sources(campaign, ann, boss):
    claim(campaign, ann, 3)
    juger = campaign.lemmas.get(name="juger")
    apply_revision(member(campaign, boss), draft_retirement(juger, key("juger", 4)))
    inventories = list(Inventory.objects.values_list("name", flat=True))
    for source in (("corpus", "verbs"), *(("inventory", name) for name in inventories)):
        with pytest.raises(CommandError, match="A campaign uses it"):
            delete(*source)
    with pytest.raises(CommandError, match="--yes"):
        command("delete", "campaign", "verbs")
    delete("campaign")
    assert (Item.objects.count(), Sentence.objects.count()) == (0, 10)
    delete("corpus")
    for name in inventories:
        delete("inventory", name)
    for model in (Campaign, Corpus, Sentence, Inventory, Sense):
        assert not model._base_manager.exists()


def test_the_page_asks_first_and_a_worker_deletes(campaign, boss):
    client = client_for(boss)
    assert client.post("/campaigns/verbs/delete/").status_code == 200
    assert not Job.objects.exists()
    job = client.post("/campaigns/verbs/delete/", {"confirmed": "on"}).url
    run_jobs("delete")
    assert "“verbs” has been deleted" in client.get(job).text
    assert not Campaign._base_manager.exists()


def test_a_label_that_comes_before_the_worker_saves_the_campaign(campaign, ann, boss):
    client = client_for(boss)
    job = client.post("/campaigns/verbs/delete/", {"confirmed": "on"}).url
    label(ann, claim(campaign, ann)[0], 1)
    run_jobs("delete")
    assert "cannot be deleted" in client.get(job).text
    assert (campaign.members.count(), ann.labels.count()) == (4, 1)
    assert client.post("/campaigns/verbs/delete/", {"confirmed": "on"}).status_code == 409
