"""Crowds on one item, lemmas with very many senses, and endless texts."""

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError

from annotation.lab.material import Material
from annotation.lab.pairs import ranked_pairs
from annotation.models import Label
from core import limits
from senses.models import Inventory
from tests.builders import command, key, make_campaign
from tests.corpora.formats.test_cupt import cupt_text
from tests.corpora.samples import write
from tests.senses.formats.wordnets import ENGLISH

pytestmark = pytest.mark.django_db


def test_an_item_takes_annotators_up_to_the_limit_over_all_imports(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ANNOTATORS_AN_ITEM", 3)
    item = make_campaign(per_lemma=1).items.first()

    def load(names, sense=1):
        lemma = item.lemma.lemma
        rows = "".join(f"{item.key},{lemma},{name},{key(lemma, sense)}\n" for name in names)
        table = write(tmp_path, "labels.csv", "occurrence,lemma,annotator,label\n" + rows)
        return command("import_labels", "verbs", table)["labels"]

    with pytest.raises(CommandError, match="3 annotators at most"):
        load("abcd")
    assert load("abc") == 3
    with pytest.raises(CommandError, match="3 annotators at most"):
        load("d")
    assert Label.objects.count() == 3
    assert not User.objects.filter(username="d").exists()
    # What was stored under a higher limit can still be corrected.
    monkeypatch.setattr(limits, "ANNOTATORS_AN_ITEM", 2)
    assert load("a", sense=2) == 1


def test_a_lemma_takes_senses_up_to_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SENSES_A_LEMMA", 2)
    rows = "lemma,pos,sense,gloss\nfuir,VERB,1,partir\nfuir,VERB,2,couler\n"
    over = write(tmp_path, "over.csv", rows + "se fuir,VERB,3,s'éviter\n")
    with pytest.raises(CommandError, match="“fuir” has more senses than the limit of 2"):
        command("import_inventory", over, "--name", "a", "--language", "fr")
    gold = write(tmp_path, "gold.cupt", cupt_text(["*", "A,B,C", *"*****"]))
    with pytest.raises(CommandError, match="“faire” has more senses than the limit of 2"):
        command("import_dataset", gold, "--name", "a")
    assert not Inventory.objects.exists()
    assert command("import_inventory", write(tmp_path, "a.csv", rows), "--name", "a")["senses"] == 2


def test_a_wordnet_may_be_long_but_not_one_of_its_texts(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LINE_BYTES", 300_000)
    endless = write(tmp_path, "a.xml", ENGLISH.replace("stuff", "stuff " * 150_000))
    with pytest.raises(CommandError, match="a tag or a text is longer than"):
        command("import_inventory", endless, "--name", "a")
    padding = ("<Unknown/>" + " " * 10_000) * 90
    long = write(tmp_path, "b.xml", ENGLISH.replace("</Lexicon>", padding + "</Lexicon>"))
    assert command("import_inventory", long, "--name", "a")["senses"] == 5


def test_a_word_that_too_many_senses_share_pairs_none(monkeypatch):
    monkeypatch.setattr(limits, "PAIRED_SENSES", 2)
    material = Material(make_campaign(senses={"fuir": 3}, per_lemma=1).lemmas.get())
    one, two, three = material.senses
    material.words = {one: ["agir", "partir"], two: ["agir"], three: ["partir", "agir"]}
    assert [pair.senses for pair in ranked_pairs(material, None)] == [(one, three)]
