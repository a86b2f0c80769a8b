import pytest
import spacy
from django.core.management import CommandError

from core import limits
from core.errors import FileError, PolysemeError
from corpora.arguments import find_arguments
from corpora.formats.tokens import sentence_tokens
from corpora.parsing import parse_sentences, parse_text
from corpora.pipelines import installed_pipelines
from tests.builders import command
from tests.corpora.samples import marked, write

PIPELINE = "fr_core_news_sm"

needs_pipeline = pytest.mark.skipif(
    PIPELINE not in installed_pipelines(), reason=f"{PIPELINE} is not installed"
)


@needs_pipeline
def test_raw_text_becomes_parsed_sentences(tmp_path):
    text = "\ufeffLe juge s’est prononcé\r\nhier. Il parle du  port.\r\n\r\nElle a décidé.\r\n"
    sentences = list(parse_text(write(tmp_path, "a.txt", text), PIPELINE))
    assert [(sentence.text, marked(sentence), sentence.line) for sentence in sentences] == [
        ("Le juge s’est prononcé hier.", ["prononcé"], 1),
        ("Il parle du port.", ["parle"], 1),
        ("Elle a décidé.", ["décidé"], 4),
    ]
    [verb] = sentences[0].occurrences
    assert (verb.lemma, verb.reflexive) == ("prononcer", (8, 10))
    assert sentence_tokens(sentences[0])[1].relation.startswith("nsubj")


@needs_pipeline
def test_a_paragraph_past_the_limit_is_refused(tmp_path):
    path = write(tmp_path, "a.txt", "Titre\n\n" + "mot " * limits.PARAGRAPH_CHARACTERS)
    with pytest.raises(FileError, match="line 3: this paragraph"):
        list(parse_text(path, PIPELINE))


def test_a_missing_pipeline_gives_the_command_that_installs_it(db, tmp_path):
    path = write(tmp_path, "a.txt", "Il pleut.")
    with pytest.raises(CommandError, match="-m spacy download xx_absent_sm"):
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
