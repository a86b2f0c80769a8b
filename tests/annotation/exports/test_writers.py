import re
from dataclasses import replace
from xml.etree import ElementTree

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.exports import GoldSentence, xlsx
from core.errors import PolysemeError
from corpora.arguments import is_parsed
from corpora.formats import read_corpus, read_key_file
from corpora.formats.tokens import sentence_tokens
from senses.formats import read_inventory
from tests.annotation.exports.gold import (
    DECIDER,
    csv_rows,
    dataset,
    export,
    from_records,
    item,
    json_rows,
    sentence,
)
from tests.data import public_data

EMOJI = sentence("😀 Il a décidé.", item("o1", 7, 13))
FILES = {"fse": "camp.data.xml", "conllu": "camp.conllu", "csv": "camp.csv", "xlsx": "camp.xlsx"}


def targets(path):
    return [
        (record.text[found.start : found.end], found.lemma)
        for record in read_corpus(path)
        for found in record.occurrences
    ]


@pytest.mark.parametrize("name", FILES)
def test_the_verb_after_an_emoji_is_marked_exactly(tmp_path, name):
    export(tmp_path, [EMOJI], format=name)
    assert targets(tmp_path / FILES[name]) == [("décidé", "décider")]


def test_jsonl_counts_code_points(tmp_path):
    export(tmp_path, [EMOJI])
    [row] = json_rows(tmp_path / "camp.jsonl")
    assert (row["start"], row["end"], row["label"], row["gloss"]) == (7, 13, "d1", "Trancher.")


def test_webanno_counts_utf16_units_through_the_document(tmp_path):
    second = sentence("On\tdécide\n*", item("o_2", 3, 9, "d1 d2"), position=1)
    export(tmp_path, [EMOJI, second], format="webanno")
    assert (tmp_path / "camp.tsv").read_text("utf-8").split("\n") == [
        "#FORMAT=WebAnno TSV 3.3",
        "#T_SP=webanno.custom.Sense|lemma|value|occurrence|pos",
        "",
        "",
        "#Text=😀 Il a décidé.",
        "1-1\t0-2\t😀\t_\t_\t_\t_\t",
        "1-2\t3-5\tIl\t_\t_\t_\t_\t",
        "1-3\t6-7\ta\t_\t_\t_\t_\t",
        "1-4\t8-14\tdécidé\tdécider\td1\to1\tVERB\t",
        "1-5\t14-15\t.\t_\t_\t_\t_\t",
        "",
        "#Text=On\\tdécide",
        "#Text=*",
        "2-1\t16-18\tOn\t_\t_\t_\t_\t",
        "2-2\t19-25\tdécide\tdécider\td1 d2\to\\_2\tVERB\t",
        "2-3\t26-27\t*\t_\t_\t_\t_\t",
        "",
    ]


@pytest.mark.parametrize("name", ["fse/fse-44", "semeval2007/semeval2007"])
def test_a_dataset_comes_back_with_the_same_keys_and_tokens(tmp_path, name):
    xml, keys = public_data(f"{name}.data.xml"), public_data(f"{name}.gold.key.txt")
    answers = read_key_file(keys)
    export(tmp_path, from_records(read_corpus(xml), lambda found: answers[found.key]), format="fse")

    def sentences(path):
        return [
            (element.attrib, [(token.tag, token.attrib, token.text) for token in element])
            for element in ElementTree.parse(path).iter("sentence")
            if element.find("instance") is not None
        ]

    assert (tmp_path / "camp.gold.key.txt").read_text("utf-8") == keys.read_text("utf-8")
    assert sentences(tmp_path / "camp.data.xml") == sentences(xml)


@pytest.mark.parametrize(
    "ids",
    [("mine.d0", "mine.d0.s0", "mine.d0.s0.t0"), ("récit", "p&amp;1", "7"), ("a", "a.1", "a.1-2")],
)
def test_ids_of_any_shape_go_out_as_they_came(tmp_path, ids):
    elements = '<text id="{}">\n<sentence id="{}">\n<instance id="{}"'.format(*ids)
    source = tmp_path / "in.data.xml"
    rest = ' lemma="aller" pos="VERB">Va</instance>\n</sentence>\n</text>'
    source.write_text(f"<corpus>{elements}{rest}</corpus>", "utf-8")
    export(tmp_path / "out", from_records(read_corpus(source), lambda _: ("a1",)), format="fse")
    assert elements + rest in (tmp_path / "out/camp.data.xml").read_text("utf-8")
    assert read_key_file(tmp_path / "out/camp.gold.key.txt") == {ids[2]: ("a1",)}


