import unicodedata
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import limits
from core.errors import FileError, PolysemeError
from corpora.formats.webanno import read_layer, survey_project
from corpora.formats.webanno.tsv import read_tsv
from tests.corpora.samples import webanno_tsv, write, zipped
from tests.data import public_data

LAYER = "webanno.custom.WordSense"
SENTENCE = "de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence"


def _tsv(value):
    return webanno_tsv(["😀", "Oui"], ["😀", "Il", "a", ("décidé", "décider", value), "."])


def _xmi(value):
    import cassis

    types = cassis.load_dkpro_core_typesystem()
    sense = types.create_type(LAYER)
    types.create_feature(sense, "value", "uima.cas.String")
    cas = cassis.Cas(types, sofa_string="😀 Oui 😀 Il a décidé .")
    cas.add_all(types.get_type(SENTENCE)(begin=begin, end=end) for begin, end in [(0, 5), (6, 21)])
    cas.add(sense(begin=13, end=19, value=value))
    return cas.to_xmi(), types.to_xml()


def _marks(paths, layer=LAYER, feature="value", **options):
    options.setdefault("notes", Counter())
    return [
        (annotated.sentence.text[mark.start : mark.end], mark.labels, mark.decision)
        for annotated in read_layer(paths, layer, feature, **options)
        for mark in annotated.marks.values()
    ]


def test_a_project_gives_the_labels_of_each_annotator_and_the_curated_decision(tmp_path):
    xmi, types = _xmi("d2")
    files = {
        "p/annotation/doc.txt/INITIAL_CAS.tsv": _tsv("d9"),
        "p/annotation/doc.txt/ann_16405719629333389288.tsv": _tsv("d1"),
        "p/annotation/doc.txt/x.zip": zipped({"bea.xmi": xmi, "TypeSystem.xml": types}),
        "p/curation/doc.txt/CURATION_USER.tsv": _tsv("d1"),
        "p/annotation_ser/doc.txt/cid.ser": "",
        "p/source/doc.tsv": _tsv("d8"),
        "__MACOSX/p/annotation/doc.txt/._x.zip": "",
    }
    path = write(tmp_path, "outer.zip", zipped({"project.zip": zipped(files)}))
    notes = Counter()
    assert _marks([path], notes=notes) == [("décidé", {"ann": "d1", "bea": "d2"}, ("d1",))]
    assert notes == {"Annotated documents left out because they are only Java-serialised": 1}


def test_lone_files_with_the_same_text_are_one_document(tmp_path):
    ann, bea = write(tmp_path, "ann.tsv", _tsv("d1")), write(tmp_path, "bea.tsv", _tsv("d2"))
    assert _marks([ann, bea]) == [("décidé", {"ann": "d1", "bea": "d2"}, ())]
    assert _marks([ann], as_gold=True) == [("décidé", {}, ("d1",))]


@pytest.mark.parametrize(("form", "line_end"), [("NFC", "\r\n"), ("NFD", "\r")])
def test_utf16_offsets_become_code_points_however_the_file_was_saved(tmp_path, form, line_end):
    content = unicodedata.normalize(form, _tsv("d1")).replace("\n", line_end)
    path = write(tmp_path, "ann.tsv", "\ufeff" + content)
    [mark] = read_layer([path], LAYER, "value", notes=Counter())[1].marks.values()
    assert (mark.start, mark.end, mark.lemma) == (7, 13, "décider")


def test_the_user_chooses_among_layers_and_features(tmp_path):
    survey = survey_project([write(tmp_path, "ann.tsv", _tsv("d1"))])
    assert survey.choose("wordsense", "Value").values == {"d1": 1}
    with pytest.raises(PolysemeError, match=f"--layer {LAYER} --feature lemma"):
        survey.choose("WordSense", "")


def test_every_tsv_test_file_of_inception_is_read():
    files = sorted(public_data("webanno/tsv3").glob("*/reference.tsv"))
    contents = {file.parent.name: read_tsv(file.name, file.read_bytes()) for file in files}

    def spans(name):
        passage = contents[name].passages[0]
        return [(passage.text[s.start : s.end], s.values.get("value")) for s in passage.spans]

    assert all(content.passages for content in contents.values())
    assert spans("testSentenceWithEmoji") == [("😊", None)]
    assert spans("testMultiTokenSpanWithFeatureValue") == [("This is a test .", "PERSON")]
    assert spans("testTokenBoundedStackedLookAlike")[0] == ("This", "NOTSTACKED[0]")
    assert spans("testAnnotationWithLeadingWhitespaceAtStart") == [("one", None)]
    assert ("aaa bbbbbb ccc", "9a") in spans("testStackedSubMultiTokenSpanWithFeatureValue")
    assert contents["testSentenceWithLineBreak"].passages[0].text == "This is\na test ."
    assert contents["testCrossSentenceSpanWithFeatureValue"].unplaced == ["webanno.custom.Span"]


