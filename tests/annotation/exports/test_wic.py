import json
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import example, given, settings
from hypothesis import strategies as st

from annotation.exports import Dataset, GoldItem, GoldSentence, Options, Source, write_export

DATASET = Dataset("verbs", "fr", Source("senses"), (), ())
_ANSWERS = st.sampled_from([("a",), ("b",), ("c",), ("a", "b"), ("MISSING_SENSE",)])
# A lemma, its answers, and a number that is equal for copies of a sentence.
_USES = st.tuples(st.sampled_from(["filer", "se rendre"]), _ANSWERS, st.integers(0, 30))


def export(uses, **options):
    sentences = []
    for n, (lemma, answers, copy) in enumerate(uses):
        before = f"L’an\t{copy}, {'oui ' * (copy % 3)}"
        span = len(before), len(before + lemma)
        item = GoldItem(f"i{n}", lemma, "VERB", *span, answers=answers, decision="imported")
        sentences.append(GoldSentence(f"{before}{lemma}.\n", (item,)))
    with TemporaryDirectory() as folder:
        chosen = Options("wic", keep_missing_sense=True, **options)
        summary = write_export(Path(folder), DATASET, lambda: iter(sentences), chosen)
        files = (Path(folder, f"verbs.{end}") for end in ("data.txt", "gold.txt", "jsonl"))
        return summary, *(file.read_text("utf-8").splitlines() for file in files)


@settings(max_examples=25)
@given(st.lists(_USES, min_size=1, max_size=40))
@example([("se rendre", (sense,), n) for n, sense in enumerate("aaaabbc")])
def test_pairs_are_right_balanced_and_the_same_in_both_notations(uses):
    summary, data, gold, lines = export(uses)
    rows, seen = [json.loads(line) for line in lines], Counter()
    assert summary.as_json()["pairs"] == len(rows)
    assert bool(summary.warnings()) == (not rows)
    for row, line, letter in zip(rows, data, gold, strict=True):
        one, other = (uses[int(row[f"occurrence{side}"][1:])] for side in "12")
        lemma, pos, places, *texts = line.split("\t")
        assert (one[0], other[0], pos) == (lemma, lemma, "V")
        assert {one[1], other[1]} <= {("a",), ("b",), ("c",)}
        assert row["label"] == (letter == "T") == (one[1] == other[1])
        assert one[2] != other[2]
        for side, text, place in zip("12", texts, places.split("-"), strict=True):
            assert text.split()[int(place)] == lemma.replace(" ", "_")
            assert row[f"sentence{side}"][row[f"start{side}"] : row[f"end{side}"]] == lemma
            seen[row[f"occurrence{side}"], letter] += 1
    assert set(seen.values()) <= {1}
    words = [Counter(row["word"] for row in rows if row["label"] is same) for same in (True, False)]
    assert words[0] == words[1]


def test_the_seed_draws_the_pairs_and_none_is_wasted():
    uses = [("filer", (sense,), n) for n, sense in enumerate("aaaaaabbbbcc")]
    first, again, other = (export(uses, seed=seed)[3] for seed in (0, 0, 1))
    assert len(first) == len(other) == 12
    assert first == again != other
