import gzip
import unicodedata
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import limits
from core.errors import FileError
from corpora.formats import SentenceRecord, read_corpus
from corpora.formats.tokens import find_occurrences, sentence_tokens
from tests.corpora.samples import CONTRACTION, conllu, marked, read
from tests.data import public_data


def test_sequoia_has_its_sentences_and_verbs():
    files = sorted(public_data("sequoia").glob("*.conllu"))
    sentences = [sentence for file in files for sentence in read_corpus(file)]
    assert len(sentences) == 3099
    assert sum(len(sentence.occurrences) for sentence in sentences) == 5875
    for sentence in sentences[::20]:
        tokens = sentence_tokens(sentence)
        assert marked(sentence) == [tokens[found.token].form for found in sentence.occurrences]


def test_a_contraction_is_shown_whole_and_the_verb_after_it_is_marked(tmp_path):
    [sentence] = read(tmp_path, "a.conllu", CONTRACTION)
    [verb] = sentence.occurrences
    assert sentence.text == "Le maire du port se décide."
    assert (marked(sentence), verb.lemma, verb.token) == (["décide"], "décider", 6)
    assert sentence.text[slice(*verb.reflexive)] == "se"
    assert (sentence.key, sentence.document) == ("s1", "journal")
    assert sentence.source == CONTRACTION.strip()
    de, le = sentence_tokens(sentence)[2:4]
    assert (de.start, de.end, de.head) == (le.start, le.end, le.head) == (9, 11, 4)


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CONTRACTION,
        CONTRACTION.replace("\n", "\r\n"),
        CONTRACTION.rstrip("\n"),
        CONTRACTION + "\n \n",
        unicodedata.normalize("NFD", CONTRACTION),
        gzip.compress(CONTRACTION.encode()),
    ],
    ids=["bom", "crlf", "no-last-line-end", "empty-lines", "decomposed", "gzip"],
)
def test_other_ways_of_saving_give_the_same_sentences(tmp_path, content):
    assert read(tmp_path, "a.conllu", content) == read(tmp_path, "a.conllu", CONTRACTION)


def test_offsets_are_code_points(tmp_path):
    block = "# text = 😀 Il a décidé.\n1 😀\n2 Il\n3 a avoir AUX\n4 décidé décider VERB\n5 ."
    [sentence] = read(tmp_path, "a.conllu", conllu(block))
    assert [(found.start, found.end) for found in sentence.occurrences] == [(7, 13)]


def test_other_parts_of_speech_come_on_request(tmp_path):
    [verbs] = read(tmp_path, "a.conllu", CONTRACTION)
    [nouns] = read(tmp_path, "a.conllu", CONTRACTION, pos={"NOUN"})
    assert marked(nouns) == ["maire", "port"]
    assert find_occurrences(verbs, {"NOUN"}) == nouns.occurrences


def test_a_text_comment_that_differs_from_the_words_is_replaced_and_reported(tmp_path):
    notes = Counter()
    [sentence] = read(tmp_path, "a.conllu", CONTRACTION.replace("Le m", "Un m"), notes=notes)
    assert sentence.text == "Le maire du port se décide."
    assert notes.total() == 1


def test_tokens_without_spacing_are_written_as_french(tmp_path):
    block = "1 Il\n2 parle parler VERB\n2.1 parle\n3 de de ADP\n4 le le DET\n5 port\n6 ."
    [sentence] = read(tmp_path, "a.conllu", conllu(block))
    assert (sentence.text, marked(sentence)) == ("Il parle du port.", ["parle"])


def test_verbs_without_a_lemma_are_reported(tmp_path):
    notes = Counter()
    [sentence] = read(tmp_path, "a.conllu", conllu("1 Pars _ VERB"), notes=notes)
    assert sentence.occurrences == ()
    assert notes == {"Words left out because they have no lemma": 1}


@pytest.mark.parametrize(
    ("good", "bad", "line", "cause"),
    [
        ("3-4\t", "4-3\t", 6, "range “4-3” is malformed"),
        ("3-4\t", "3-\t", 6, "range “3-” is malformed"),
        ("3-4\t", "3-x\t", 6, "range “3-x” is malformed"),
        ("3-4\t", "3-40\t", 6, "past the sentence's last word"),
        ("5\tport\t", "5 port ", 9, "this one has 8"),
        ("5\tport", "6\tport", 9, "word 5 was expected"),
        ("5\tport", "1\tport", 9, "empty line"),
        ("5\tport", "5\t", 9, "no form"),
        ("\t2\tnmod", "\t20\tnmod", 9, "head “20”"),
    ],
)
def test_a_malformed_line_gives_its_number_and_the_cause(tmp_path, good, bad, line, cause):
    with pytest.raises(FileError, match=f"a.conllu, line {line}: .*{cause}"):
        read(tmp_path, "a.conllu", CONTRACTION.replace(good, bad))


@pytest.mark.parametrize("sentences_before", [0, 2000])
def test_a_bad_byte_gives_its_line(tmp_path, sentences_before):
    before = CONTRACTION * sentences_before
    line = before.count("\n") + 3
    with pytest.raises(FileError, match=f"line {line}: .*UTF-8"):
        read(tmp_path, "a.conllu", before.encode() + CONTRACTION.encode("cp1252"))


def test_a_sentence_past_the_limit_is_refused(tmp_path):
    with pytest.raises(FileError, match=r"line 1: .*longer than the limit"):
        read(tmp_path, "a.conllu", conllu("1 " + "a" * (limits.SENTENCE_CHARACTERS + 1)))


_FORMS = st.text("aé😀'#.", min_size=1, max_size=3)


@given(st.lists(st.tuples(_FORMS, st.booleans(), st.booleans()), min_size=1, max_size=8))
def test_every_word_is_placed_on_its_own_form(words):
    lines, text, spans = [], "", []
    for form, is_spaced, is_contraction in words:
        first = len(spans) + 1
        if is_contraction:
            lines += [f"{first}-{first + 1} {form}", f"{first} x", f"{first + 1} y"]
        else:
            lines.append(f"{first} {form}")
        spans += [(len(text), len(text) + len(form))] * (1 + is_contraction)
        text += form + " " * is_spaced
    source = conllu("\n".join([f"# text = {text}", *lines])).strip()
    tokens = sentence_tokens(SentenceRecord(text, source_format="conllu", source=source))
    assert [(token.start, token.end) for token in tokens] == spans
