"""Tables as R, pandas, scripts and spreadsheets write them."""

import datetime
import gzip

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import limits
from core.errors import FileError, PolysemeError
from core.headers import Choices, HeaderError, Layout
from core.tables import first_rows, read_rows
from tests.core.test_tables import COLUMNS, read, workbook

LAYOUTS = [Layout(COLUMNS)]


def column(folder, content, name):
    return [row[name] for row in read(folder, content)]


def chosen(folder, content, *choices, **named):
    path = folder / "table.csv"
    path.write_text(content, "utf-8")
    return [tuple(row.values()) for row in read_rows(path, LAYOUTS, Choices(*choices, **named))]


@pytest.mark.parametrize(
    "text",
    [
        '"","sense","lemma","gloss"\n"1",1,"dire","Dire ""oui""."\n"2",NA,NA,NA\n"3",2,"dire",NA\n',
        '"sense" "lemma" "gloss"\n"1" 1 "dire" "Dire \\"oui\\"."\n"2" 2 "dire" NA\n',
        '"sense"\t"lemma"\t"gloss"\n"1"\t1\t"dire"\t"Dire \\"oui\\"."\n"2"\t2\t"dire"\tNA\n',
        'sense\tlemma\tgloss\n1\t1\tdire\tDire "oui".\n2\t2\tdire\tNA\n',
        ',sense,lemma,gloss\n0,1.0,dire,"Dire ""oui""."\n1,,,\n2,2.0,dire,nan\n',
        'sense;lemma;gloss\n1,0;dire;"Dire ""oui""."\nNA;NA;NA\n2,0;dire;#N/A\n',
    ],
    ids=["write.csv", "write.table", "tabs", "unquoted", "pandas", "decimal comma"],
)
def test_other_programs_tables_give_the_clean_result(tmp_path, text):
    assert chosen(tmp_path, text) == [("1", "dire", 'Dire "oui".'), ("2", "dire", "")]


def test_a_word_is_no_missing_value(tmp_path):
    rows = read(tmp_path, "lemma,annotator\nnull,NA\nnan,Al\nNA,Al\n", ["lemma", "annotator"])
    assert [tuple(row.values()) for row in rows] == [("null", "NA"), ("nan", "Al"), ("", "Al")]


def test_a_key_keeps_its_decimals_beside_others_and_loses_its_power_of_ten(tmp_path):
    keys = ["1.0", "1.1", "1.10", "007", "1e+05", "1.02E+02", "１"]
    content = "sense,lemma,gloss\n" + "".join(f"{key},a,b\n" for key in keys)
    assert column(tmp_path, content, "sense") == [*keys[:4], "100000", "102", "1"]


@pytest.mark.parametrize(
    ("key", "cause"),
    [
        *((day, "into the date") for day in ("2026-02-01", "01/02/2026", "1-Feb", "01-févr")),
        *((day, "into the date") for day in ("01. Feb", "1.2.2026", "01:02:00")),
        ("1.23457E+11", "rounded"),
        ("#NOM?", "formula's error"),
    ],
)
def test_a_key_that_a_spreadsheet_destroyed_is_refused(tmp_path, key, cause):
    with pytest.raises(FileError, match=f"line 2: .*{cause}"):
        read(tmp_path, f"sense,lemma,gloss\n{key},a,b\n")


def test_a_workbooks_date_is_no_id_but_may_be_a_date(tmp_path):
    content = workbook([["occurrence", "date"], [datetime.datetime(2026, 2, 1)] * 2])
    assert read(tmp_path, content, ["date"]) == [{"date": "2026-02-01"}]
    with pytest.raises(FileError, match=r"line 2: .*“occurrence” into the date"):
        read(tmp_path, content, ["occurrence"])


@given(st.lists(st.from_regex(r'"?[ab]{1,3}( "?b"?)?"?', fullmatch=True), min_size=1, max_size=5))
def test_a_scripts_bare_quotes_never_swallow_a_row(tmp_path_factory, glosses):
    content = "gloss\tsense\tlemma\n" + "".join(f"{gloss}\t1\ta\n" for gloss in glosses)
    found = column(tmp_path_factory.getbasetemp(), content, "gloss")
    assert [gloss.replace('"', "") for gloss in found] == [g.replace('"', "") for g in glosses]


def test_bare_quotes_are_kept_and_a_quoted_line_break_is_still_one_cell(tmp_path):
    glosses = ['"Il part.', "Il court.", 'Il revient."', '"Non."']
    bare = "sense\tlemma\tgloss\n" + "".join(f"1\ta\t{gloss}\n" for gloss in glosses)
    assert column(tmp_path, bare, "gloss") == glosses
    assert column(tmp_path, 'sense\tlemma\tgloss\n1\ta\t"b\nc"\n', "gloss") == ["b\nc"]
    with pytest.raises(FileError, match="line 2: a quote opens here"):
        read(tmp_path, 'sense,lemma,gloss\n1,a,"Il part.\n2,a,Il revient."\n')


