"""The rules of one language run on no other; CoNLL-U's dialects."""

from collections import Counter

import pytest

from core.errors import FileError
from corpora.formats import read_corpus
from corpora.formats.tokens import sentence_tokens
from tests.corpora.samples import write

SEPARABLE = """\
1 Er er PRON _ _ 2 nsubj _ _
2 ruft rufen VERB _ _ 0 root _ _
3 an an ADP _ _ 2 compound:prt _ _
""".replace(" ", "\t")
ITALIAN = "1 parla parlare VERB _ _ _ _ _ _\n2 de de ADP _ _ _ _ _ _\n3 le le DET _ _ _ _ _ _\n"


def one(folder, name, content, **options):
    [sentence] = read_corpus(write(folder, name, content), **options)
    return sentence


@pytest.mark.parametrize(
    ("name", "content", "language", "expected"),
    [
        ("a.conllu", SEPARABLE, "de", ("anrufen", "")),
        ("de_gsd-ud-dev.conllu", SEPARABLE, "", ("anrufen", "")),
        ("a.conllu", "# language = German\n" + SEPARABLE, "", ("anrufen", "")),
        ("a.conllu", SEPARABLE.replace("ADP\t_", "ADP\tPTKVZ"), "", ("anrufen", "")),
        ("a.conllu", SEPARABLE.replace("rufen", "anrufen"), "de", ("anrufen", "")),
        ("a.conllu", SEPARABLE, "", ("rufen", "an")),
        ("de_gsd-ud-dev.conllu", SEPARABLE, "en", ("rufen", "an")),
    ],
    ids=["stated", "file name", "comment", "tagset", "joined", "unstated", "overridden"],
)
def test_a_separable_verb_gets_its_particle(tmp_path, name, content, language, expected):
    [verb] = one(tmp_path, name, content, language=language).occurrences
    assert (verb.lemma, verb.particle) == expected


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "occurrence,lemma,pos,text,target\n1,olla,V,se on,on\n"),
        ("a.conllu", "1\tse\tse\tPRON\t_\t_\t2\tnsubj\t_\t_\n2\ton\tolla\tVERB\t_\t_\t0\t_\t_\t_"),
        ("a.conllu", "1\tse\tse\tPRON\t_\t_\t_\t_\t_\t_\n2\ton\tolla\tVERB\t_\t_\t_\t_\t_\t_"),
        (
            "a.xml",
            "<corpus><sentence><wf>se</wf>"
            '<instance id="1" lemma="olla" pos="V">on</instance></sentence></corpus>',
        ),
    ],
    ids=["table", "parsed", "unparsed", "xml"],
)
def test_se_is_reflexive_only_in_what_may_be_french(tmp_path, name, content):
    verbs = [one(tmp_path, name, content, language=c).occurrences[0] for c in ("fr", "", "fi")]
    found = [(verb.reflexive, verb.assumes_french) for verb in verbs]
    assert found == [((0, 2), False), ((0, 2), True), (None, False)]


@pytest.mark.parametrize(("language", "text"), [("", "parla du"), ("it", "parla de le")])
def test_words_contract_only_in_french_and_are_found_again(tmp_path, language, text):
    sentence = one(tmp_path, "a.conllu", ITALIAN.replace(" ", "\t"), language=language)
    last = sentence_tokens(sentence)[-1]
    assert (sentence.text, last.end) == (text, len(text))


@pytest.mark.parametrize(
    ("written", "typed", "kept", "notes"),
    [
        ("\n2\t", "\n2 \t", "\n2\t", 0),
        ("\t0\troot\t_\t_", "\t 0\troot\t_\t_\t\t", "\t0\troot\t_\t_", 0),
        ("root\t_\t_", "root\t_\t_\tsense:12", "root\t_\tColumn11=sense:12", 1),
        ("2\tnsubj\t_", "3|2\tD:suj|suj\t_", "2\tsuj\t3:D:suj|2:suj", 1),
    ],
    ids=["padded id", "padded head", "eleventh column", "several heads"],
)
def test_a_dialect_is_kept_as_plain_conllu(tmp_path, written, typed, kept, notes):
    told = Counter()
    sentence = one(tmp_path, "a.txt", SEPARABLE.replace(written, typed), notes=told)
    assert (sentence.source + "\n", told.total()) == (SEPARABLE.replace(written, kept), notes)


def test_a_stray_tab_is_no_eleventh_column(tmp_path):
    with pytest.raises(FileError, match=r"line 2: .*this one has 11"):
        one(tmp_path, "a.conllu", SEPARABLE.replace("ruft", "ru\tft"))
