from collections import Counter

import pytest
from django.core.management import CommandError

from annotation.models import Campaign, Item
from corpora.models import Corpus
from tests.annotation.audits.builders import COLUMNS, SENSES, make_audit, tag_rows, write_table
from tests.builders import command, key, make_inventory

XML = """<corpus lang="fr"><text id="d0"><sentence id="d0.s0">
<wf lemma="il" pos="PRON">Il</wf><instance id="t0" lemma="juger" pos="V">juge</instance>
<instance id="t1" lemma="aboutir" pos="V">aboutit</instance></sentence></text></corpus>"""


def conllu(*words):
    return "".join(
        f"{n}\t{lemma}\t{lemma}\t{pos}\t_\t_\t_\t_\t_\t{misc}\n"
        for n, (lemma, pos, misc) in enumerate(words, 1)
    )


@pytest.fixture
def create(db, tmp_path):
    """Run the command on a table's rows, or on a file's name and text."""
    make_inventory(SENSES)

    def run(content, *flags, name="tags.csv", columns=COLUMNS):
        if isinstance(content, str):
            (tmp_path / name).write_text(content, "utf-8")
        else:
            write_table(tmp_path / name, content, columns)
        return command("create_audit", "a", tmp_path / name, "--inventory", "dictionary", *flags)

    return run


def stored():
    rows = Item.objects.order_by("occurrence").values_list("lemma__name", "tag", "tag_confidence")
    return list(rows)


def test_a_table_becomes_an_audit_with_two_slots_a_tag_and_no_suggestions(create):
    result = create(tag_rows({"aboutir": 2, "juger": 1}))
    assert result == {"name": "a", "tags": 3, "items": 3, "lemmas": 2, "notes": {}}
    assert stored() == [
        ("aboutir", key("aboutir", 1), 0.1234),
        ("aboutir", key("aboutir", 2), 0.5),
        ("juger", key("juger", 1), 0.1234),
    ]
    campaign = Campaign.named("a")
    assert (campaign.assignments.count(), campaign.suggestions) == (6, "off")


@pytest.mark.parametrize("written", ["0,25", "25%", "25,0 %", "2.5e-1", " .25"])
def test_a_confidence_is_read_as_spreadsheets_write_it(create, written):
    create([[*tag_rows({"juger": 1})[0][:-1], written]])
    assert stored()[0][2] == 0.25


@pytest.mark.parametrize("written", ["25", "-0.1", "nan", "high"])
def test_a_confidence_that_is_no_share_is_refused_with_its_line(create, written):
    with pytest.raises(CommandError, match=r"2.*from 0 to 1"):
        create([[*tag_rows({"juger": 1})[0][:-1], written]])


def test_a_gold_column_never_fills_the_gaps_of_the_taggers(create):
    rows = [[*row, key("juger", 4)] for row in tag_rows({"juger": 2})]
    rows[0][5] = ""
    result = create(rows, columns=[*COLUMNS, "label"])
    assert stored() == [("juger", key("juger", 2), 0.5)]
    assert result["notes"] == {"Occurrences left out because they have no tag": 1}


def test_xml_takes_its_tags_from_the_key_file_that_is_named(create, tmp_path):
    (tmp_path / "x.gold.key.txt").write_text(f"t0 {key('juger', 1)}\n")
    with pytest.raises(CommandError, match="--keys"):
        create(XML, name="x.data.xml")
    (tmp_path / "mine.key").write_text(f"t0 {key('juger', 3)} {key('juger', 2)}\nt1 OTHER_POS\n")
    result = create(XML, "--keys", tmp_path / "mine.key", name="x.data.xml")
    assert stored() == [("juger", key("juger", 3), None)]
    assert list(result["notes"].values()) == [1, 1]


def test_conllu_gives_the_tagged_words_of_the_inventorys_lemmas(create):
    text = conllu(
        ("loi", "NOUN", "Sense=bn:1n"),
        ("juger", "VERB", "_"),
        ("juger", "AUX", f"SpaceAfter=No|Sense={key('juger', 2)}|Confidence=0.75"),
        ("aboutir", "VERB", f"Sense={key('aboutir', 3)}"),
    )
    result = create(f"{conllu(('juger', 'VERB', '_'))}\n{text}", name="x.conllu")
    assert stored() == [("juger", key("juger", 2), 0.75), ("aboutir", key("aboutir", 3), None)]
    assert result["notes"] == {"Tags left out because the inventory lacks their lemma": 1}


@pytest.mark.parametrize(
    ("misc", "flags", "cause"),
    [
        ("_", (), "No word has a tag"),
        (f"Sense={key('juger', 9)}", (), "is not a sense of juger"),
        ("Sense=MISSING_SENSE", (), "No tag names a sense"),
        (f"Sense={key('juger', 1)}", ("--sample=1", "--per-lemma=1"), "not both"),
        (f"Sense={key('juger', 1)}", ("--sample=0",), "A sample has"),
        (f"Sense={key('juger', 1)}", ("--overlap=0",), "overlap"),
    ],
)
def test_a_refused_audit_leaves_nothing(create, misc, flags, cause):
    with pytest.raises(CommandError, match=cause):
        create(conllu(("juger", "VERB", misc)), *flags, name="x.conllu")
    assert not Campaign._base_manager.exists()
    assert not Corpus._base_manager.exists()


def test_a_sample_is_seeded_and_reaches_the_whole_file(db):
    def drawn(name, **plan):
        audit = make_audit(name, {"aboutir": 150, "juger": 50}, **plan)
        return list(audit.items.order_by("rank").values_list("lemma__name", "key"))

    first = drawn("a", sample=60, seed=1)
    assert first == drawn("b", sample=60, seed=1) != drawn("c", sample=60, seed=2)
    assert len(set(first)) == 60
    assert 8 <= Counter(lemma for lemma, _key in first)["juger"] <= 22
    assert Counter(lemma for lemma, _key in drawn("d", per_lemma=60)) == {
        "aboutir": 60,
        "juger": 50,
    }
