"""`propose_senses` against FrenchSemEval's gold, then the sorting of the rest from a few lines.

python -m tests.benchmarks.new_senses [--home FOLDER]

With --home, the vectors are kept there for the next run.
"""

import argparse
import os
import random
import shutil
from collections import Counter, defaultdict
from math import comb
from pathlib import Path
from statistics import fmean, stdev
from tempfile import TemporaryDirectory

import django
import numpy as np

from corpora.formats import read_corpus, read_key_file
from senses.lab.grouping import propose_groups
from senses.wsd import Target
from tests.benchmarks.harness import run_command
from tests.data import public_data

PLACED_A_SENSE = 3


def adjusted_rand(first, second):
    """Hubert and Arabie 1985."""
    both, one, other = (
        sum(comb(count, 2) for count in Counter(values).values())
        for values in (zip(first, second, strict=True), first, second)
    )
    chance = one * other / comb(len(first), 2)
    return (both - chance) / ((one + other) / 2 - chance)


def score_groups(verbs, gold, groups):
    names = sorted(verbs)
    for title, half in ("all", names), ("tuned on", names[::2]), ("held out", names[1::2]):
        pairs = [[[of[key][0] for key in verbs[name]] for of in (gold, groups)] for name in half]
        scores = [adjusted_rand(*pair) for pair in pairs]
        senses, found = (fmean(len(set(pair[side])) for pair in pairs) for side in (0, 1))
        print(
            f"{title}, {len(half)} verbs: ARI {fmean(scores):.3f}",
            f"(standard error {stdev(scores) / len(half) ** 0.5:.3f});",
            f"{found:.1f} groups for {senses:.1f} senses",
        )


def score_sorting(verbs, gold):
    from django.conf import settings

    from annotation.suggestions.sources import Source

    writer, counts = Source(settings.DEFAULT_ENCODER).writer(), Counter()
    for instances in verbs.values():
        targets, senses = list(instances.values()), [gold[key][0] for key in instances]
        vectors, given = writer.vectors(targets), [""] * len(targets)
        for line in random.Random(0).sample(range(len(targets)), len(targets)):
            given[line] = senses[line] if given.count(senses[line]) < PLACED_A_SENSE else ""
        for group in propose_groups(targets, np.array([*map(vectors.get, targets)]), "VERB", given):
            for line in (line for line in group.members if not given[line]):
                counts.update(left=1, sorted=bool(group.sense), right=group.sense == senses[line])
    print(
        f"{PLACED_A_SENSE} lines placed a sense: of {counts['left']} others,",
        f"{counts['sorted'] / counts['left']:.1%} go to a sense,",
        f"{counts['right'] / counts['sorted']:.1%} of them rightly",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home")
    options, data = parser.parse_args(), public_data("fse/fse-44.data.xml")
    gold, verbs = read_key_file(public_data("fse/fse-44.gold.key.txt")), defaultdict(dict)
    for sentence in read_corpus(data):
        for found in sentence.occurrences:
            verbs[found.lemma][found.key] = Target(sentence.text, found.start, found.end)
    verbs = {name: keys for name, keys in verbs.items() if len({gold[k][0] for k in keys}) > 1}
    with TemporaryDirectory() as folder:
        # A copy, away from its gold.
        home, alone, out = options.home or folder, shutil.copy(data, folder), Path(folder, "groups")
        report, _seconds, cpu, peak = run_command(home, "propose_senses", alone, "--out", out)
        print(f"{report['instances']} instances: {cpu:.0f} s of CPU, {peak:.0f} MB")
        score_groups(verbs, gold, read_key_file(out))
        os.environ.update(POLYSEME_HOME=home, DJANGO_SETTINGS_MODULE="polyseme.settings")
        django.setup()
        score_sorting(verbs, gold)


if __name__ == "__main__":
    main()
