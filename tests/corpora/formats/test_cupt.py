"""`.cupt` and FrSemCor's columns, read as gold and written back."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.exports import GoldItem, GoldSentence
from annotation.models import Campaign
from core.errors import FileError
from core.progress import ignore_progress
from corpora.formats import cupt, read_corpus, recognise
from tests.annotation.exports.gold import export, item, sentence
from tests.builders import command

HEADER = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"
WORDS = [
    "Elle il PRON 2 nsubj",
    "fait faire VERB 0 root",
    "une un DET 4 det",
    "pause pause NOUN 2 obj",
    "et et CCONJ 7 cc",
    "un un DET 7 det",
    "tour tour NOUN 4 conj",
]
BOTH = ["*", "1:LVC.full;2:VID", "*", "1", "*", "2", "2"]
FRSEMCOR = """# sent_id = a
# text = Le conseil général du parc
1\tLe\tle\tDET\t_\t*
2\tconseil\tconseil\tNC\tg=m\t2:Institution;1:GroupxPerson;Act/Cognition
3\tgénéral\tgénéral\tADJ\t_\t1;2;
4\tdu\tde\tP+D\t_\t1;3
5\tparc\tparc\tNC\t_\t1;Artifact
"""


def cupt_text(marks=BOTH):
    rows = [
        "{}\t{}\t{}\t{}\t_\t_\t{}\t{}\t_\t_\t{}\n".format(number, *word.split(), mark)
        for number, (word, mark) in enumerate(zip(WORDS, marks, strict=True), start=1)
    ]
    comments = "# source_sent_id = . . 7\n# text = Elle fait une pause et un tour\n"
    return HEADER + comments + "".join(rows) + "\n"


def saved(folder, text, name="gold.cupt"):
    (folder / name).write_text(text, encoding="utf-8", newline="")
    return folder / name


def marked(path):
    return list(cupt.read_marked(path, Counter(), ignore_progress))


def described(path):
    return [
        (found.lemma, found.pos, [record.text[a:b] for a, b in found.spans], *answers[found.key])
        for record, answers in marked(path)
        for found in record.occurrences
    ]


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("gold.cupt", lambda text: text),
        ("gold.conllu", lambda text: "\ufeff" + text.replace("\n", "\r\n")),
        ("gold.cupt", lambda text: text.removeprefix(HEADER).replace("\n", "\t\n").rstrip()),
        ("gold.txt", lambda text: text.replace(HEADER, HEADER + "\n")),
    ],
)
def test_a_word_may_be_in_two_expressions(tmp_path, name, change):
    path = saved(tmp_path, change(cupt_text()), name)
    assert recognise(path) == "cupt"
    assert described(path) == [
        ("faire pause", "VERB", ["fait", "pause"], "LVC.full"),
        ("faire un tour", "VERB", ["fait", "un tour"], "VID"),
    ]


def test_as_a_corpus_it_gives_none_of_its_gold_away(tmp_path):
    (record,) = read_corpus(saved(tmp_path, cupt_text()))
    assert [found.lemma for found in record.occurrences] == ["faire"]
    assert "VID" not in record.source


def test_frsemcor_keeps_its_tags_as_they_are_written(tmp_path):
    path = saved(tmp_path, FRSEMCOR, "sequoia.txt")
    assert recognise(path) == "cupt"
    assert described(path) == [
        ("conseil général", "NOUN", ["conseil général"], "Institution"),
        ("conseil général de parc", "NOUN", ["conseil général du parc"], "GroupxPerson"),
        ("conseil", "NOUN", ["conseil"], "Act/Cognition"),
        ("parc", "NOUN", ["parc"], "Artifact"),
    ]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (cupt_text(["*", "1", "*", "1", *"***"]), 5, "expression 1 has no category"),
        (cupt_text().replace("\t*\n", "\n", 1), 4, "11 columns.*has 10"),
        (cupt_text().replace("\t0\troot", "\t9\troot"), 5, "not a word of this sentence"),
        (cupt_text().replace(" PARSEME:MWE", ""), 1, "must name"),
        (cupt_text().replace("2\tfait", "2-3\tfait"), 5, "cannot be marked"),
    ],
)
def test_a_fault_is_told_with_its_line(tmp_path, text, line, cause):
    with pytest.raises(FileError, match=cause) as caught:
        marked(saved(tmp_path, text))
    assert caught.value.line == line


@st.composite
def columns_of_marks(draw):
    words = st.sets(st.integers(0, len(WORDS) - 1), min_size=1).map(sorted).map(tuple)
    cells = [[] for _word in WORDS]
    for number, own in enumerate(draw(st.lists(words, min_size=1, max_size=4, unique=True)), 1):
        for index in own:
            category = draw(st.sampled_from([":VID", ":Act/Event", ":a%3Bb", ":a,b"]))
            cells[index].append(f"{number}{category * (index == own[0])}")
    return [";".join(draw(st.permutations(cell))) or "*" for cell in cells]


@settings(max_examples=40)
@given(columns_of_marks())
def test_any_marks_come_back_in_the_files_order(tmp_path_factory, marks):
    folder = tmp_path_factory.mktemp("cupt")
    ((record, answers),) = marked(saved(folder, cupt_text(marks)))
    items = [
        GoldItem(o.key, o.lemma, o.pos, o.start, o.end, o.token, answers[o.key])._replace(
            pieces=o.pieces, words=o.words
        )
        for o in sorted(record.occurrences, key=lambda found: found.start)
    ]
    gold = GoldSentence(record.text, tuple(items), "texts", 0, "", "", "conllu", record.source)
    export(folder / "out", [gold], format="cupt")
    assert (folder / "out/camp.cupt").read_text() == cupt_text(marks)


def test_a_sentence_with_no_parse_is_written_out(tmp_path):
    gold = item("a", 3, 6, "k;1", lemma="mettre en place", pieces=((3, 6), (12, 20)))
    export(tmp_path, [sentence("Il met tout en place.", gold)], format="cupt")
    assert [row[2:] for row in described(tmp_path / "camp.cupt")] == [(["met", "en place"], "k;1")]


@pytest.mark.django_db
def test_a_dataset_comes_back_whole_and_its_nouns_can_be_drawn(tmp_path):
    text = cupt_text() + cupt_text("*" * 7).removeprefix(HEADER)
    assert command("import_dataset", saved(tmp_path, text), "--name", "mwe")["items"] == 2
    command("freeze", "mwe", "v1")
    command("export", "mwe", "--release", "v1", "--format", "cupt", "--out", tmp_path / "out")
    assert (tmp_path / "out/mwe-v1.cupt").read_text() == text

    command("import_dataset", saved(tmp_path, FRSEMCOR, "a.frsemcor"), "--name", "fr")
    senses = saved(tmp_path, "sense,lemma,pos,gloss\na,parc,N,jardin\nb,parc,N,flotte\n", "s.csv")
    command("import_inventory", senses, "--name", "nouns")
    command("create_campaign", "new", "--inventory", "nouns", "--corpus", "fr")
    drawn = Campaign.named("new").items.get()
    assert Campaign.named("fr").items.get(key=drawn.key).decision.answers == ["Artifact"]
