import unicodedata

import pytest

from core.errors import FileError
from senses.formats import read_inventory
from tests.data import public_data

CLEAN = """\
sense,lemma,pos,gloss,example,tags
geler-1,geler,VERB,Durcir par le froid.,Le lac a gelé.,
agir-2,s'agir,VERB,Être en question.,Il **s'agit** de lui.,Impersonnel
geler-2,geler,VERB,Bloquer.,,Figuré
geler-1,geler,VERB,,Il gèle.,
"""


def read(folder, text, encoding="utf-8"):
    path = folder / "senses.csv"
    path.write_text(text, encoding)
    return list(read_inventory(path))


def test_rows_are_gathered_into_entries(tmp_path):
    geler, agir = read(tmp_path, CLEAN)
    assert [(s.key, s.number, s.tags) for s in geler.senses] == [
        ("geler-1", "1", ()),
        ("geler-2", "2", ("Figuré",)),
    ]
    examples = geler.senses[0].examples + agir.senses[0].examples
    assert [e.text[e.start : e.end] for e in examples] == ["gelé", "gèle", "agit"]
    assert (agir.lemma, agir.senses[0].pronominal) == ("agir", True)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace(",", ";").replace("VERB", "verbe"), "cp1252"),
        (CLEAN.replace(",", "\t").replace("VERB", "v."), "utf-16"),
        (unicodedata.normalize("NFD", CLEAN), "utf-8-sig"),
        (CLEAN.replace("s'agir", "s’agir"), "utf-8"),
        (CLEAN.replace("sense,lemma,pos,gloss", "Sens,Lemme,Catégorie,Définition"), "utf-8"),
    ],
    ids=["excel", "unicode text", "decomposed", "curly", "french header"],
)
def test_a_table_as_people_save_it_gives_the_clean_result(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == read(tmp_path, CLEAN)


def test_wordnet_senses_keep_their_keys():
    entries = list(read_inventory(public_data("wsbest/senses.csv")))
    assert (len(entries), sum(len(entry.senses) for entry in entries)) == (9, 121)
    assert entries[0].senses[0].key == "order%2:30:00::"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("geler-1,geler,VERB,Autre chose.,,", "another gloss"),
        ("x,geler,VERB,,,", "“gloss” is empty"),
        ("x,,VERB,y,,", "“lemma” is empty"),
        ("x,geler,vrb,y,,", "“vrb” is not a part of speech"),
    ],
)
def test_a_wrong_row_is_refused_with_its_line(tmp_path, row, cause):
    with pytest.raises(FileError, match=f"line 6: .*{cause}"):
        read(tmp_path, CLEAN + row)


def test_numbers_that_restart_for_each_lemma_become_keys(tmp_path):
    entries = read(tmp_path, "sense,lemma,pos,gloss\n1,fuir,V,a\n2a,fuir,V,b\n1,se fuir,V,c\n")
    assert [(sense.key, sense.number) for entry in entries for sense in entry.senses] == [
        ("fuir.VERB.1", "1"),
        ("fuir.VERB.2a", "2a"),
        ("se_fuir.VERB.1", "1"),
    ]


def test_rows_for_the_extra_answers_do_not_become_senses(tmp_path):
    assert read(tmp_path, CLEAN + "OTHER_POS,geler,VERB,Pas un verbe.,,") == read(tmp_path, CLEAN)


def test_a_corpus_is_not_taken_for_a_table():
    with pytest.raises(FileError, match="import it as a corpus"):
        list(read_inventory(public_data("sequoia/fr_sequoia-ud-dev.conllu")))


@pytest.mark.parametrize("keys", [("sense1", "sense2"), ("I", "II.1"), ("a", "b"), ("S_1", "S_2a")])
def test_any_keys_that_count_a_lemmas_senses_may_restart(tmp_path, keys):
    rows = f"{keys[0]},banc,N,a\n{keys[1]},banc,N,b\n{keys[0]},tour,N,c\n"
    entries = read(tmp_path, "id,lemma,pos,gloss\n" + rows)
    expected = [f"banc.NOUN.{keys[0]}", f"banc.NOUN.{keys[1]}", f"tour.NOUN.{keys[0]}"]
    assert [sense.key for entry in entries for sense in entry.senses] == expected


def test_a_table_may_name_each_lemma_once(tmp_path):
    header = "sense,lemma,pos,gloss,example\n"
    merged = "a1,fuir,V,a,Il fuit.\n,,,,Elle fuit.\na2,,,b,\nb1,banc,N,c,\nb2,,N,d,\n"
    whole = (
        "a1,fuir,V,a,Il fuit.\na1,fuir,V,,Elle fuit.\na2,fuir,V,b,\nb1,banc,N,c,\nb2,banc,N,d,\n"
    )
    assert read(tmp_path, header + merged) == read(tmp_path, header + whole)


@pytest.mark.parametrize(
    ("written", "pos", "pronominal"),
    [
        *((verb, "VERB", False) for verb in ("v. tr.", "v.t.", "vi", "Verbe transitif", "VVFIN")),
        ("v. pron.", "VERB", True),
        ("loc. verb.", "VERB", False),
        *((noun, "NOUN", False) for noun in ("n. m.", "nf", "nom féminin", "NN")),
        ("n. pr.", "PROPN", False),
    ],
)
def test_a_part_of_speech_may_be_a_dictionarys_or_a_taggers(tmp_path, written, pos, pronominal):
    [entry] = read(tmp_path, f"sense,lemma,pos,gloss\n1,x,{written},y\n")
    assert (entry.pos, entry.senses[0].pronominal) == (pos, pronominal)


def test_a_table_with_no_part_of_speech_is_refused_once(tmp_path):
    with pytest.raises(FileError, match=r"^[^\n]*missing: pos[^\n]*$"):
        read(tmp_path, "sense,lemma,gloss\n1,x,y\n2,x,z\n")
