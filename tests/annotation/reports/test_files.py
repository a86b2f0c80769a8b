import csv
import io
import json
import re
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest

from annotation.agreement import Agreement, LabelTable
from annotation.reports.findings import confusion_matrix, pair_matrix
from core import limits
from tests.annotation.agreement.tables import rows_of
from tests.builders import command

FORMULA = "=1+1"
MARKUP = "<script>alert(1)</script>\x07"
MACRO = r"[\input{x}] 5% a_b & $"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    with (folder / "labels.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["occurrence", "lemma", "annotator", "label"])
        for lemma in (FORMULA, MARKUP, MACRO):
            answers = [(FORMULA, MARKUP), (MARKUP, FORMULA), (MACRO, "OTHER_POS")]
            for number, pair in enumerate(answers):
                for annotator, answer in zip((MARKUP, FORMULA), pair, strict=True):
                    writer.writerow([f"{lemma}{number}", lemma, annotator, answer])
        writer.writerow(["alone", "seul", FORMULA, "1"])
    printed = command("agreement", "--file", folder / "labels.csv", "--report", folder / "r.zip")
    with ZipFile(folder / "r.zip") as archive:
        contents = {name: archive.read(name).decode("utf-8-sig") for name in archive.namelist()}
    assert json.loads(contents["report.json"])["overall"] == printed["overall"]
    return contents


def test_tables_hold_numbers_or_a_reason(files):
    rows = {row["lemma"]: row for row in csv.DictReader(io.StringIO(files["csv/lemmas.csv"]))}
    assert float(rows[MACRO]["cohen_kappa"]) == pytest.approx(-2 / 7, abs=1e-6)
    assert (rows["seul"]["cohen_kappa"], rows["seul"]["left_out"]) == ("", "1")
    assert "no shared items" in rows["seul"]["reason"]
    assert "no shared items" in files["latex/lemmas.tex"]
    assert "no shared items" in files["report.html"]
    assert "csv/summary-senses-only.csv" in files


def test_no_cell_is_a_live_formula(files):
    tables = [text for name, text in files.items() if name.endswith(".csv")]
    cells = {cell for text in tables for row in csv.reader(io.StringIO(text)) for cell in row}
    assert {cell for cell in cells if FORMULA in cell} == {f"'{FORMULA}"}


def test_latex_runs_no_macro_of_the_users(files):
    escaped = r"{[}\textbackslash{}input\{x\}] 5\% a\_b \& \$"
    assert escaped in files["latex/lemmas.tex"]
    assert not any(r"\input" in text for name, text in files.items() if name.endswith(".tex"))


def test_the_page_is_self_contained_and_runs_no_script(files):
    page = files["report.html"]
    assert "&lt;script&gt;" in page
    assert not re.search(r"<script|<link|<img|\bsrc=|\bhref=|url\(", page)


def test_charts_are_well_formed_and_print_their_numbers(files):
    texts = list(ElementTree.fromstring(files["charts/lemmas.svg"]).itertext())
    assert FORMULA in texts
    assert sum(text.startswith("−0.29 [") for text in texts) == 3
    assert "−0.29" in ElementTree.fromstring(files["charts/pairs.svg"]).itertext()


def test_matrices_keep_the_busiest_annotators_and_the_commonest_answers(monkeypatch):
    monkeypatch.setattr(limits, "MATRIX_ANNOTATORS", 2)
    monkeypatch.setattr(limits, "MATRIX_ANSWERS", 2)
    agreement = Agreement(LabelTable.from_rows(rows_of([(1, 2, 2), (None, 3, 2), (None, 3, 3)])))
    pairs = pair_matrix(agreement)
    assert (pairs.names, pairs.left_out) == (["annotator1", "annotator2"], 1)
    assert pairs.cells[1, 0]["cohen_kappa"] == agreement.pairs[-1]["cohen_kappa"]
    matrix = confusion_matrix(agreement, "verb", {})
    assert (matrix.answers, matrix.left_out) == (["2", "3"], 1)
    assert matrix.cells == {(0, 0): 1, (1, 0): 1, (1, 1): 1}