@pytest.mark.parametrize(("language", "pos"), [("fr", "V"), ("en", "VERB")])
def test_a_verb_from_a_table_keeps_its_id_and_is_tagged_as_its_language_is(tmp_path, language, pos):
    export(tmp_path, [EMOJI], replace(dataset(), language=language), format="fse")
    [found] = ElementTree.parse(tmp_path / "camp.data.xml").iter("instance")
    assert (found.get("id"), found.get("pos")) == ("o1", pos)


def test_a_space_in_a_key_is_not_the_one_between_keys(tmp_path):
    export(tmp_path, [sentence("Décide", item("o1")._replace(answers=("sens 1", "d2")))])
    assert json_rows(tmp_path / "camp.jsonl")[0]["label"] == "sens%201 d2"


def test_a_sheet_has_columns_after_z(tmp_path):
    columns = [f"c{number}" for number in range(60)]
    with xlsx.open_sheet(tmp_path / "wide.xlsx", columns) as add_row:
        add_row(range(60))
    rows = openpyxl.load_workbook(tmp_path / "wide.xlsx").active.values
    assert list(rows) == [tuple(columns), tuple(range(60))]


def test_the_pronominal_mark_reads_back(tmp_path):
    senses = (DECIDER.senses[0], replace(DECIDER.senses[1], pronominal=True))
    export(tmp_path, [EMOJI], dataset(entries=(replace(DECIDER, senses=senses),)))
    [entry] = read_inventory(tmp_path / "inventory/senses.csv")
    assert [(s.pronominal, s.tags) for s in entry.senses] == [(False, ()), (True, ("figuré",))]


def test_a_stand_in_tree_is_not_read_back_as_a_parse(tmp_path):
    export(tmp_path, [sentence("Il se décide.", item("o1", 6, 12))], format="conllu")
    [record] = read_corpus(tmp_path / "camp.conllu")
    assert not is_parsed(sentence_tokens(record))
    assert record.occurrences[0].reflexive == (3, 5)


def test_examples_spell_the_part_of_speech_as_the_gold_does(tmp_path):
    source = tmp_path / "in.data.xml"
    source.write_text(
        '<corpus><text id="d0"><sentence id="d0.s0">'
        '<instance id="d0.s0.t0" lemma="aller" pos="V">Va</instance></sentence></text></corpus>'
    )
    export(tmp_path / "out", from_records(read_corpus(source), lambda _: ("a1",)), format="fse")
    examples = ElementTree.parse(tmp_path / "out/inventory/examples.data.xml")
    assert [(found.text, found.get("pos")) for found in examples.iter("instance")] == [
        ("décide", "V")
    ]
    assert list(read_key_file(tmp_path / "out/inventory/examples.gold.key.txt").values()) == [
        ("d1",)
    ]


@st.composite
def awkward_gold(draw):
    """Any text, with targets that overlap or cut through words, under any ids."""
    ids = st.sampled_from(["7", "a b", "a.b.c", "d0.s1.t0", "d0.s1.t1", "d0.s0.t0", '<."&.>', "é"])
    keys = draw(st.lists(ids, min_size=1, max_size=5, unique=True))
    sentences = []
    while keys:
        text = draw(st.text("ab é'-<&\"=\t\n\\😀\x01\u2028", max_size=12)) + "z"
        edges = st.sampled_from([index for index, char in enumerate(text) if char.isalpha()])
        spans = draw(st.lists(st.tuples(edges, edges), min_size=1, max_size=len(keys)))
        items = [item(keys.pop(), min(span), max(span) + 1) for span in sorted(spans, key=min)]
        sentences.append(sentence(text, *items, position=len(sentences)))
    return sentences


@given(awkward_gold())
def test_xml_always_has_the_shape_that_flue_reads(tmp_path_factory, sentences):
    folder = tmp_path_factory.mktemp("fse")
    export(folder, sentences, format="flue")
    corpus = ElementTree.parse(folder / "FSE-camp.data.xml").getroot()
    sentence_ids = [element.get("id") for text in corpus for element in text]
    tokens = [token for text in corpus for element in text for token in element]
    instances = [token for token in tokens if token.tag == "instance"]
    key_ids = list(read_key_file(folder / "FSE-camp.gold.key.txt"))

    assert all(token.text and token.get("lemma") and token.get("pos") for token in tokens)
    assert {name.count(".") for name in sentence_ids} == {1}
    assert len(set(sentence_ids)) == len(sentence_ids)
    assert [instance.get("id") for instance in instances] == key_ids
    assert {name.count(".") for name in key_ids} == {2}
    assert len(set(key_ids)) == len(key_ids)
    assert {each.get("occurrence", each.get("id")): each.text for each in instances} == {
        gold.key: each.text[gold.start : gold.end].replace("\x01", " ")
        for each in sentences
        for gold in each.items
    }


