"""How often the sense lab finds faults planted in FrenchSemEval's gold.

python -m tests.benchmarks.sense_lab [duplicates] [detectors] [suspects] [missing]

Each variant of the gold goes through `import_dataset` and `sense_report`, in one new database,
so the sentences are encoded once.
"""

import os
import random
import sys
from collections import Counter, defaultdict
from itertools import count
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import django
from django.core.management import call_command

from corpora.formats import raganato, read_corpus
from tests.data import public_data

NEW = "planted"
SEEDS = 5
ALONE = {
    "gap": lambda pair: (min(pair["points"]) < 3, pair["gap"]),
    "neighbourhood": lambda pair: (min(pair["points"]) < 3, -pair["neighbourhood"]),
}


class Instance(NamedTuple):
    key: str
    form: str
    length: int
    sense: str


class Lab:
    def __init__(self, folder):
        self._folder, self._numbers = folder, count()
        self._data = public_data("fse/fse-44.data.xml")
        lines = raganato.read_key_lines(public_data("fse/fse-44.gold.key.txt"))
        senses = {key: answers[0] for _line, key, answers in lines}
        self.gold = defaultdict(list)
        for sentence in read_corpus(self._data):
            for found in sentence.occurrences:
                form = sentence.text[found.start : found.end].casefold()
                instance = Instance(found.key, form, len(sentence.text), senses[found.key])
                self.gold[found.lemma].append(instance)

    def load(self, gold):
        """Import this gold, and return a function that reports on it."""
        from tests.builders import command

        name = f"variant-{next(self._numbers)}"
        (data := self._folder / f"{name}.data.xml").symlink_to(self._data.resolve())
        lines = [f"{each.key} {each.sense}\n" for group in gold.values() for each in group]
        (self._folder / f"{name}.gold.key.txt").write_text("".join(lines), encoding="utf-8")
        command("import_dataset", data, "--name", name)
        return lambda *options: command("sense_report", name, *options)


def ranked(values):
    return [value for value, _count in Counter(values).most_common()]


def by_form(group):
    form = ranked(each.form for each in group)[0]
    return [each for each in group if each.form == form]


def by_length(group):
    return [each for each in group if each.length > median(other.length for other in group)]


