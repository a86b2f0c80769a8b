"""Whether the marked words matter: `python -m tests.benchmarks.explanations`."""

import argparse
import os
import random
from dataclasses import replace

import django
import numpy as np

from tests.data import public_data

LABELS = 25


def trials(lemmas, items, rng):
    """Each verb's first labels teach it, and the other verbs teach the classifier."""
    from senses.wsd import Classifier

    for lemma in lemmas:
        model = Classifier.learn([other for other in lemmas if other is not lemma])
        order = rng.sample(list(lemma.labels), len(lemma.labels))
        for query in order[LABELS:][:items]:
            yield model, replace(lemma, labels=order[:LABELS]), replace(query, sense="")


def measure(writer, model, lemma, query, rng):
    """The suggestion's probability: whole, without the marked words, and without others."""
    from senses.wsd import rank
    from senses.wsd.explaining import chances, weightiest, without, words_to_try

    def hiding(groups):
        targets = [without(query.target, group) for group in groups]
        vectors = writer.vectors(targets)
        return chances(model, lemma, query, sense, [(t, vectors[t]) for t in targets])

    sense, words = rank(model, lemma, [query])[0].sense, words_to_try(query.target)
    marked = weightiest(words, hiding([word] for word in words))
    others = [word for word in words if word not in marked]
    if not 0 < len(marked) <= len(others):
        return None
    nearest = sorted(
        others, key=lambda span: abs(sum(span) - query.target.start - query.target.end)
    )
    return hiding([marked, rng.sample(others, len(marked)), nearest[: len(marked)]])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verbs", type=int, default=12)
    parser.add_argument("--items", type=int, default=8, help="for each verb")
    parser.add_argument("--encoder")
    options, rng = parser.parse_args(), random.Random(0)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "polyseme.settings")
    django.setup()
    from django.conf import settings
    from django.core.management import call_command

    from annotation.suggestions.gold import read_gold
    from annotation.suggestions.vectors import VectorWriter
    from senses.wsd import DEFAULT_READING

    call_command("migrate", verbosity=0)
    gold = read_gold(public_data("fse/fse-44.data.xml"), None, None)
    dossiers = rng.sample(list(gold.dossiers.values()), options.verbs)
    writer = VectorWriter(options.encoder or settings.DEFAULT_ENCODER, DEFAULT_READING)
    vectors = writer.vectors([target for dossier in dossiers for target in dossier.targets()])
    lemmas = [dossier.encoded(vectors) for dossier in dossiers]
    found = [measure(writer, *trial, rng) for trial in trials(lemmas, options.items, rng)]
    table = 100 * np.array([row for row in found if row is not None])
    print(f"{len(table)} of {len(found)} items have marks; probability {table[:, 0].mean():.1f}%")
    for name, column in zip(("marked", "at random", "nearest"), table.T[1:], strict=True):
        drops = table[:, 0] - column
        reach = 1.96 * drops.std(ddof=1) / len(drops) ** 0.5
        less = np.mean(column > table[:, 1])
        print(f"{name}: falls {drops.mean():.1f} ± {reach:.1f}; less than the marked on {less:.0%}")


if __name__ == "__main__":
    main()