@given(awkward_gold())
def test_any_sentence_makes_conllu_that_reads_back(tmp_path_factory, sentences):
    folder = tmp_path_factory.mktemp("conllu")
    export(folder, sentences, format="conllu")
    assert sorted(word for word, _lemma in targets(folder / "camp.conllu")) == sorted(
        re.sub(r"\s", " ", each.text[gold.start : gold.end])
        for each in sentences
        for gold in each.items
    )


@given(awkward_gold())
def test_jsonl_keeps_any_text_on_one_line(tmp_path_factory, sentences):
    folder = tmp_path_factory.mktemp("jsonl")
    export(folder, sentences)
    assert [(row["occurrence"], row["text"]) for row in json_rows(folder / "camp.jsonl")] == [
        (gold.key, each.text) for each in sentences for gold in each.items
    ]


CONTRACTION = """# sent_id = s1
# text = Le chef du parti décide.
1	Le	le	DET	_	_	2	det	_	_
2	chef	chef	NOUN	_	_	6	nsubj	_	Sense=old
3-4	du	_	_	_	_	_	_	_	_
3	de	de	ADP	_	_	5	case	_	_
4	le	le	DET	_	_	5	det	_	_
5	parti	parti	NOUN	_	_	2	nmod	_	_
6	décide	décider	VERB	_	_	0	root	_	Sense=old|SpaceAfter=No
7	.	.	PUNCT	_	_	6	punct	_	_

"""


@pytest.fixture
def contraction(tmp_path):
    (tmp_path / "in.conllu").write_text(CONTRACTION, "utf-8")
    return from_records(read_corpus(tmp_path / "in.conllu"), lambda _: ("d1", "a|b c"))


def test_conllu_marks_the_word_after_a_contraction_and_drops_older_senses(tmp_path, contraction):
    export(tmp_path / "out", contraction, format="conllu")
    expected = CONTRACTION.replace("Sense=old|SpaceAfter=No", "SpaceAfter=No|Sense=d1,a%7Cb%20c")
    assert (tmp_path / "out/camp.conllu").read_text("utf-8") == expected.replace("Sense=old", "_")


def test_xml_writes_a_contraction_as_it_is_spelt(tmp_path, contraction):
    export(tmp_path / "out", contraction, format="fse")
    [element] = ElementTree.parse(tmp_path / "out/camp.data.xml").iter("sentence")
    assert [token.text for token in element] == ["Le", "chef", "du", "parti", "décide", "."]
    assert element[2].attrib == {"lemma": "de+le", "pos": "ADP+DET"}
    keys = (tmp_path / "out/camp.gold.key.txt").read_text("utf-8")
    assert keys == "d000.s000.t005 d1 a|b%20c\n"


FORMULA = sentence('=HYPERLINK("x") décide', item("@1", 16, 22, "+d1"))


def test_csv_has_no_live_formula_and_reads_back(tmp_path):
    export(tmp_path, [FORMULA], format="csv")
    [row] = csv_rows(tmp_path / "camp.csv")
    assert (row["occurrence"], row["text"], row["label"]) == ("'@1", f"'{FORMULA.text}", "'+d1")
    assert targets(tmp_path / "camp.csv") == [("décide", "décider")]


def test_xlsx_has_no_live_formula(tmp_path):
    export(tmp_path, [FORMULA], format="xlsx")
    header, row = openpyxl.load_workbook(tmp_path / "camp.xlsx").active.rows
    cells = {
        name.value: (cell.value, cell.data_type) for name, cell in zip(header, row, strict=True)
    }
    assert cells["text"] == (FORMULA.text, "s")
    assert cells["start"] == (16, "n")


def test_more_rows_than_a_sheet_holds_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "_MOST_ROWS", 2)
    with pytest.raises(PolysemeError, match="Export as CSV"):
        export(tmp_path, [EMOJI, FORMULA], format="xlsx")


def test_the_inventory_reads_back(tmp_path):
    export(tmp_path, [EMOJI, GoldSentence("No item.")])
    [entry] = read_inventory(tmp_path / "inventory/senses.csv")
    assert [(sense.key, sense.number, sense.gloss, sense.tags) for sense in entry.senses] == [
        ("d1", "1", "Trancher.", ()),
        ("d2", "2", "Convaincre.", ("figuré",)),
        ("d3", "3", "Causer.", ()),
    ]
    [example] = entry.senses[0].examples
    assert (example.text, example.start, example.end) == ("Le juge décide.", 8, 14)
