"""Each recipe on FrenchSemEval's verbs, then on random halves of them that learn on their own.

python -m tests.benchmarks.suggestion_accuracy [--splits 3] [--home FOLDER]

With --home, the vectors are kept there for the next run.
"""

import argparse
import os
import random
import time
from dataclasses import replace
from statistics import fmean, median
from tempfile import TemporaryDirectory

import django
import numpy as np

from senses.wsd import RECIPES, Trials, rank
from senses.wsd.calibration import calibration_error
from tests.benchmarks.harness import run_command
from tests.data import public_data

MODEL = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
SIZES = (1, 3, 10)


def encoded(home, recipes=("thesis", "default")):
    """Return the gold's answers, and its lemmas as each recipe reads them."""
    path = public_data("fse/fse-44.data.xml")
    run_command(home, "evaluate", path, "--protocol", "online", "--recipe", "mfs")
    os.environ.update(DJANGO_SETTINGS_MODULE="polyseme.settings", POLYSEME_HOME=home)
    django.setup()
    from annotation.suggestions.evaluation import gold_targets
    from annotation.suggestions.gold import read_gold
    from annotation.suggestions.vectors import VectorWriter

    gold, lemmas = read_gold(path, None, None), {}
    for name in recipes:
        vectors = VectorWriter(MODEL, RECIPES[name].reading).vectors(gold_targets(gold))
        lemmas[name] = [dossier.encoded(vectors) for dossier in gold.dossiers.values()]
    return gold.answers, lemmas | {"mfs": lemmas["default"]}


def scores(recipe, lemmas, answers):
    """Return the accuracies and the calibration errors: online, then for each size of nmax."""
    trials, found = Trials(RECIPES[recipe], lemmas), []
    for predictions in (trials.online(5), *(trials.nmax(size, 10) for size in SIZES)):
        outcomes = [
            p.ranking and (p.ranking.confidence, p.ranking.sense in answers[p.usage.key])
            for p in predictions
        ]
        accuracy = fmean(bool(outcome and outcome[1]) for outcome in outcomes)
        found.append((100 * accuracy, calibration_error(filter(None, outcomes))))
    return np.transpose(found)


def ranking_time(lemmas, count):
    """Median milliseconds to rank one item, from so many labels and 50 occurrences."""
    first, *others = lemmas
    classifier = RECIPES["default"].learn(others[:4])
    *labels, query = [usage for lemma in lemmas for usage in lemma.labels][: count + 1]
    lemma, times = replace(first, labels=labels), []
    for _ in range(300):
        start = time.process_time()
        rank(classifier, lemma, [query])
        times.append(time.process_time() - start)
    return 1000 * median(times)


def show(title, figures, decimals):
    print(f"{title:<28}", *(f"{figure:8.{decimals}f}" for figure in figures), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--splits", type=int, default=3)
    parser.add_argument("--home")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        answers, lemmas = encoded(options.home or folder)
    print(" " * 28, *(f"{name:>8}" for name in ("online", *(f"N={size}" for size in SIZES))))
    for recipe in ("mfs", "thesis", "default"):
        accuracies, errors = scores(recipe, lemmas[recipe], answers)
        show(recipe, accuracies, 1)
    show("  calibration error", errors, 3)
    count = len(lemmas["default"])
    for split in range(options.splits):
        order = random.Random(split).sample(range(count), count)
        for half in (order[: count // 2], order[count // 2 :]):
            ours, theirs = (
                scores(recipe, [lemmas[recipe][index] for index in sorted(half)], answers)
                for recipe in ("default", "thesis")
            )
            show(f"lead on a half of split {split}", ours[0] - theirs[0], 1)
            show("  calibration error", ours[1], 3)
    for labels in (50, 100, 300):
        print(f"ranking from {labels} labels: {ranking_time(lemmas['default'], labels):.2f} ms")


if __name__ == "__main__":
    main()
