import unicodedata
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import FileError
from corpora.formats import OccurrenceRecord, SentenceRecord, read_labels, recognise
from corpora.formats.tokens import sentence_tokens
from tests.corpora.samples import CONTRACTION, XML, marked, read, write

HEADER = "occurrence,lemma,pos,text,start,end,target\n"
CLEAN = HEADER + "1,décider,VERB,L'été a décidé.,8,14,\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "Mes phrases\n\n" + CLEAN.replace(HEADER, HEADER.upper() + ",,,,,,\n"),
        CLEAN.replace("VERB", "verbe").replace("8,14", "8.0,14.0"),
        unicodedata.normalize("NFD", CLEAN),
        unicodedata.normalize("NFD", CLEAN).replace("8,14", "10,18"),
        CLEAN.replace("L'été", "  L'été").replace("8,14", "10,16"),
        CLEAN.replace("8,14,", ",,Décidé"),
    ],
    ids=["clean", "1252", "utf-16", "title", "spelling", "nfd", "nfd-offsets", "padded", "target"],
)
def test_tables_as_people_save_them_give_the_clean_result(tmp_path, content):
    [sentence] = read(tmp_path, "a.csv", content)
    assert sentence.text == "L'été a décidé."
    assert sentence.occurrences == (OccurrenceRecord("décider", "VERB", 8, 14, "1"),)


def test_a_target_is_a_whole_word_with_either_apostrophe(tmp_path):
    rows = "1,porter,V,Il porte le portemanteau.,,,porte\n2,agir,V,Il s’agit.,,,s'agit\n"
    assert [marked(s) for s in read(tmp_path, "a.csv", HEADER + rows)] == [["porte"], ["s’agit"]]


def test_rows_share_a_sentence_unless_they_mark_the_same_word(tmp_path):
    rows = "1,lire,V,Il dort et lit.,,,lit\n2,dormir,V,Il dort et lit.,,,dort\n"
    sentences = read(tmp_path, "a.csv", HEADER + rows + "3,lire,V,Il dort et lit.,,,lit\n")
    assert [marked(sentence) for sentence in sentences] == [["dort", "lit"], ["lit"]]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,porter,V,Il porte la porte.,,,porte", "2 times in the text"),
        ("1,porter,V,Il part.,,,porte", "not a word of the text"),
        ("1,porter,V,Il porte.,3,7,", "marks “port”"),
        ("1,décider,V,😀 Il a décidé.,8,14,", "marks “écidé.”"),
        ("1,porter,V,Il porte.,0,2,porte", "marks “Il”"),
        ("1,porter,V,Il porte.,3,80,", "not a span"),
        ("1,porter,V,Il porte.,3,,", "“end” must be a whole number"),
        ("1,porter,V,Il porte.,,,", "give either"),
        ("1,,V,Il porte.,3,8,", "“lemma” is empty"),
    ],
)
def test_a_doubtful_row_is_refused_with_its_line(tmp_path, row, cause):
    with pytest.raises(FileError, match=f"line 2: .*{cause}"):
        read(tmp_path, "a.csv", HEADER + row)


def test_labels_skip_empty_answers_and_spell_the_special_ones(tmp_path):
    notes = Counter()
    content = "Occurrence;Lemma;Annotator;Label\n1;s’agir;A;other_pos\n2;x;A;\n"
    [label] = read_labels(write(tmp_path, "l.csv", content), notes)
    assert (label.lemma, label.label, label.line, notes.total()) == ("s'agir", "OTHER_POS", 2, 1)


@pytest.mark.parametrize(
    ("content", "name"),
    [(CONTRACTION, "conllu"), (XML, "xml"), (CLEAN, "table"), ("Il pleut, dit-elle.", "text")],
    ids=range(4),
)
def test_the_format_is_told_from_the_content(tmp_path, content, name):
    assert recognise(write(tmp_path, "a.txt", content)) == name


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.conllu", "\n", "empty"),
        ("a.csv", HEADER, "no sentence"),
        ("a.json", '{"word": "lire"}', "not a corpus"),
        ("a.tsv", "#FORMAT=WebAnno TSV 3.3", "import_webanno"),
        ("a.txt", "Il pleut.", "needs a spaCy pipeline"),
    ],
)
def test_other_files_are_refused_with_the_reason(tmp_path, name, content, cause):
    with pytest.raises(FileError, match=cause):
        read(tmp_path, name, content)


@given(st.text("ab é'-.😀"), st.text("ab", min_size=1), st.text("ab é'-.😀"))
def test_a_plain_split_loses_nothing_and_keeps_the_target_whole(left, word, right):
    text = left + word + right
    target = OccurrenceRecord("lemma", "VERB", len(left), len(left + word))
    tokens = sentence_tokens(SentenceRecord(text, (target,)))
    assert "".join(text[token.start : token.end] for token in tokens) == text.replace(" ", "")
    assert [token.form for token in tokens if token.lemma == "lemma"] == [word]


def test_a_dictionary_is_told_from_a_table_that_lists_senses(tmp_path):
    path = tmp_path / "verbes.jsonl"
    path.write_text('{"word": "aboutir", "senses": [{"glosses": ["Finir."]}]}\n')
    with pytest.raises(FileError, match="import it as an inventory"):
        recognise(path)
    path.write_text('{"senses": ["1"], "occurrence": "1", "lemma": "aboutir", "text": "Aboutir"}\n')
    assert recognise(path) == "table"


def test_labels_as_r_and_pandas_write_them(tmp_path):
    notes = Counter()
    content = '"id","lemma","annotator","label"\n1,"x","A",1.0\n1,"x","B",NA\n1,"x","C",1\n'
    labels = read_labels(write(tmp_path, "l.csv", content), notes)
    assert [(label.annotator, label.label) for label in labels] == [("A", "1"), ("C", "1")]
    assert notes == {"Rows left out because their label is NA, a missing value": 1}


def test_every_bad_row_is_told_whatever_is_wrong_with_it(tmp_path):
    rows = "1,lire,V,Il dort.,,,lit\n2,lire\n3,lire,V,Il lit.,NA,NA,lit\n4,lire,?,Il lit.,3,6,\n"
    with pytest.raises(FileError, match=r"line 2: .*\n.*line 3: .*\n.*line 5: [^\n]*$"):
        read(tmp_path, "a.csv", HEADER + rows)


def test_a_table_of_ten_columns_is_not_conllu(tmp_path):
    content = CLEAN.replace("\n", ",,,\n").replace(",", "\t")
    for saved in (content, content.replace("occurrence", '"occurrence"')):
        assert recognise(write(tmp_path, "a.tsv", saved)) == "table"


def test_a_text_that_quotes_a_columns_name_is_no_concordance(tmp_path):
    assert recognise(write(tmp_path, "a.txt", 'Le mot "pivot", ou "hit".')) == "text"
