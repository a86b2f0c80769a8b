"""Online accuracy of suggestions on FrSemCor's common nouns that have a simple supersense.

Each item is predicted from its lemma's earlier items, in a random order, and from as many other
lemmas as a campaign learns from. With --home, the vectors are kept there for the next run.
"""

import argparse
import os
import random
import time
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import django
from django.core.management import call_command

from core.progress import ignore_progress
from senses.wsd import RECIPES, Target, Trials
from senses.wsd.calibration import calibration_error
from tests.data import public_data
from tests.supersenses import GLOSSES, write_supersenses


def _gold(home, count):
    from annotation.importing.dataset import read_dataset
    from annotation.suggestions.dossiers import entry_dossier
    from annotation.suggestions.gold import Gold
    from senses.importing import import_inventory
    from senses.models import Inventory

    if not Inventory.objects.exists():
        import_inventory(Inventory(name="tags"), [write_supersenses(home / "tags.csv")])
    path = public_data("frsemcor/sequoia-9.1.frsemcor")
    sentences, said = read_dataset(path, None, Counter(), ignore_progress)
    sentences, gold, inventory = list(sentences), Gold(), Inventory.objects.get()
    random.Random(0).shuffle(sentences)
    for sentence in sentences[:count]:
        for found in sentence.occurrences:
            answers = said[found.key].decision if found.key in said else ()
            if found.pos == "NOUN" and len(answers) == 1 and answers[0] in GLOSSES:
                word, target = (
                    (found.lemma, found.pos),
                    Target(sentence.text, found.start, found.end),
                )
                if word not in gold.dossiers:
                    gold.dossiers[word] = entry_dossier(inventory, *word)
                gold.add(gold.dossiers[word], found.key, target, answers)
    return gold


def _report(name, recipe, lemmas, answers):
    from annotation.agreement.wilson import share

    hits, by_lemma, outcomes = defaultdict(list), defaultdict(list), []
    for each in Trials(recipe, lemmas).online(seeds=1):
        right = bool(each.ranking) and each.ranking.sense in answers[each.usage.key]
        hits[bool(each.seen)].append(right)
        by_lemma[each.lemma].append(right)
        outcomes += [(each.ranking.confidence, right)] if recipe.calibrated else []
    total = share([(sum(each), len(each)) for each in by_lemma.values()], "")
    error = f"{calibration_error(outcomes):.3f}" if outcomes else ""
    cells = "{value:.1%} [{low:.1%}, {high:.1%}]".format(**total)
    print(f"| {name} | {cells} | {fmean(hits[False]):.1%} | {fmean(hits[True]):.1%} | {error} |")


def _measure(home, count):
    os.environ.update(DJANGO_SETTINGS_MODULE="polyseme.settings", POLYSEME_HOME=str(home))
    django.setup()
    call_command("migrate", verbosity=0)
    from django.conf import settings

    from annotation.suggestions.evaluation import gold_targets
    from annotation.suggestions.learning import TAGSET_BOUNDS
    from annotation.suggestions.vectors import VectorWriter

    gold, default = _gold(home, count), RECIPES["default"]
    vectors = VectorWriter(settings.DEFAULT_ENCODER, default.reading).vectors(gold_targets(gold))
    # A campaign goes through its lemmas in alphabetical order.
    lemmas = [gold.dossiers[word].encoded(vectors) for word in sorted(gold.dossiers)]
    items = len(gold.answers)
    print(f"{items:,} items of {len(lemmas):,} lemmas, with {settings.DEFAULT_ENCODER}")
    print(f"CPU until all is encoded: {time.process_time():.0f} s", flush=True)
    print("| | all items | a lemma's first | its later ones | calibration error |")
    _report("most frequent tag so far", RECIPES["mfs"], lemmas, gold.answers)
    bounded = replace(default, learn=lambda all_: default.learn(TAGSET_BOUNDS.chosen(all_)))
    _report("suggestions", bounded, lemmas, gold.answers)
    best = sum(max(Counter(usage.sense for usage in one.labels).values()) for one in lemmas)
    print(f"each lemma's most frequent tag, known in hindsight: {best / items:.1%}")
    print(f"CPU in all: {time.process_time():.0f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, help="so many of the 3,099, drawn at random")
    parser.add_argument("--home", type=Path)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        _measure(options.home or Path(folder), options.sentences)


if __name__ == "__main__":
    main()
