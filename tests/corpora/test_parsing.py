import pytest
import spacy
from django.core.management import CommandError

from core.errors import PolysemeError
from corpora.arguments import find_arguments
from corpora.formats import read_corpus
from corpora.formats.texts import read_paragraphs
from corpora.formats.tokens import sentence_tokens
from corpora.models import Corpus
from corpora.parsing import parse_paragraphs, parse_sentences
from corpora.pipelines import installed_pipelines
from tests.builders import command
from tests.corpora.documents import tei_file, word_file
from tests.corpora.samples import marked, write, zipped

PIPELINE = "fr_core_news_sm"

needs_pipeline = pytest.mark.skipif(
    PIPELINE not in installed_pipelines(), reason=f"{PIPELINE} is not installed"
)


@needs_pipeline
def test_raw_text_becomes_parsed_sentences(tmp_path):
    text = "\ufeffLe juge s’est prononcé\r\nhier. Il parle du  port.\r\n\r\nElle a décidé.\r\n"
    sentences = list(parse_paragraphs(read_paragraphs(write(tmp_path, "a.txt", text)), PIPELINE))
    assert [(sentence.text, marked(sentence), sentence.line) for sentence in sentences] == [
        ("Le juge s’est prononcé hier.", ["prononcé"], 1),
        ("Il parle du port.", ["parle"], 1),
        ("Elle a décidé.", ["décidé"], 4),
    ]
    [verb] = sentences[0].occurrences
    assert (verb.lemma, verb.reflexive) == ("prononcer", (8, 10))
    assert sentence_tokens(sentences[0])[1].relation.startswith("nsubj")


@needs_pipeline
def test_a_french_verb_that_is_spelt_like_a_noun_gets_its_infinitive():
    texts = ["Elle porte un sac.", "Il tire la corde.", "Il ouvre la porte.", "Il faut lire."]
    lemmas = [[token.lemma for token in parse] for parse in parse_sentences(texts, PIPELINE)]
    assert [each[1] for each in lemmas] == ["porter", "tirer", "ouvrir", "falloir"]
    assert (lemmas[2][3], lemmas[3][2]) == ("porte", "lire")


@needs_pipeline
def test_a_language_is_enough_and_each_text_keeps_its_name_and_header(db, tmp_path):
    header = "<fileDesc><titleStmt><title>Le gel</title></titleStmt></fileDesc>"
    files = {
        "a.txt": "Le chat dort\nLe juge se prononce\nElle décide de partir".encode("utf-16"),
        "c.docx": word_file("Il pleut."),
        "b.xml": tei_file("<p>Le lac gèle.</p><p>Nous partons.</p>", header),
    }
    path = write(tmp_path, "t.zip", zipped(files))
    report = command("import_corpus", path, "--name", "raw", "--language", "français")
    assert (report["language"], report["pipeline"]) == ("fr", PIPELINE)
    sentences = Corpus.named("raw").sentences.order_by("position")
    expected = [("a", {})] * 3 + [("b", {"title": "Le gel"})] * 2 + [("c", {})]
    assert [(sentence.document, sentence.metadata) for sentence in sentences] == expected
    exported = write(tmp_path, "out.conllu", "\n\n".join(s.source for s in sentences))
    assert [(record.document, record.metadata) for record in read_corpus(exported)] == expected
    with pytest.raises(CommandError, match="is for the language “fr”, not “de”"):
        command("import_corpus", path, "--name", "b", "--language", "de", "--pipeline", PIPELINE)


def test_a_missing_pipeline_gives_the_command_that_installs_it(db, tmp_path):
    path = write(tmp_path, "a.txt", "Il pleut.")
    with pytest.raises(CommandError, match="polyseme download_pipeline xx_absent_sm"):
        command("import_corpus", path, "--name", "raw", "--pipeline", "xx_absent_sm")


def test_a_pipeline_in_a_folder_is_refused_if_it_gives_no_lemmas(db, tmp_path):
    spacy.blank("xx").to_disk(tmp_path / "blank")
    path = write(tmp_path, "a.txt", "Il pleut.")
    with pytest.raises(CommandError, match="gives no lemmas"):
        command("import_corpus", path, "--name", "raw", "--pipeline", tmp_path / "blank")


@needs_pipeline
def test_a_stored_sentence_is_parsed_in_place_whatever_its_spaces():
    text = " 😀 Le  projet\u00a0n’aboutit\npas à un accord."
    [tokens] = parse_sentences([text], PIPELINE)
    assert "".join(text[token.start : token.end] for token in tokens) == "".join(text.split())
    start = text.index("aboutit")
    found = find_arguments(tokens, start, start + len("aboutit"))
    assert ("obl:à", "accord") in [(argument.function, argument.head) for argument in found]


def test_a_pipeline_without_a_parser_is_refused(tmp_path):
    spacy.blank("xx").to_disk(tmp_path / "blank")
    with pytest.raises(PolysemeError, match="gives no word-by-word parse"):
        list(parse_sentences(["Il pleut."], str(tmp_path / "blank")))
