import pytest
from django.core.management import CommandError

from core.errors import PolysemeError
from corpora.describing import describe_corpus
from corpora.formats.metadata import all_fields, kept_metadata
from corpora.formats.side_table import SideRow, match_rows
from corpora.models import Corpus
from tests.builders import command
from tests.corpora.samples import write, zipped

pytestmark = pytest.mark.django_db

WORD = "1\tPars\tpartir\tVERB\t_\t_\t0\troot\t_\t_"


def treebank(*comments):
    blocks = ([f"# {line}" for line in block.split("|")] for block in comments)
    return "\n\n".join("\n".join([*block, WORD]) for block in blocks)


def imported(folder, files):
    paths = [write(folder, name, content) for name, content in files.items()]
    return command("import_corpus", *paths, "--name", "texts")


def stored():
    sentences = Corpus.named("texts").sentences.order_by("position")
    return [(sentence.document, sentence.metadata) for sentence in sentences]


def test_what_opens_a_conllu_document_holds_until_the_next(tmp_path):
    comments = (
        "newdoc id = a|meta::Titre = Le gel|register = soutenu|sent_id = 1|genre = roman|who = A",
        "sent_id = 2|text = Pars|text_en = Go|newpar",
        "sent_id = 3|genre = lettre",
        "sent_id = 4",
        "newdoc id = b|sent_id = 5",
    )
    imported(tmp_path, {"t.conllu": treebank(*comments)})
    novel = {"title": "Le gel", "register": "soutenu", "genre": "roman"}
    assert stored() == [
        ("a", {**novel, "who": "A"}),
        ("a", novel),
        ("a", {**novel, "genre": "lettre"}),
        ("a", novel),
        ("b", {}),
    ]


def test_a_tables_extra_columns_are_kept_but_never_its_answers(tmp_path):
    table = (
        "occurrence;lemma;pos;text;target;Genre;Année;label;Sens choisi;annotator_1\n"
        "1;geler;V;Il gèle.;gèle;presse;1999;geler.1;1;2\n"
        "2;geler;V;Tout gèle.;gèle;NA;2004;geler.2;2;2\n"
    )
    assert imported(tmp_path, {"t.csv": table})["fields"] == ["decade", "year", "genre"]
    assert stored() == [("", {"genre": "presse", "year": "1999"}), ("", {"year": "2004"})]


def test_a_side_table_comes_with_the_files_or_later(tmp_path):
    files = {
        "F.csv": "Fichier;Genre;Date\nÉté.conllu;presse;12/03/1857\nx;roman;\n".encode("cp1252"),
        "été.conllu": treebank("sent_id = 1|title = Un", "sent_id = 2"),
        "b.conllu": treebank("sent_id = 3"),
    }
    assert list(imported(tmp_path, files)["notes"].values()) == [1, 1]
    summer = {"title": "Un", "genre": "presse", "date": "12/03/1857"}
    assert stored() == [("été", summer), ("été", summer), ("b", {})]

    later = write(tmp_path, "more.tsv", "document\tgenre\nété\tlettre\nb\troman\n")
    for _again in range(2):
        assert describe_corpus(Corpus.named("texts"), later)["documents"] == 2
        assert stored()[1:] == [("été", {**summer, "genre": "lettre"}), ("b", {"genre": "roman"})]
    summary = {field["name"]: field["commonest"] for field in Corpus.named("texts").metadata_fields}
    assert (summary["genre"], summary["decade"]) == ([["lettre", 2], ["roman", 1]], [["1850", 2]])


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("document,genre\na,roman\nA,presse\n", "line 3: “A” has other values on line 2"),
        ("document,genre\n,roman\n,presse\n", "(?s)line 2: .*line 3: the cell “document” is empty"),
        ("document,genre\na,\n", "says nothing of the texts"),
        ("document,genre\nz,roman\n", "No row names a document.*are: a"),
        ("nom,genre\na,roman\n", "document"),
    ],
)
def test_a_wrong_side_table_changes_nothing(tmp_path, table, cause):
    imported(tmp_path, {"a.conllu": treebank("sent_id = 1")})
    with pytest.raises(PolysemeError, match=cause):
        describe_corpus(Corpus.named("texts"), write(tmp_path, "side.csv", table))
    assert stored() == [("a", {})]


def test_a_zip_may_hold_only_a_few_tables(tmp_path):
    files = {"a.txt": "Oui.", **{f"{n}.csv": "document,genre\na,b\n" for n in range(11)}}
    with pytest.raises(CommandError, match="10 tables at most"):
        imported(tmp_path, {"t.zip": zipped(files)})


def test_a_row_finds_its_document_with_or_without_folders_and_suffix():
    names = ["C:\\textes\\presse\\a.txt", "romans/a", "b.docx", "c.txt", "c.docx", "x/d", "y/d"]
    rows = [SideRow(name, {"row": name}) for name in names]
    matching = match_rows(rows, ["presse/a", "romans/a", "presse/b", "c", "c.txt", "d"])
    found = {document: values["row"] for document, values in matching.by_document.items()}
    assert found == {
        "presse/a": names[0],
        "romans/a": "romans/a",
        "presse/b": "b.docx",
        "c": "c.docx",
        "c.txt": "c.txt",
    }
    assert (matching.without_row, matching.without_document) == (["d"], ["x/d", "y/d"])


@pytest.mark.parametrize("date", ["1999", "1999-03-12", "12/03/1999", "19990312", "36162"])
def test_a_date_tells_its_year_and_decade(date):
    assert all_fields("", {"date": date}) == {"date": date, "year": "1999", "decade": "1990"}


def test_metadata_is_bounded_and_printable():
    kept = kept_metadata({f"field {n}": "a\0" + "b" * 1000 for n in range(100)})
    assert (len(kept), len(kept["field 0"]), kept["field 0"][:3]) == (50, 500, "a b")
