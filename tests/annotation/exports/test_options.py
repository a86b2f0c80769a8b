import hashlib
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.exports import Group, Options, Reason
from annotation.exports.options import parse_split
from core.errors import ConflictError, PolysemeError
from tests.annotation.exports.gold import (
    csv_rows,
    dataset,
    export,
    item,
    json_rows,
    numbered,
    sentence,
)

MIXED = [
    *numbered(["d1", "d2", "OTHER_POS", "MISSING_SENSE"]),
    sentence(
        "Qui ?",
        item(
            "open",
            answer="",
            left_out=Reason.DISPUTED,
            labels=(("A", "d1", "d1"), ("B", "d2", "d3")),
        ),
    ),
]


def split_rows(folder):
    return {path.parent.name: json_rows(path) for path in folder.glob("*/camp-*.jsonl")}


def labels(rows):
    return Counter(row["label"] for row in rows)


def test_special_answers_are_left_out_and_counted(tmp_path):
    result = export(tmp_path, MIXED).as_json()
    assert (result["exported"], result["left_out"]) == (2, 3)
    assert result["left_out_reasons"] == {"other_pos": 1, "missing_sense": 1, "disputed": 1}
    assert {
        row["occurrence"]: row["reason"] for row in csv_rows(tmp_path / "details/left-out.csv")
    } == {
        "décider2": "other_pos",
        "décider3": "missing_sense",
        "open": "disputed",
    }


@pytest.mark.parametrize("answer", ["OTHER_POS", "MISSING_SENSE"])
def test_a_special_answer_is_kept_on_request(tmp_path, answer):
    export(tmp_path, MIXED, **{f"keep_{answer.lower()}": True})
    assert labels(json_rows(tmp_path / "camp.jsonl")) == {"d1": 1, "d2": 1, answer: 1}


def test_no_gold_is_refused_with_the_reasons(tmp_path):
    with pytest.raises(ConflictError, match=r"no gold.*Disputed and not yet decided: 1"):
        export(tmp_path, MIXED[2:])


def test_labels_on_items_left_out_are_exported_too(tmp_path):
    assert export(tmp_path, MIXED, with_labels=True).labels == 2
    assert [list(row.values()) for row in csv_rows(tmp_path / "labels/labels.csv")] == [
        ["open", "décider", "A", "d1", "d1"],
        ["open", "décider", "B", "d2", "d3"],
    ]
    assert [row["text"] for row in csv_rows(tmp_path / "labels/occurrences.csv")] == ["Qui ?"]


def test_no_file_has_the_text_when_it_is_withheld(tmp_path):
    text = "Le juge décide."
    gold = [sentence(text, item("o1", 8, 14, labels=(("A", "d1", "d1"),)))]
    export(tmp_path, gold, with_text=False, with_labels=True)
    [row] = json_rows(tmp_path / "camp.jsonl")
    assert (row["text_sha256"], row["start"]) == (hashlib.sha256(text.encode()).hexdigest(), 8)
    assert not [path for path in tmp_path.rglob("*.*") if "juge" in path.read_text("utf-8")]


def test_a_format_made_of_text_cannot_withhold_it():
    with pytest.raises(PolysemeError, match="choose JSONL"):
        Options(format="fse", with_text=False)


def test_balancing_samples_each_lemma_down_to_its_rarest_sense(tmp_path):
    gold = numbered(["d1"] * 30 + ["d2"] * 4 + ["d3"]) + numbered(["v1"] * 7, "voir")
    draws = []
    for seed in (0, 1):
        folder = tmp_path / str(seed)
        summary = export(folder, gold, balance=True, min_per_sense=2, seed=seed)
        draws.append(json_rows(folder / "camp.jsonl"))
        assert labels(draws[-1]) == {"d1": 4, "d2": 4, "v1": 7}
        assert summary.left_out == {"balanced": 26, "rare_sense": 1}
    assert draws[0] != draws[1]


@given(st.lists(st.integers(1, 40), min_size=1, max_size=6), st.integers(0, 9))
def test_a_stratified_split_gives_each_sense_its_share(tmp_path_factory, sizes, seed):
    folder = tmp_path_factory.mktemp("split")
    gold = numbered([f"d{sense}" for sense, size in enumerate(sizes) for _ in range(size)])
    export(folder, gold, split=(70, 10, 20), seed=seed)
    rows = split_rows(folder)
    for name, share in {"train": 0.7, "dev": 0.1, "test": 0.2}.items():
        counts = labels(rows.get(name, []))
        assert abs(counts.total() - share * len(gold)) < 2
        assert all(abs(counts[f"d{sense}"] - share * size) < 2 for sense, size in enumerate(sizes))


