import gzip
import io
import textwrap
import unicodedata
import zipfile
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import limits
from core.errors import FileError
from corpora.formats import recognise
from corpora.formats.texts import LINE_BREAKS, read_paragraphs
from corpora.formats.texts.lines import join_lines
from tests.corpora.documents import tei_file, word_file
from tests.corpora.samples import CONTRACTION, webanno_project, write, zipped

PROSE = (
    "Le tribunal s’est prononcé hier sur la demande que lui avait adressée la ville de Lyon, et "
    "M. Durand a décidé de faire appel devant la cour de Paris. Son cœur n’y était pas, mais "
    "Madame Petit l’a convaincu que la procédure aboutirait avant Noël."
)
HEADER = """<fileDesc>
  <titleStmt><title>Le <hi>Gel</hi></title><title type="sub">roman</title>
    <author><forename>Anne</forename><surname>Onyme</surname></author></titleStmt>
  <publicationStmt><date>2020</date></publicationStmt>
  <sourceDesc><bibl><title>Œuvres</title><date>1902</date></bibl>
    <bibl><date when="1857-04">avril</date></bibl></sourceDesc></fileDesc>
<profileDesc><textClass><keywords><term type="genre">roman</term>
  <term>hiver</term><term>lac</term></keywords></textClass></profileDesc>"""


def read(folder, name, content, **options):
    path = write(folder, name, content)
    assert recognise(path) == "text"
    return list(read_paragraphs(path, **options))


def texts(*arguments, **options):
    return [paragraph.text for paragraph in read(*arguments, **options)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_a_text_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    saved = f"Été\n\n{PROSE}\n".replace("\n", line_end).encode(encoding)
    assert texts(tmp_path, "a.txt", saved) == ["Été", PROSE]


@pytest.mark.parametrize(
    "lines",
    [
        ["Le chat dort", "Le juge se prononce", "Elle décide de partir"],
        ["il pleut", "tu viens ?", "on part demain"],
        ["Chapitre premier", "Il pleut sur la ville.", "Nous partons"],
        [PROSE, "Un titre", PROSE],
        [f"Voici la phrase {n} que personne n’a pris la peine de ponctuer" for n in range(4)],
    ],
    ids=["unpunctuated", "transcript", "heading", "paragraphs", "of-one-length"],
)
def test_a_line_that_stands_alone_is_not_joined_to_the_next(tmp_path, lines):
    assert texts(tmp_path, "a.txt", "\n".join(lines)) == lines


@pytest.mark.parametrize("width", [30, 55, 72, 95])
def test_wrapped_prose_is_joined_even_before_a_capital(tmp_path, width):
    wrapped = textwrap.fill(PROSE, width)
    assert texts(tmp_path, "a.txt", "Titre\n" + f"{wrapped}\n\n" * 4) == ["Titre", *[PROSE] * 4]


def test_the_user_may_say_what_a_line_break_is(tmp_path):
    text = "Il ira peut-\nêtre à\nParis."
    assert texts(tmp_path, "a.txt", text, line_breaks="space") == ["Il ira peut-être à Paris."]
    assert texts(tmp_path, "a.txt", text, line_breaks="end") == text.split("\n")


@given(st.text("aÉ .,-\n\t"), st.sampled_from(LINE_BREAKS))
def test_joining_lines_loses_nothing_and_crosses_no_empty_line(text, line_breaks):
    def joined(text):
        return [paragraph.text for paragraph in join_lines(text, "a.txt", line_breaks)]

    assert "".join("".join(joined(text)).split()) == "".join(text.split())
    assert joined(f"{text}\n\nfin")[-1] == "fin"


def test_a_word_file_reads_as_with_its_changes_accepted(tmp_path):
    runs = """<w:r><w:t>Il a dé</w:t></w:r><w:r><w:t>ci\xaddé</w:t><w:tab/></w:r>
        <w:del><w:r><w:delText>hier</w:delText><w:br/></w:r></w:del>
        <w:ins><w:r><w:t>peut</w:t><w:noBreakHyphen/><w:t>être</w:t></w:r></w:ins>
        <w:r><w:txbxContent><w:p><w:r><w:t>Encadré</w:t></w:r></w:p></w:txbxContent></w:r>
        <w:r><w:instrText>PAGE</w:instrText><w:t>.</w:t><w:br/><w:t>Fin</w:t></w:r>"""
    found = read(tmp_path, "Note 1.2.docx", word_file("Titre", "", runs, title="Le gel"))
    assert [paragraph.text for paragraph in found] == ["Titre", "Il a décidé peut-être.", "Fin"]
    assert (found[0].document, found[0].metadata) == ("Note 1.2", {"title": "Le gel"})


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<head>I</head><p>Il <hi>gè</hi>le<note>Sic.</note>.</p>", ["I", "Il gèle."]),
        ('<p>Il a dé-\n <lb break="no"/>\n cidé<lb/>hier.</p>', ["Il a décidé hier."]),
        ("<p>Il <choice>\n<orig>estoit</orig>\n<reg>était</reg>\n</choice>.</p>", ["Il était."]),
        (
            "<sp><speaker>A</speaker><l>Je pars</l><l>Demain.</l></sp><stage>Il sort</stage>",
            ["Je pars Demain.", "Il sort"],
        ),
        ("<s><w>L'</w><w>eau</w><w>gèle</w><pc>.</pc></s><s>Oui</s>", ["L'eau gèle.", "Oui"]),
    ],
    ids=["note", "line-breaks", "choice", "drama", "tokens"],
)
def test_tei_gives_the_text_that_a_reader_sees(tmp_path, body, expected):
    assert texts(tmp_path, "a.xml", tei_file(body)) == expected


