"""The gold's concordance with each kind of filter: finding the items, and the whole request.

The items are Sequoia's verbs, repeated, in sentences that keep their CoNLL-U source. Their gold,
genres and dates are made up. It runs on SQLite unless DATABASE_URL names an empty database, whose
own CPU time is then not counted.
"""

import argparse
import os
import tempfile
import time
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import cycle
from statistics import median
from timeit import Timer

import django
from django.core.management import call_command

from corpora.formats import read_corpus
from tests.data import public_data

_REQUESTS = 5
_GENRES = "press", "novel", "law", "medicine"


def _sentences(size):
    files = sorted(public_data("sequoia").glob("*.conllu"))
    real = [sentence for file in files for sentence in read_corpus(file)]
    for position, sentence in enumerate(cycle(real)):
        number = position // 100
        known = {"genre": _GENRES[number % 4], "date": f"{1900 + number % 120}-03-01"}
        kept = sentence.occurrences[:size]
        yield replace(sentence, occurrences=kept, document=f"text {number}", metadata=known)
        if not (size := size - len(kept)):
            return


def _build(size):
    from django.contrib.auth.models import User

    from annotation.campaigns.lifecycle import create_campaign
    from annotation.campaigns.sampling import Sampling
    from annotation.models import Campaign, Decision
    from annotation.rules.items import put_in_force
    from core.bulk import batched
    from corpora.importing import store_corpus
    from corpora.models import Corpus
    from tests.builders import key, make_inventory

    corpus = store_corpus(Corpus(name="big", language="fr"), _sentences(size))
    lemmas = Counter(corpus.occurrences.values_list("lemma", flat=True))
    inventory = make_inventory(dict.fromkeys(lemmas, 8))
    campaign = Campaign(name="big", inventory=inventory, overlap=1, suggestions="off")
    manager = User.objects.create_user("manager")
    create_campaign(campaign, [corpus], Sampling(), manager=manager)
    for batch in batched(list(campaign.items.values_list("pk", "lemma__lemma"))):
        kinds = ["adjudicated", *["unanimous"] * 4]
        put_in_force(
            [
                Decision(
                    item_id=pk,
                    kind=kinds[pk % 5],
                    answers=[key(lemma, 1 + pk % 8)],
                    inventory=inventory,
                )
                for pk, lemma in batch
            ]
        )
    return manager, corpus.pk, lemmas.most_common(1)[0][0]


def _measure(size):
    from annotation.gold.concordance import gold_ids
    from tests.builders import client_for, key

    manager, corpus, lemma = _build(size)
    client = client_for(manager)
    queries = {
        "none": {},
        "the commonest lemma, with its chart by decade": {"lemma": lemma, "by": "decade"},
        "a sense, by left context": {
            "lemma": lemma,
            "sense": key(lemma, 1),
            "order": "left",
        },
        "a special answer": {"sense": "MISSING_SENSE"},
        "kind of decision": {"kind": "adjudicated"},
        "corpus": {"corpus": corpus},
        "genre": {"field": "genre", "value": "press"},
        "decade": {"field": "decade", "value": "1950"},
        "a word": {"words": "président"},
        "a phrase": {"words": "de la"},
        "a word with no ASCII letter": {"words": "à"},
        "none, sorted by right context": {"order": "right"},
        "none, sorted by left context": {"order": "left"},
    }
    print("| filter | items found | filter, CPU ms | whole page, CPU ms |\n|---|---|---|---|")
    for title, query in queries.items():
        page = partial(client.get, "/campaigns/big/gold/items/", query, HTTP_HOST="localhost")
        shown = page().context_data
        alone = partial(gold_ids, shown["member"], shown["form"].filters(), query.get("order", ""))
        found = shown["page"].paginator.count
        print(f"| {title} | {found:,} | {_cpu(alone):.0f} | {_cpu(page):.0f} |", flush=True)


def _cpu(work):
    return 1000 * median(Timer(work, "gc.enable()", time.process_time).repeat(_REQUESTS, 1))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("items", type=int, nargs="?", default=100_000)
    size = parser.parse_args().items
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"POLYSEME_HOME": home, "DJANGO_SETTINGS_MODULE": "polyseme.settings"}
        django.setup()
        call_command("migrate", verbosity=0)
        _measure(size)


if __name__ == "__main__":
    main()