@given(
    st.lists(
        st.tuples(st.integers(0, 15), st.lists(st.sampled_from("abcdefg"), min_size=1, max_size=3)),
        min_size=1,
        max_size=30,
    ),
    st.sampled_from(["sense", "lemma"]),
)
def test_splits_share_no_sentence_and_lose_no_item_uncounted(tmp_path_factory, shapes, unit):
    folder = tmp_path_factory.mktemp("split")
    gold = [
        sentence(
            f"Text {text}" if n % 2 else f"text  {text}",
            *(item(f"{n}-{rank}", lemma=lemma) for rank, lemma in enumerate(lemmas)),
        )
        for n, (text, lemmas) in enumerate(shapes)
    ]
    summary = export(folder, gold, split=(50, 25, 25), split_by=unit)
    rows = [(name, row) for name, each in split_rows(folder).items() for row in each]

    def in_one_split(value):
        return len({(name, value(row)) for name, row in rows}) == len(
            {value(row) for _, row in rows}
        )

    assert len(rows) + summary.left_out.total() == sum(len(each.items) for each in gold)
    assert in_one_split(lambda row: row["text"].split()[1])
    assert in_one_split(lambda row: row["lemma"]) if unit == "lemma" else not summary.left_out


def test_lemmas_that_share_sentences_stay_together_when_they_can(tmp_path):
    gold = [
        sentence(f"{pair} {n}", *(item(f"{pair}{n}{side}", lemma=f"{pair}{side}") for side in "ab"))
        for pair in range(20)
        for n in range(3)
    ]
    summary = export(tmp_path, gold, split=(60, 20, 20), split_by="lemma")
    assert not summary.left_out
    assert summary.splits == {"train": 72, "dev": 24, "test": 24}


@pytest.mark.parametrize("unit", ["sense", "lemma"])
def test_the_seed_decides_the_split(tmp_path, unit):
    gold = [each for lemma in "abcdefghij" for each in numbered(["s1"] * 5, lemma)]
    for name, seed in {"first": 1, "again": 1, "other": 2}.items():
        export(tmp_path / name, gold, split=(80, 0, 20), split_by=unit, seed=seed)
    first = split_rows(tmp_path / "first")
    assert first.keys() == {"train", "test"}
    assert first == split_rows(tmp_path / "again") != split_rows(tmp_path / "other")


@pytest.mark.parametrize("text", ["80,10,10", "80/10/10", " 80% 10% 10% ", "80; 10; 10"])
def test_shares_are_read_as_people_type_them(text):
    assert parse_split(text) == (80, 10, 10)


@pytest.mark.parametrize("text", ["80,20", "80,10,20", "0.8,0.1,0.1", "many"])
def test_other_shares_are_refused(text):
    with pytest.raises(PolysemeError, match="add up to 100"):
        Options(split=parse_split(text))


def test_a_split_by_lemma_needs_its_shares():
    with pytest.raises(PolysemeError, match="three percentages"):
        Options(split_by="lemma")


def test_the_coarse_level_gives_a_group_as_one_sense(tmp_path):
    grouped = dataset(groups=(Group("décider", "VERB", "d1+2", "Faire agir.", ("d1", "d2")),))
    gold = numbered(["d1", "d1 d2", "d3"]) + numbered(["d1"], "voir")
    export(tmp_path, gold, grouped, level="coarse")
    rows = json_rows(tmp_path / "camp.jsonl")
    assert [row["label"] for row in rows] == ["d1+2", "d1+2", "d3", "d1"]
    assert {
        (row["sense"], row["gloss"]) for row in csv_rows(tmp_path / "inventory/senses.csv")
    } == {
        ("d1+2", "Faire agir."),
        ("d3", "Causer."),
    }
    assert labels(json_rows(tmp_path / "inventory/examples.jsonl")) == {"d1+2": 1}


def test_the_coarse_level_needs_groups(tmp_path):
    with pytest.raises(PolysemeError, match="no groups"):
        export(tmp_path, MIXED, level="coarse")


def test_an_example_that_is_a_gold_sentence_is_not_for_training(tmp_path):
    assert export(tmp_path, [sentence("le juge décide .", item("o1", 8, 14))]).examples.items == 0
    assert not (tmp_path / "inventory/examples.jsonl").exists()


def test_a_split_that_stays_empty_is_warned_of(tmp_path):
    gold = [*numbered(["d1"] * 4), *numbered(["j1"] * 4, "juger")]
    summary = export(tmp_path, gold, split=(80, 10, 10), split_by="lemma")
    [warning] = summary.as_json()["warnings"]
    assert warning.startswith("The test set is empty")


def test_a_minimum_that_no_sense_reaches_is_named(tmp_path):
    with pytest.raises(PolysemeError, match="No sense has 5 items: the commonest has 2"):
        export(tmp_path, numbered(["d1", "d1", "d2"]), min_per_sense=5)