def test_a_bare_quote_may_stay_open_to_the_end_of_a_long_table(tmp_path):
    rest = ("\t" * 200 + "\n").join(['1\ta\t"Non.', *["2\ta\tb"] * 600])
    assert len(read(tmp_path, "sense\tlemma\tgloss\n" + rest)) == 601


@pytest.mark.parametrize("gloss", ["Être gelé.", "Il gèle à pierre fendre.", "Un écrou", "Süß"])
def test_a_macintosh_csv_is_read(tmp_path, gloss):
    content = f"sense,lemma,gloss\r1,a,{gloss}\r".encode("mac_roman")
    assert column(tmp_path, content, "gloss") == [gloss]


def test_merged_cells_give_their_value_to_each_row(tmp_path):
    book = openpyxl.Workbook()
    for row in (COLUMNS, [1, "geler", "a"], [2, None, "b"], [], [3, None, "c"]):
        book.active.append(row)
    book.active.merge_cells("B2:B4")
    book.save(tmp_path / "table.xlsx")
    rows = read_rows(tmp_path / "table.xlsx", LAYOUTS)
    assert [row["lemma"] for row in rows] == ["geler", "geler", ""]


def test_bad_rows_are_told_together_up_to_a_limit(tmp_path):
    with pytest.raises(FileError) as few:
        read(tmp_path, "sense,lemma,gloss\n1,a\n2,a,b\n1-Feb,a,b\n4,a,b,c\n")
    assert [line.split(":")[0][-6:] for line in str(few.value).split("\n")] == [
        f"line {number}" for number in (2, 4, 5)
    ]
    with pytest.raises(FileError, match="There are more faults") as many:
        read(tmp_path, "sense,lemma,gloss\n" + "1,a\n" * 500)
    assert str(many.value).count("line ") == limits.FAULTS_TOLD


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("sense,lemma,gloss" + ",x" * 254 + "\n", "line 1: .* 256 columns at most"),
        ("sense,lemma,gloss\n" + "," * 200_000, "line 2: .* 256 columns at most"),
        ("sense,lemma,gloss\n" + ('"\n"' + "," * 1000) * 200, "line 2: a quoted cell"),
        ("sense,lemma,gloss\n" + "," * (limits.LINE_BYTES + 1), "line 2: .* longer than 16 MB"),
        ("sense,lemma,gloss" + "\n" * (limits.TABLE_LINES + 1), "million lines"),
    ],
    ids=["header", "row", "row of many lines", "line", "lines"],
)
def test_a_table_past_a_limit_is_refused(tmp_path, content, cause):
    with pytest.raises(FileError, match=cause):
        read(tmp_path, gzip.compress(content.encode(), 1))


def test_a_workbook_has_the_same_limit_and_empty_columns_do_not_count(tmp_path):
    with pytest.raises(FileError, match="256 columns at most"):
        read(tmp_path, workbook([COLUMNS + ["x"] * 254]))
    padding = "," * 16_000
    assert column(tmp_path, f"sense,lemma,gloss{padding}\n1,a,b{padding}\n", "gloss") == ["b"]


def test_the_user_says_which_column_is_which(tmp_path):
    content = "Mes verbes;;\nN°;Mot;Ce que ça dit\n1;geler;Durcir, vite.\n"
    expected = [("1", "geler", "Durcir, vite.")]
    with pytest.raises(HeaderError, match="missing: sense, lemma, gloss"):
        chosen(tmp_path, content)
    assert first_rows(tmp_path / "table.csv", LAYOUTS)[0] == ["N°", "Mot", "Ce que ça dit"]
    named = {"sense": "n°", "lemma": "mot", "gloss": "ce que ca dit"}
    assert chosen(tmp_path, content, named) == expected
    assert chosen(tmp_path, content, {"sense": "1", "gloss": "3"}, {"lemma": "geler"}) == expected
    numbers = {"sense": "1", "lemma": "2", "gloss": "3"}
    assert chosen(tmp_path, "1\tgeler\tDurcir, vite.\n", numbers, has_header=False) == expected
    with pytest.raises(HeaderError, match="no column “9” to take for “gloss”"):
        chosen(tmp_path, content, {**numbers, "gloss": "9"})
    with pytest.raises(PolysemeError, match="It has sense, lemma, gloss"):
        chosen(tmp_path, content, {"colour": "1"})
