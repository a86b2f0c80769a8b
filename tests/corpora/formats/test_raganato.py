import pytest

from core import limits
from core.errors import FileError
from corpora.formats import read_key_file
from corpora.formats.tokens import sentence_tokens
from tests.corpora.samples import XML, marked, read, write


def test_the_text_is_french_and_the_tokens_stay_as_they_came(tmp_path):
    [sentence] = read(tmp_path, "a.xml", XML)
    assert sentence.text == "À la fin de l'été (enfin), il conclut et se décide."
    assert marked(sentence) == ["conclut", "décide"]
    assert [(found.pos, found.token, found.reflexive) for found in sentence.occurrences] == [
        ("VERB", 8, None),
        ("VERB", 11, (41, 43)),
    ]
    tokens = sentence_tokens(sentence)
    assert [tokens[0].form, tokens[3].form] == ["À_la_fin_de", "-LRB-"]
    assert (tokens[8].pos, tokens[8].fine_pos) == ("V", "VS")


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + XML,
        XML.replace("\n", "\r\n"),
        XML.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
        XML.replace("UTF-8", "UTF-16").encode("utf-16"),
        XML.replace("?>", '?><!DOCTYPE corpus SYSTEM "corpus.dtd">'),
    ],
    ids=["bom", "crlf", "latin-1", "utf-16", "doctype"],
)
def test_other_ways_of_saving_give_the_same_sentences(tmp_path, content):
    assert read(tmp_path, "a.xml", content) == read(tmp_path, "a.xml", XML)


@pytest.mark.parametrize(
    "doctype", ['[<!ENTITY e "été">]', '[<!ENTITY e SYSTEM "a.txt">]', 'SYSTEM "a.dtd"']
)
def test_entities_are_not_expanded(tmp_path, doctype):
    content = XML.replace("?>", f"?><!DOCTYPE corpus {doctype}>").replace(">été<", ">&e;<")
    with pytest.raises(FileError, match="entity “e” is not expanded"):
        read(tmp_path, "a.xml", content)


@pytest.mark.parametrize(
    ("good", "bad", "line", "cause"),
    [
        ("été</wf>", "été</w>", 7, "mismatched tag"),
        ("</corpus>\n", "", 20, "XML is broken"),
        (' lemma="conclure"', "", 13, "no “lemma”"),
        ('"conclure" pos="V"', '"conclure" pos="Z"', 13, "“Z” is not a known part of speech"),
        (">conclut<", "><", 13, "holds no word"),
        ("<corpus", "<html", 2, "<html> is out of place"),
        (">enfin<", f">{'a' * limits.SENTENCE_CHARACTERS}<", 4, "longer than the limit"),
    ],
    ids=range(7),
)
def test_a_broken_file_gives_the_line_and_the_cause(tmp_path, good, bad, line, cause):
    with pytest.raises(FileError, match=f"a.xml, line {line}: .*{cause}"):
        read(tmp_path, "a.xml", XML.replace(good, bad))


def test_old_mac_line_ends_do_not_run_key_lines_into_one(tmp_path):
    with pytest.raises(FileError, match="carriage return alone"):
        read_key_file(write(tmp_path, "a.txt", "a x\rb y\r"))


def test_a_key_line_may_carry_two_senses(tmp_path):
    keys = write(tmp_path, "a.txt", "\ufeffa __ws_1a_conclure__verb__1\r\n\r\nb\tx  y\r\n")
    assert read_key_file(keys) == {"a": ("__ws_1a_conclure__verb__1",), "b": ("x", "y")}


@pytest.mark.parametrize(("content", "cause"), [("a x\nb", "no sense"), ("a x\na y", "line 1")])
def test_a_wrong_key_line_is_refused(tmp_path, content, cause):
    with pytest.raises(FileError, match=f"line 2: .*{cause}"):
        read_key_file(write(tmp_path, "a.txt", content))
