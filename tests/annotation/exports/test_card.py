import pytest
import yaml

from annotation.exports import Source
from annotation.exports.card import card_html
from senses.formats.records import EntryRecord, SenseRecord
from tests.annotation.exports.gold import DECIDER, dataset, export, item, numbered, sentence

VOIR = EntryRecord("voir", "VERB", tuple(SenseRecord(f"v{n}", str(n), "Voir.") for n in range(8)))


def card(folder, sentences, data=None, **options):
    export(folder, sentences, data, **options)
    return (folder / "README.md").read_text("utf-8")


def test_the_statistics_of_a_small_set_worked_out_by_hand(tmp_path):
    pair = sentence("two", item("a", answer="d2"), item("b", 1, 2, "v1", "voir"))
    gold = [*numbered(["d1"] * 4), pair]
    text = card(tmp_path, gold, dataset(entries=(DECIDER, VOIR)))
    rows = [line.strip("| ").split(" | ") for line in text.splitlines() if line.startswith("| ")]
    figures = {name: values for name, *values in rows}
    expected = {
        "Sentences": ["5", "1"],
        "Annotated tokens": ["6", "1"],
        "Types": ["2", "1"],
        "… with no example, left out of trainSI": ["1", "0"],
        "Annotations per type": ["3.00", "1.00"],
        # Sizes 4, 1 and 1.
        "Annotations per attested sense": ["2.00", "1.00"],
        "… their mean absolute deviation": ["1.33", "0.00"],
        "Ambiguity per type, by senses attested in this set": ["1.50", "1.00"],
        "Ambiguity per token, by senses attested in this set": ["1.83", "1.00"],
        "Ambiguity per token, by senses attested in the examples (trainSI)": ["1.00", "1.00"],
        # (3 + 8) / 2, and (5 × 3 + 8) / 6.
        "Ambiguity per type, by the full inventory (fullSI)": ["5.50", "3.00"],
        "Ambiguity per token, by the full inventory (fullSI)": ["3.83", "3.00"],
    }
    assert {name: figures[name] for name in expected} == expected


def test_a_figure_that_cannot_be_computed_gives_words(tmp_path):
    gold = numbered(["MISSING_SENSE"], "voir")
    text = card(tmp_path, gold, dataset(entries=(VOIR,)), keep_missing_sense=True)
    assert "| Annotations per attested sense | no senses | no examples |" in text


@pytest.mark.parametrize(
    ("entry", "origin", "is_credited"),
    [(DECIDER, "", True), (VOIR, "DBnary", True), (VOIR, "", False)],
)
def test_wiktionary_is_credited_when_it_is_the_source(tmp_path, entry, origin, is_credited):
    data = dataset(entries=(entry,), inventory=Source("dico", origin))
    assert ("contributors of Wiktionary" in card(tmp_path, numbered(["d1"]), data)) == is_credited


def test_the_front_matter_names_the_files_for_load_dataset(tmp_path):
    text = card(tmp_path, numbered(["d1"] * 4), split=(75, 0, 25))
    [config] = yaml.safe_load(text.split("---\n")[1])["configs"]
    assert [each["split"] for each in config["data_files"]] == ["train", "test"]
    assert all((tmp_path / each["path"]).is_file() for each in config["data_files"])


def test_users_text_stays_text(tmp_path):
    data = dataset(corpora=(Source("texts", "a | b\n# c", "[x](y) <i>"),), notes="# *Big*")
    html = card_html(card(tmp_path, numbered(["d1"]), data))
    assert "<td>a | b # c</td>\n<td>[x](y) &lt;i&gt;</td>" in html
    assert "<p># *Big*</p>" in html


def test_notes_keep_their_lines_and_stay_text(tmp_path):
    export(tmp_path, numbered(["d1"]), dataset(notes="One\r\n# Two\r\n\r\n    <b>Three</b>"))
    html = card_html((tmp_path / "README.md").read_text("utf-8"))
    assert "<p>One<br />\n# Two</p>\n<p>&lt;b&gt;Three&lt;/b&gt;</p>" in html