def test_each_tei_header_describes_its_own_text(tmp_path):
    written = "<profileDesc><creation><date>vers 1900</date></creation></profileDesc>"
    works = tei_file("<p>Un.</p>", HEADER) + tei_file("<p>Deux.</p>", HEADER + written)
    first, second = read(tmp_path, "a.xml", f"<teiCorpus>{works}</teiCorpus>".encode("utf-16"))
    assert first.metadata == {
        "title": "Le Gel",
        "author": "Anne Onyme",
        "date": "1857-04",
        "genre": "roman",
        "keywords": "hiver; lac",
    }
    assert second.metadata == {**first.metadata, "date": "vers 1900"}


def test_a_zip_gives_a_document_a_file_and_counts_what_it_leaves_out(tmp_path):
    files = {
        "textes/presse/a.txt": "Il gèle.".encode("cp1252"),
        "textes/presse/a.docx": word_file("Il pleut."),
        "textes\\romans\\b.XML": tei_file("<p>Il neige.</p>"),
        "textes/vide.txt": "",
        "textes/autre.xml": "<html/>",
        "textes/scan.pdf": "%PDF",
        "textes/README.txt": "Trois textes.",
        "textes/presse/~$a.docx": "lock",
        "textes/.DS_Store": b"\0",
        "__MACOSX/textes/._a.txt": b"\0",
    }
    notes = Counter()
    found = read(tmp_path, "t.zip", zipped(files), notes=notes)
    assert [(text.document, text.metadata["folder"], text.text) for text in found] == [
        ("presse/a", "presse", "Il pleut."),
        ("presse/a.txt", "presse", "Il gèle."),
        ("romans/b", "romans", "Il neige."),
    ]
    assert list(notes.values()) == [1, 1, 1, 1]
    assert any(".pdf" in note for note in notes)


def test_a_name_zipped_by_a_mac_keeps_its_accents(tmp_path):
    name = unicodedata.normalize("NFD", "été").encode()
    stand_in = "x" * len(name)
    archive = zipped({f"{stand_in}.txt": "Il pleut."}).replace(stand_in.encode(), name)
    assert read(tmp_path, "t.zip", archive)[0].document == "été"


def _bzipped():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.txt", "Il pleut.")
    return buffer.getvalue()


_BOMB = "a" * 200_000
_REFUSED = [
    ("t.zip", zipped({"a.txt": _BOMB}), "more than 100 times its size"),
    ("a.docx", word_file(_BOMB), "more than 100 times its size"),
    ("t.zip", zipped({f"{n}.docx": word_file("a" * 90_000) for n in range(9)}), "100 times"),
    ("a.txt.gz", gzip.compress(b"a" * 2 * limits.MEGABYTE), "one text may hold 1 MB"),
    ("t.zip", zipped({f"{n}.txt": "a" for n in range(101)}), "100 files at most"),
    ("t.zip", _bzipped(), "compression is unusual"),
    ("t.zip", zipped({"a.txt": "Oui.", "b.zip": zipped({})}), "t.zip/b.zip: .* unpack it"),
    ("t.zip", zipped({"a.txt": PROSE})[:-30], "damaged"),
    ("t.zip", zipped({"a.txt": b"\0\1\2"}), "t.zip/a.txt: this is not text"),
    ("t.zip", zipped({"a.txt": " \n"}), "no text in it"),
    ("t.zip", zipped({"a.conllu": CONTRACTION, "notes.txt": "Un arbre."}), "unpacked first"),
    ("t.zip", webanno_project(), "import_webanno"),
    ("a.docx", zipped({"content.xml": "<a/>"}), "not a Word document"),
    ("a.docx", b"\xd0\xcf\x11\xe0 an old Word file", "not a Word document"),
    ("a.txt", "Titre\n\n" + "mot " * 30_000, "line 3: this paragraph"),
    ("a.xml", tei_file(f"<p>{_BOMB}</p>"), "line 2: this paragraph"),
    ("a.xml", tei_file("<hi>" * 300), "nested 200 deep"),
    ("a.xml", tei_file("<p>"), "line 2: the XML is broken"),
    ("a.xml", '<!DOCTYPE TEI [<!ENTITY a "b">]>' + tei_file("&a;"), "entity “a”"),
]


@pytest.mark.parametrize(("name", "content", "cause"), _REFUSED, ids=[row[2] for row in _REFUSED])
def test_bombs_and_wrong_files_are_refused(tmp_path, monkeypatch, name, content, cause):
    monkeypatch.setattr(limits, "TEXTS_ALLOWANCE_BYTES", 0)
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", limits.MEGABYTE)
    monkeypatch.setattr(limits, "ARCHIVE_FILES", 100)
    with pytest.raises(FileError, match=cause):
        read(tmp_path, name, content)