def at_random(group):
    return random.Random(0).sample(group, len(group) // 2)


def relabel(group, chosen, sense):
    return [each._replace(sense=sense) if each in chosen else each for each in group]


def split(gold, choose, place=0):
    """Give part of each verb's sense a new key; return that gold, and the pairs to be found."""
    changed, planted = dict(gold), {}
    for verb, group in gold.items():
        for sense in ranked(each.sense for each in group)[place : place + 1]:
            half = choose([each for each in group if each.sense == sense])
            changed[verb] = relabel(group, half, f"{verb}-{NEW}")
            planted[verb] = {sense, f"{verb}-{NEW}"}
    return changed, testable(changed, planted)


def testable(gold, pairs):
    """Keep the pairs that are among three senses or more of three occurrences or more."""
    large = {v: {s for s, n in Counter(e.sense for e in gold[v]).items() if n >= 3} for v in pairs}
    return {
        verb: pair for verb, pair in pairs.items() if len(large[verb]) > 2 and pair < large[verb]
    }


def first(report, planted, order=lambda pair: -pair["score"]):
    tops = {verb: min(report["lemmas"][verb]["duplicates"], key=order) for verb in planted}
    return [verb for verb, pair in tops.items() if set(pair["senses"]) == planted[verb]]


def show(title, found, total):
    print(f"{title}: {found} of {total}, {found / total:.0%}", flush=True)


def duplicates(lab):
    gold, planted = split(lab.gold, by_form)
    report = lab.load(gold)()
    show("commonest sense split by word form", len(first(report, planted)), len(planted))
    flagged = {True: [], False: []}
    for verb, wanted in planted.items():
        for pair in report["lemmas"][verb]["duplicates"]:
            flagged[set(pair["senses"]) == wanted].append(pair["score"] >= 0.5)
    show("  halves said to be maybe one", sum(flagged[True]), len(flagged[True]))
    show("  other pairs said so", sum(flagged[False]), len(flagged[False]))
    for seed in range(3):
        verbs = random.Random(seed).sample(sorted(lab.gold), len(lab.gold))
        for half in (verbs[:22], verbs[22:]):
            gold, planted = split({verb: lab.gold[verb] for verb in half}, by_form)
            show("  22 verbs by themselves", len(first(lab.load(gold)(), planted)), len(planted))
    for title, choose, place in (
        ("second sense split by word form", by_form, 1),
        ("commonest sense split by sentence length", by_length, 0),
        ("commonest sense split at random", at_random, 0),
    ):
        gold, planted = split(lab.gold, choose, place)
        show(title, len(first(lab.load(gold)(), planted)), len(planted))
    false_duplicates(lab)


def false_duplicates(lab):
    """Two true senses must not pass for one because they share no word form."""
    gold, pairs = {}, {}
    for verb, group in lab.gold.items():
        pairs[verb] = two = ranked(each.sense for each in group)[:2]
        form = by_form([each for each in group if each.sense == two[0]])[0].form
        gold[verb] = [
            e for e in group if e.sense not in two or (e.form == form) == (e.sense == two[0])
        ]
    pairs = testable(gold, {verb: set(two) for verb, two in pairs.items()})
    for title, variant in (("as they are", lab.gold), ("cut to share no form", gold)):
        lemmas = lab.load(variant)()["lemmas"]
        scores = [
            p["score"] for v in pairs for p in lemmas[v]["duplicates"] if {*p["senses"]} == pairs[v]
        ]
        show(
            f"two commonest senses said to be maybe one, {title}",
            sum(s >= 0.5 for s in scores),
            len(pairs),
        )


def detectors(lab):
    gold, planted = split(lab.gold, by_form)
    report_with = lab.load(gold)
    for decomposition in ("pca", "robust"):
        for removal in ("projection", "map"):
            report = report_with("--decomposition", decomposition, "--removal", removal)
            show(f"{decomposition}, {removal}", len(first(report, planted)), len(planted))
            for name, order in ALONE.items():
                show(f"  {name} alone", len(first(report, planted, order)), len(planted))


def suspects(lab):
    shares, everything = [], [(verb, each) for verb, group in lab.gold.items() for each in group]
    others = {e: sorted({o.sense for o in lab.gold[verb]} - {e.sense}) for verb, e in everything}
    for seed in range(SEEDS):
        chance = random.Random(seed)
        chosen = chance.sample([each for each in others if others[each]], len(others) // 20)
        wrong = {each.key: chance.choice(others[each]) for each in chosen}
        gold = {
            verb: [each._replace(sense=wrong.get(each.key, each.sense)) for each in group]
            for verb, group in lab.gold.items()
        }
        ranking = lab.load(gold)()["suspects"]
        found = sum(each["occurrence"] in wrong for each in ranking[: len(ranking) // 10])
        show(f"changed labels in the most suspect tenth, seed {seed}", found, len(wrong))
        shares.append(found / len(wrong))
    print(f"  mean: {mean(shares):.0%}")


def missing(lab):
    """Take away each verb's second sense, if it has five occurrences and stays the smaller."""
    for title, absorbed in (("answered MISSING_SENSE", False), ("lumped with the first", True)):
        gold, hidden = dict(lab.gold), {}
        for verb, group in lab.gold.items():
            senses = ranked(each.sense for each in group)
            if len(gone := [each for each in group if each.sense in senses[1:2]]) >= 5:
                gold[verb] = relabel(group, gone, senses[0] if absorbed else "MISSING_SENSE")
                hidden[verb] = {each.key for each in gone}
        lemmas = lab.load(gold)()["lemmas"]
        found = sum(
            any(
                mean(key in keys for key in c["occurrences"]) > 0.5 for c in lemmas[verb]["missing"]
            )
            for verb, keys in hidden.items()
        )
        show(f"second sense {title}, found as a cluster", found, len(hidden))
    lemmas = lab.load(lab.gold)()["lemmas"].values()
    show(
        "untouched verbs with a cluster", sum(bool(each["missing"]) for each in lemmas), len(lemmas)
    )


def main():
    parts = {part.__name__: part for part in (duplicates, detectors, suspects, missing)}
    with TemporaryDirectory() as folder:
        os.environ.update(POLYSEME_HOME=folder, DJANGO_SETTINGS_MODULE="polyseme.settings")
        os.environ.pop("DATABASE_URL", None)
        django.setup()
        call_command("migrate", verbosity=0)
        lab = Lab(Path(folder))
        for name in sys.argv[1:] or parts:
            parts[name](lab)


if __name__ == "__main__":
    main()
