import pytest
from django.core.management import CommandError

from annotation.models import Campaign, Decision, Item
from corpora.models import Corpus, Sentence
from senses.models import Inventory
from tests.builders import command, key, make_inventory
from tests.corpora.samples import KEYS, XML, write
from tests.data import public_data

pytestmark = pytest.mark.django_db


def _import(folder, keys, *options):
    write(folder, "x.gold.key.txt", keys)
    return command("import_dataset", write(folder, "x.data.xml", XML), "--name", "x", *options)


def _gold(name):
    return dict(Campaign.named(name).items.values_list("key", "decision__answers"))


@pytest.mark.parametrize(
    ("name", "items"), [("fse/fse-44", 2118), ("semeval2007/semeval2007", 455)]
)
def test_a_public_dataset_s_gold_is_its_key_file(name, items):
    report = command("import_dataset", public_data(f"{name}.data.xml"), "--name", "public")
    lines = map(str.split, public_data(f"{name}.gold.key.txt").read_text().splitlines())
    assert report["items"] == items
    assert _gold("public") == {instance: answers for instance, *answers in lines}


def test_a_dataset_becomes_a_closed_campaign_with_an_inventory_from_its_keys(tmp_path):
    _import(tmp_path, KEYS)
    campaign = Campaign.named("x")
    assert campaign.status == Campaign.Status.CLOSED
    assert _gold("x") == {
        "d000.s000.t000": [key("conclure", 2), key("conclure", "1a")],
        "d000.s000.t001": ["MISSING_SENSE"],
    }
    assert set(campaign.items.values_list("status", "decision__kind")) == {
        (Item.Status.DECIDED, Decision.Kind.IMPORTED)
    }
    assert not campaign.assignments.exists()
    assert [sense.number for sense in campaign.lemmas.get(lemma="conclure").senses()] == ["1a", "2"]
    assert campaign.inventory.language == "fr"


def test_a_named_inventory_is_used_and_an_instance_without_a_key_is_reported(tmp_path):
    make_inventory({"conclure": 2})
    report = _import(tmp_path, f"d000.s000.t000 {key('conclure', 2)}", "--inventory", "dictionary")
    assert (report["items"], list(report["notes"].values())) == (1, [1])
    assert Campaign.named("x").inventory == Inventory.objects.get()


@pytest.mark.parametrize("number", ["1", "sense_1"])
def test_a_number_that_two_lemmas_share_is_two_senses(tmp_path, number):
    _import(tmp_path, f"d000.s000.t000 {number}\nd000.s000.t001 {number}")
    assert sorted(_gold("x").values()) == [[f"conclure.verb.{number}"], [f"décider.verb.{number}"]]


@pytest.mark.parametrize("synset", ["bn:00000007v", "decide.v.01", "i123", "verb.cognition"])
def test_a_synset_that_two_lemmas_share_goes_out_as_it_came(tmp_path, synset):
    keys = f"d000.s000.t000 {synset}\nd000.s000.t001 {synset}\n"
    _import(tmp_path, keys)
    command("export", "x", "--format", "fse", "--out", tmp_path / "out")
    assert (tmp_path / "out/x.gold.key.txt").read_text() == keys


@pytest.mark.parametrize(
    ("keys", "options", "cause"),
    [
        (KEYS + "d9.s9.t9 a", [], "x.gold.key.txt, line 3: no <instance>"),
        ("d000.s000.t000 a OTHER_POS", [], "line 1: .*cannot stand beside"),
        (KEYS, ["--inventory", "dictionary"], "line 1: “__ws_1a.*” is not a sense of conclure"),
        ("", [], "is empty"),
    ],
    ids=range(4),
)
def test_a_wrong_key_file_leaves_nothing(tmp_path, keys, options, cause):
    inventory = make_inventory({"conclure": 2})
    with pytest.raises(CommandError, match=cause):
        _import(tmp_path, keys, *options)
    assert list(Inventory._base_manager.all()) == [inventory]
    assert not any(m._base_manager.exists() for m in (Campaign, Corpus, Sentence, Item))


def test_a_missing_key_file_is_named(tmp_path):
    with pytest.raises(CommandError, match=r"x\.gold\.key\.txt, is not beside it"):
        command("import_dataset", write(tmp_path, "x.data.xml", XML), "--name", "x")


def test_what_a_killed_import_left_is_cleared_by_the_next(tmp_path):
    _import(tmp_path, KEYS)
    for model in (Campaign, Corpus, Inventory):
        model.objects.update(ready=False)
    assert _import(tmp_path, KEYS)["items"] == Item.objects.count() == 2
