import pytest
from django.core.management import CommandError

from annotation.adjudication.decisions import Verdict, decide
from annotation.campaigns.deleting import obstacle
from annotation.models import Campaign, Item, Job
from annotation.revisions.applying import apply_revision
from annotation.revisions.drafting import draft_retirement
from corpora.models import Corpus, Sentence
from senses.models import Inventory, Sense
from tests.builders import claim, client_for, command, key, label, make_inventory, member, run_jobs
from tests.tabs import Tab, browser_of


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
    original, copy = map(Inventory.named, inventories)
    offered = list(Sense.objects.offered(copy.pk).order_by("key").values_list("key", "gloss"))
    delete("inventory", original.name)
    assert (
        list(Sense.objects.offered(copy.pk).order_by("key").values_list("key", "gloss")) == offered
    )
    delete("inventory", copy.name)
    for model in (Campaign, Corpus, Sentence, Inventory, Sense):
        assert not model._base_manager.exists()


def test_an_imported_project_goes_with_what_came_with_it(db, root, tmp_path):
    xml = '<corpus lang="fr"><text id="d"><sentence id="s"><instance id="i" lemma="juger" pos="V">'
    (tmp_path / "x.data.xml").write_text(f"{xml}juge</instance></sentence></text></corpus>")
    (tmp_path / "x.gold.key.txt").write_text(f"i {key('juger', 1)}\n")
    for inventory in ((), ("--inventory", make_inventory({"juger": 2}).name)):
        command("import_dataset", tmp_path / "x.data.xml", "--name", "gold", *inventory)
        command("add_member", "gold", "root", "--role", "manager")
        Tab(browser_of(root), "/campaigns/gold/delete/").press("Delete", confirmed="on")
        run_jobs("delete")
        assert not Campaign.objects.exists()
        assert not Corpus.objects.exists()
        assert [inventory.name for inventory in Inventory.objects.all()] == ["dictionary"]


def test_imported_labels_are_no_obstacle_but_a_decision_is(campaign, judge, tmp_path):
    rows = [
        f"{item.key},aboutir,x{n},{key('aboutir', n)}"
        for n in (1, 2)
        for item in campaign.items.all()[:1]
    ]
    (tmp_path / "x.csv").write_text("\n".join(["occurrence,lemma,annotator,label", *rows]))
    command("import_labels", "verbs", tmp_path / "x.csv")
    assert obstacle(campaign) is None
    dispute = campaign.items.get(status="disputed")
    decide(adjudicator=judge, item_id=dispute.pk, verdict=Verdict(action="exclude"))
    assert "Archive it" in obstacle(campaign)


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
