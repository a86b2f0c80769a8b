"""Whether suggestions learn sooner when a lemma's most telling items come first.

python -m tests.benchmarks.item_order [--home FOLDER]

No order, and nothing in the classifier, rests on an answer that has not been predicted.
"""

import argparse
import random
from dataclasses import replace
from functools import partial
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np

from senses.wsd import Classifier, rank
from senses.wsd.evidence import stack
from tests.benchmarks.suggestion_accuracy import encoded


def covering(space, lemma):
    """Each next item is the one that brings the others nearest to an item already seen."""
    points = space.project(stack(lemma.labels))
    cosines = points @ points.T
    nearest, order = np.full(len(cosines), -1.0), []
    for _ in cosines:
        gains = np.maximum(cosines, nearest).sum(axis=1)
        gains[order] = -np.inf
        order.append(int(gains.argmax()))
        nearest = np.maximum(nearest, cosines[order[-1]])
    return [lemma.labels[index] for index in order]


def shuffled(seed, lemma):
    return random.Random(f"{seed} {lemma.name}").sample(lemma.labels, len(lemma.labels))


def hits(classifier, lemma, order, answers):
    for seen, usage in enumerate(order):
        [ranking] = rank(classifier, replace(lemma, labels=order[:seen]), [usage])
        yield bool(ranking) and ranking.sense in answers[usage.key]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home")
    with TemporaryDirectory() as folder:
        answers, readings = encoded(parser.parse_args().home or folder, ["default"])
    lemmas = readings["default"]
    classifier = Classifier.learn([replace(lemma, labels=()) for lemma in lemmas])
    orders = {f"random {seed}": partial(shuffled, seed) for seed in range(3)}
    for name, order in (orders | {"covering": partial(covering, classifier.space)}).items():
        right = [hit for one in lemmas for hit in hits(classifier, one, order(one), answers)]
        print(f"{name}: {fmean(right):.1%}", flush=True)


if __name__ == "__main__":
    main()
