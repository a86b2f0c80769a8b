"""Previews that ask which column is which, and tell what the import would refuse."""

import pytest
from django.urls import reverse

from annotation.models import Job, Label
from senses.models import Inventory
from tests.builders import client_for, key, run_jobs
from tests.corpora.samples import webanno_tsv
from tests.frontend.library.test_corpora import _upload


@pytest.fixture
def manager(campaign, boss):
    return client_for(boss)


def test_an_inventorys_columns_are_chosen_and_reach_the_job(manager):
    table = "N°;Mot;<b>Dit</b>\n1;banc;Siège.\n2;banc;Groupe.\n"
    url = _upload(manager, reverse("inventories-upload"), {"mine.csv": table})
    page = manager.get(url).text
    assert "no header row names" in page
    assert "3. &lt;b&gt;Dit" in page
    url += "?sense=1&lemma=2&gloss=3&every_pos=NOUN&tags=99"
    assert "Groupe." in manager.get(url).context["files"][0]["records"][0].senses[1].gloss
    manager.post(url, {"name": "mine", "start": ""})
    run_jobs("import_inventory")
    stored = Inventory.named("mine").senses.values_list("entry__lemma", "entry__pos", "key")
    assert sorted(stored) == [("banc", "NOUN", "1"), ("banc", "NOUN", "2")]


def test_a_preview_tells_the_bad_rows_far_down_a_table(manager):
    rows = [f"{n},lire,V,Il lit {n}.,{'dort' if n in (40, 70) else 'lit'}\n" for n in range(99)]
    table = "occurrence,lemma,pos,text,target\n" + "".join(rows)
    page = manager.get(_upload(manager, reverse("corpora-upload"), {"a.csv": table})).text
    assert "line 42: “dort” is not a word of the text<br>a.csv, line 72" in page


def test_labels_come_from_a_table_with_no_header(manager, campaign):
    item = campaign.items.first()
    table = f"{item.key}\t{item.lemma.lemma}\t{key(item.lemma.lemma, 2)}\tzoe\n"
    url = _upload(manager, reverse("import-labels", args=[campaign.name]), {"l.tsv": table})
    assert "Which column is which?" in manager.get(url).text
    manager.post(url + "?no_header=on&occurrence=1&lemma=2&label=3&annotator=4")
    run_jobs("import_labels")
    assert Label.objects.values_list("annotator__username", "sense__number").get() == ("zoe", "2")


def test_a_projects_preview_tells_of_missing_lemmas_and_unknown_answers(manager, campaign):
    project = {"ann.tsv": webanno_tsv([("jugea", "*", "j1"), ("juge", "juger", "j2")])}
    url = _upload(manager, reverse("corpora-webanno"), project)
    assert "1 of these annotations has no lemma" in manager.get(url).text
    chosen = {"name": "p", "senses": "webanno.custom.WordSense|value", "pos": "VERB", "overlap": 2}
    page = manager.post(url, {**chosen, "inventory": campaign.inventory.name, "lemma": "juger"})
    assert "“j1” is not a sense of juger" in page.text
    assert "“j2” is not a sense of juger" in page.text
    assert not Job.objects.filter(kind="import_webanno").exists()
