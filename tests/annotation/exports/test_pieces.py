"""An occurrence with gaps, from a table to the claim, the pages and every export."""

import pytest

from annotation.campaigns.lifecycle import create_campaign
from annotation.campaigns.members import add_member
from annotation.campaigns.sampling import Sampling
from annotation.models import Campaign, Role
from core.errors import FileError
from corpora.formats import read_corpus
from corpora.models import Corpus
from frontend.templatetags.polyseme import marked
from tests.annotation.exports.gold import export, item, json_rows, sentence
from tests.builders import client_for, command, make_inventory

TEXT = "Il met <tout> en place."
SPANS = ((3, 6), (14, 22))
GOLD = [sentence(TEXT, item("d0.s0.t1", 3, 6, lemma="mettre en place", pieces=SPANS))]


def table(tmp_path, spans):
    path = tmp_path / "rows.tsv"
    path.write_text(f"id\tlemma\tpos\ttext\tspans\na\tmettre en place\tVERB\t{TEXT}\t{spans}\n")
    return path


@pytest.mark.parametrize(
    ("format", "file"),
    [("jsonl", "camp.jsonl"), ("csv", "camp.csv"), ("xlsx", "camp.xlsx"), ("fse", "camp.data.xml")],
)
def test_an_export_reads_back_with_its_pieces(tmp_path, format, file):  # noqa: A002
    export(tmp_path, GOLD, format=format)
    (record,) = read_corpus(tmp_path / file)
    (found,) = record.occurrences
    assert [record.text[start:end] for start, end in found.spans] == ["met", "en place"]
    assert (found.lemma, found.start, found.end) == ("mettre en place", 3, 6)


def test_jsonl_has_a_list_and_conllu_names_the_words(tmp_path):
    export(tmp_path / "a", GOLD)
    assert json_rows(tmp_path / "a/camp.jsonl")[0]["spans"] == [[3, 6], [14, 22]]
    export(tmp_path / "b", GOLD, format="conllu")
    said = "Sense=d1|SenseLemma=mettre%20en%20place|SenseWords=2,6,7"
    assert said in (tmp_path / "b/camp.conllu").read_text()


@pytest.mark.django_db
def test_webanno_comes_back_with_its_pieces(tmp_path):
    export(tmp_path, GOLD, format="webanno")
    command("import_webanno", tmp_path / "camp.tsv", "--name", "back", "--feature", "value")
    assert Corpus.named("back").occurrences.get().spans == SPANS


@pytest.mark.parametrize(
    "spans", ["[[3, 6], [14]]", "[[3, 5], [14, 22]]", "[[3, 6], [14, 99]]", "x"]
)
def test_spans_that_are_not_whole_words_are_refused(tmp_path, spans):
    with pytest.raises(FileError, match="not a list of whole words"):
        list(read_corpus(table(tmp_path, spans)))


def test_each_piece_is_marked_and_the_gap_stays_text():
    assert marked(TEXT, 3, 6, SPANS) == "Il <mark>met</mark> &lt;tout&gt; <mark>en place</mark>."


def test_a_claim_has_the_spans(tmp_path, django_user_model):
    command("import_corpus", table(tmp_path, "3-6 14-16 17-22"), "--name", "texts")
    campaign = Campaign(name="c", inventory=make_inventory({"mettre en place": 2}))
    create_campaign(campaign, [Corpus.named("texts")], Sampling(), manager=None)
    user = django_user_model.objects.create(username="ann")
    add_member(campaign, user, Role.ANNOTATOR, actor=None)
    (claim,) = client_for(user).send("POST", "campaigns/c/claims/", {}).json()
    found = claim["occurrence"]
    assert (found["start"], found["end"], found["spans"]) == (3, 6, [[3, 6], [14, 22]])
