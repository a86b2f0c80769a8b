"""The tables of DWUG and PhiTag, and concordances."""

from collections import Counter

import pytest

from core.errors import FileError
from core.headers import Choices
from corpora.formats import read_corpus, read_labels
from senses.formats import read_inventory
from tests.corpora.samples import marked, read, write
from tests.data import public_data

GELER = Choices(values={"lemma": "geler"})


def words(sentences):
    return [(o.lemma, o.pos) for sentence in sentences for o in sentence.occurrences]


@pytest.mark.parametrize(
    ("name", "content", "choices"),
    [
        (
            "sketch.csv",
            '"corpus","mine"\n"query","[lemma=""geler"" & tag=""V.*""]"\n'
            '"Reference","Left","KWIC","Right"\n'
            '"a.txt","<s> L\' eau de la mare","gèle",", dit -on . </s>"\n',
            Choices(),
        ),
        (
            "txm.csv",
            "Référence\tContexteGauche\tPivot\tContexteDroit\n"
            "a.txt\tL'eau de la mare\tgèle\t, dit-on.\n",
            GELER,
        ),
        (
            "antconc.txt",
            "File\tLeft Context\tHit\tRight Context\na.txt\tL'eau de la mare \tgèle\t, dit-on.\n",
            GELER,
        ),
        (
            "no-header.txt",
            "1\tL'eau de la mare \tgèle\t, dit-on.\ta.txt\n2\tIl \tgèle\t.\tb.txt\n",
            Choices(
                {"left": "2", "target": "3", "right": "4", "document": "5"}, GELER.values, False
            ),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_concordances_line_is_a_sentence_with_its_target(tmp_path, name, content, choices):
    first = next(read_corpus(write(tmp_path, name, content), choices=choices))
    assert (first.text, marked(first)) == ("L'eau de la mare gèle, dit-on.", ["gèle"])
    assert (first.document, words([first])) == ("a.txt", [("geler", "VERB")])


@pytest.mark.parametrize("query", ["[lemma=&geler|fondre&]", "[lemma=&se&][lemma=&geler&]", "gèle"])
def test_a_concordance_that_tells_no_one_lemma_asks_for_it(tmp_path, query):
    content = f'"query","{query}"\n"Left","KWIC","Right"\n"Il","gèle","."\n'.replace("&", '""')
    with pytest.raises(FileError, match=r"missing: lemma.*--fill"):
        read(tmp_path, "a.csv", content)


def test_a_concordance_is_of_verbs_unless_told_and_says_so(tmp_path):
    path, notes = write(tmp_path, "a.csv", "left,kwic,right,lemma\nUn,banc,.,banc\n"), Counter()
    assert (words(read_corpus(path, pos=["NOUN"], notes=notes)), notes) == ([("banc", "NOUN")], {})
    assert words(read_corpus(path, notes=notes)) == [("banc", "VERB")]
    assert "taken for verbs" in next(iter(notes))


def test_uses_keep_their_quotes_their_dates_and_their_taggers_tags(tmp_path):
    header = "lemma\tpos\tdate\tidentifier\tcontext\tindexes_target_token\tcontext_tokenized\n"
    [use] = read(tmp_path, "uses.csv", header + 'plane_nn\tnn1\t1900\tu1\t"A plane."\t3:8\tx\n')
    assert (use.text, marked(use), words([use])) == ('"A plane."', ["plane"], [("plane", "NOUN")])
    assert use.metadata == {"date": "1900"}
    senses = write(tmp_path, "senses.csv", "senseID\tdefinition\tlemma\ns1\tA tool.\tplane\n")
    assert [entry.pos for entry in read_inventory(senses)] == ["NOUN"]


def test_a_label_is_the_one_sense_to_which_someone_said_yes(tmp_path):
    votes = {"A": "10", "B": "11", "C": "0-"}
    rows = [f"u-1-s{n}\t{said[n]}\t{who}\n" for who, said in votes.items() for n in (0, 1)]
    path = write(tmp_path, "judgments.tsv", "instanceID\tlabel\tannotator\n" + "".join(rows))
    with pytest.raises(FileError, match=r"add instances\.tsv"):
        list(read_labels(path))
    write(tmp_path, "instances.tsv", "instanceID\tdataIDs\nu-1-s0\tu-1,s0\nu-1-s1\tu-1,s1\n")
    notes = Counter()
    [label] = read_labels(path, notes)
    assert (label.occurrence, label.annotator, label.label) == ("u-1", "A", "s0")
    assert sorted(notes.values()) == [1, 1]


def test_real_tables_meet_and_give_the_labels_of_their_recast_copy():
    folder = public_data("dwug/wsbest/fire.v")
    uses = list(read_corpus(folder / "uses.tsv"))
    [entry] = read_inventory(folder / "senses.tsv")
    assert set(words(uses)) == {(entry.lemma, entry.pos)} == {("fire", "VERB")}
    assert {form for use in uses for form in marked(use)} == {"fire", "fired"}
    labels = Counter((r.annotator, r.label) for r in read_labels(folder / "judgments.tsv"))
    recast = (r for r in read_labels(public_data("wsbest/labels.csv")) if r.lemma == "fire")
    assert labels == Counter((r.annotator, r.label) for r in recast)
    assert len(list(read_corpus(public_data("dwug/Aufkommen/uses.csv")))) == 50
