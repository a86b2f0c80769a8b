import pytest
from django.core.management import CommandError

from corpora import importing
from corpora.importing import index_parts_of_speech
from corpora.models import Corpus, Sentence
from tests.builders import command
from tests.corpora.samples import CONTRACTION, XML, write

pytestmark = pytest.mark.django_db


def test_files_of_several_formats_make_one_corpus(tmp_path):
    files = write(tmp_path, "a.xml", XML), write(tmp_path, "b.conllu", CONTRACTION)
    report = command("import_corpus", *files, "--name", "mixed")
    assert (report["sentences"], report["occurrences"], report["lemmas"]) == (2, 3, 2)
    corpus = Corpus.named("mixed")
    assert corpus.language == "fr"
    assert corpus.sentences.get(position=1).source == CONTRACTION.strip()


@pytest.mark.parametrize(
    ("content", "cause"),
    [(CONTRACTION.replace("3-4", "4-3"), "b.txt, line 6: the range"), (XML, "used twice")],
    ids=["broken", "same-ids"],
)
def test_a_wrong_second_file_leaves_nothing_of_the_first(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(importing, "_BATCH_SENTENCES", 1)
    files = write(tmp_path, "a.xml", XML), write(tmp_path, "b.txt", content)
    with pytest.raises(CommandError, match=cause):
        command("import_corpus", *files, "--name", "mixed")
    assert not Corpus._base_manager.exists()
    assert not Sentence.objects.exists()


def test_other_parts_of_speech_are_indexed_once(tmp_path):
    path = write(tmp_path, "a.conllu", CONTRACTION)
    command("import_corpus", path, "--name", "late")
    command("import_corpus", path, "--name", "early", "--pos", "verb,nom")
    corpus, stale = Corpus.named("late"), Corpus.named("late")
    index_parts_of_speech(corpus, {"NOUN", "VERB"})
    index_parts_of_speech(stale, {"NOUN"})

    def rows(name):
        return sorted(Corpus.named(name).occurrences.values_list("key", "lemma", "start", "end"))

    assert rows("late") == rows("early")
    assert len(rows("late")) == Corpus.named("late").occurrence_count == 3
