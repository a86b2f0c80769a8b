"""Lemmas and answers meet, however each of a user's files spells them."""

import pytest
from django.core.management import CommandError

from annotation.models import Campaign, Label
from annotation.suggestions.tagging import unsampled
from corpora.models import Corpus
from corpora.searching import count_lemmas
from corpora.searching import find_lemmas as find_in_corpus
from senses.models import Inventory
from senses.searching import find_lemmas
from tests.builders import command
from tests.corpora.formats.test_languages import SEPARABLE
from tests.corpora.samples import webanno_tsv, write

pytestmark = pytest.mark.django_db

DRAW = ("create_campaign", "c", "--inventory", "i", "--corpus", "c")


@pytest.fixture
def sheets(tmp_path):
    """Import a sheet of senses 1 and 2 for each listed lemma, and one occurrence a written one."""

    def load(listed, written, *options, pos="VERB"):
        senses = [f"{n},{lemma},{pos},{lemma} {n}\n" for lemma in listed for n in (1, 2)]
        path = write(tmp_path, "s.csv", "sense,lemma,pos,gloss\n" + "".join(senses))
        command("import_inventory", path, "--name", "i", *options)
        rows = [f"00{n},{lemma},{pos},Il se mot {n}.,mot\n" for n, lemma in enumerate(written)]
        path = write(tmp_path, "o.csv", "id,lemma,pos,text,target\n" + "".join(rows))
        if written:
            command("import_corpus", path, "--name", "c")

    return load


def items():
    return sorted(Campaign.named("c").items.values_list("key", "lemma__lemma"))


def import_labels(folder, *rows):
    path = write(folder, "l.csv", "\n".join(["occurrence,lemma,annotator,label", *rows]))
    return command("import_labels", "c", path)


def test_a_sample_joins_spellings_and_names_those_that_it_cannot_join(sheets):
    listed = ["se prononcer", "geler", "prendre part", "protéger"]
    sheets(listed, ["se prononcer", "Geler", "geler", "prendre_part", "proteger"])
    report = command(*DRAW)
    assert [lemma for _key, lemma in items()] == ["prononcer", "geler", "geler", "prendre part"]
    assert sorted(report["matched_spellings"]) == [
        "Geler → geler",
        "prendre_part → prendre part",
        "se prononcer → prononcer",
    ]
    assert report["similar_lemmas"] == ["proteger → protéger"]


def test_a_typed_list_and_the_tagger_follow_the_same_rule(sheets):
    sheets(["prononcer", "protéger"], ["Prononcer", "se prononcer", "protéger"])
    report = command(*DRAW, "--lemmas", "Se_prononcer,proteger", "--per-lemma", 1)
    assert (report["items"], report["not_in_corpora"]) == (1, ["proteger"])
    assert report["similar_lemmas"] == ["protéger → proteger"]
    [left] = unsampled(Campaign.named("c"), [Corpus.named("c")])
    assert {left.key, items()[0][0]} == {"000", "001"}


def test_an_empty_sample_hints_at_the_spelling(sheets):
    sheets(["protéger"], ["proteger"])
    with pytest.raises(CommandError, match=r"might be one lemma.*proteger → protéger"):
        command(*DRAW)


def test_words_that_the_inventory_tells_apart_stay_apart(sheets):
    sheets(["État", "état"], ["État", "état", "ÉTAT"], pos="NOUN")
    assert command(*DRAW)["not_in_inventory"] == ["ÉTAT"]
    assert items() == [("000", "État"), ("001", "état")]


@pytest.mark.parametrize(
    ("language", "listed", "lemma"),
    [("de", "anrufen", "anrufen"), ("", "anrufen", "anrufen"), ("en", "anrufen", "rufen")],
)
def test_a_corpus_of_no_language_takes_the_inventorys(tmp_path, sheets, language, listed, lemma):
    sheets(["rufen", listed], [], "--language", language)
    command("import_corpus", write(tmp_path, "a.conllu", SEPARABLE), "--name", "c")
    command(*DRAW)
    assert items()[0][1] == lemma


@pytest.mark.parametrize(("language", "start"), [("fr", 3), ("", 3), ("fi", None)])
def test_a_french_pronoun_is_not_shown_in_another_language(sheets, language, start):
    sheets(["olla"], ["olla"], "--language", language)
    command(*DRAW)
    assert Campaign.named("c").items.get().occurrence.reflexive_start == start


def test_a_search_finds_a_lemma_without_its_ligature_or_with_its_pronoun(sheets):
    sheets(["manœuvrer"], ["manœuvrer"])
    inventory, corpus = Inventory.named("i"), Corpus.named("c")
    for query in ("manoeuvrer", "Se manœuvrer"):
        assert (
            [row["lemma"] for row in find_lemmas(inventory, query, in_glosses=False)]
            == [found.lemma for found in find_in_corpus(corpus, count_lemmas(corpus), query)]
            == ["manœuvrer"]
        )
    assert find_lemmas(inventory, "manoeuvrer 2", in_glosses=True).count() == 1


def test_a_number_names_the_sense_that_the_sheet_numbered_so(tmp_path, sheets):
    sheets(["geler", "fuir", "se fuir"], ["geler", "fuir"])
    command(*DRAW)
    rows = ["0,Geler,A,1", "0.0,geler,B,2.0", "000,geler,C,geler.verb.2"]
    import_labels(tmp_path, *rows, "001,fuir,A,1", "001,se fuir,B,1")
    assert sorted(Label.objects.values_list("annotator__username", "answer")) == [
        ("A", "fuir.VERB.1"),
        ("A", "geler.VERB.1"),
        ("B", "geler.VERB.2"),
        ("B", "se_fuir.VERB.1"),
        ("C", "geler.VERB.2"),
    ]


def test_all_bad_labels_are_told_at_once(tmp_path, sheets):
    sheets(["geler", "fuir"], ["geler"])
    command(*DRAW)
    rows = ["000,geler,A,3", "000,fuir,B,1", "000,geler,C,fuir.VERB.1", "000,geler,,1"]
    with pytest.raises(CommandError) as refusal:
        import_labels(tmp_path, *rows, "000,geler,D,1")
    told = str(refusal.value).split("\n")
    assert [line.split(":")[0] for line in told] == [f"l.csv, line {n}" for n in (2, 3, 4, 5)]
    assert not Label.objects.exists()


def test_a_projects_numbers_meet_a_sheets(tmp_path, sheets):
    sheets(["geler", "fuir"], [])
    words = [("gèle", "Geler", "1"), ("fuit", "*", "2")]
    options = ("--name", "c", "--feature", "value", "--inventory", "i", "--lemma", "fuir")
    command("import_webanno", write(tmp_path, "ann.tsv", webanno_tsv(words)), *options)
    assert set(Label.objects.values_list("answer", flat=True)) == {"geler.VERB.1", "fuir.VERB.2"}


def test_agreement_in_a_file_counts_neither_a_missing_value_nor_a_spelling(tmp_path):
    rows = "1,geler,A,1\n1,Geler,B,1.0\n1,geler,C,NA\n2,geler,A,2\n2,Geler,B,2.0\n"
    path = write(tmp_path, "l.csv", "id,lemma,qui,label\n" + rows)
    report = command("agreement", "--file", path, "--column", "annotator=qui")
    assert list(report["lemmas"]) == ["geler"]
    assert report["overall"]["krippendorff_alpha"]["value"] == 1