def test_public_projects_are_read():
    nested = public_data("webanno/projects/inceptalytics-Example_Project_POS.zip")
    survey = survey_project([nested])
    assert survey.annotators == ["ia-test1", "ia-test2", "ia-test3", "zesch"]
    pos = survey.choose("POS", "")
    marks = _marks([nested], pos.layer, pos.feature)
    assert sum(len(labels) + len(decision) for _word, labels, decision in marks) == 369
    folder = _marks([public_data("webanno/real-project")], "webanno.custom.EStatus", "Value")
    assert folder[0] == ("заявил", {"ep": "T;-"}, ("T;-",))


def test_public_projects_without_readable_labels_are_refused_with_the_reason():
    with pytest.raises(FileError, match=r"Java-serialised.*export the project again"):
        survey_project([public_data("webanno/projects/test-project-with-recommenders.zip")])
    survey = survey_project([public_data("webanno/projects/webanno-3.6.1-curated.zip")])
    assert survey.has_curator
    with pytest.raises(PolysemeError, match="No span annotation has a value"):
        survey.choose("", "")


@pytest.mark.parametrize(
    ("good", "bad", "cause"),
    [
        ("TSV 3.3", "TSV 2", "line 1: this is not WebAnno TSV 3"),
        ("\t15-21\t", "\t14-20\t", "line 13: the offsets 14-20 do not mark “décidé”"),
        ("\tdécider\td1\t", "", "line 13: the header announces 5 columns"),
    ],
)
def test_a_broken_tsv_file_gives_the_line_and_the_cause(good, bad, cause):
    with pytest.raises(FileError, match=cause):
        read_tsv("a.tsv", _tsv("d1").replace(good, bad).encode())


def test_entities_in_xmi_are_not_expanded(tmp_path):
    xmi = '<!DOCTYPE x [<!ENTITY e "d1">]><x value="&e;"/>'
    path = write(tmp_path, "p.zip", zipped({"ann.xmi": xmi, "TypeSystem.xml": "<x/>"}))
    with pytest.raises(FileError, match="entities are not expanded"):
        survey_project([path])


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ("ARCHIVE_DEPTH", "nested 1 deep"),
        ("ARCHIVE_FILES", "1 files at most"),
        ("ANNOTATED_FILE_BYTES", "MB at most"),
        ("UNPACKED_BYTES", "unpacks to more"),
    ],
)
def test_archives_past_a_limit_are_refused(tmp_path, monkeypatch, limit, cause):
    path = write(tmp_path, "p.zip", zipped({"a.zip": zipped({"ann.tsv": _tsv("d1")})}))
    assert survey_project([path]).annotators == ["ann"]
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(FileError, match=cause):
        survey_project([path])


def test_a_damaged_archive_is_refused(tmp_path):
    with pytest.raises(FileError, match="damaged"):
        survey_project([write(tmp_path, "p.zip", zipped({"ann.tsv": _tsv("d1")})[:-30])])


@given(st.text("a\\[]|_;*😀", min_size=1))
def test_any_escaped_value_is_read_back(value):
    escaped = "".join(char if char in "a😀" else "\\" + char for char in value)
    content = read_tsv("a.tsv", _tsv(escaped).encode())
    assert [span.values["value"] for span in content.passages[1].spans] == [value]


@pytest.mark.parametrize(
    ("names", "given", "authors"),
    [
        (["ann/doc1", "bea/doc1", "ann/doc2", "bea/doc2"], ["."], {"ann", "bea"}),
        (["ann/doc1", "bea/doc1"], ["ann", "bea"], {"ann", "bea"}),
        (["ann/doc1", "bea/doc1"], ["ann/doc1.tsv", "bea/doc1.tsv"], {"ann", "bea"}),
        (["ann/doc1", "ann/doc2"], ["ann"], {"ann"}),
        (["doc1/ann", "doc1/bea", "doc2/ann"], ["."], {"ann", "bea"}),
        (["doc1/ann", "doc2/ann"], ["."], {"ann"}),
        (["doc1/ann"], ["doc1/ann.tsv"], {"ann"}),
    ],
)
def test_a_folder_or_a_file_names_its_annotator(tmp_path, names, given, authors):
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        first = "Un" if "doc1" in name else "Deux"
        write(tmp_path, f"{name}.tsv", webanno_tsv([first, ("gèle", "geler", "g1")]))
    marks = _marks([tmp_path / path for path in given])
    assert {author for _word, labels, _decision in marks for author in labels} == authors
    assert sum(len(labels) for _word, labels, _decision in marks) == len(names)
