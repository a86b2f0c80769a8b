"""A manager's pages and acts in a large campaign on SQLite, and how long a label waits meanwhile.

It has 30,000 items of Sequoia's verbs, repeated, 52,000 labels by six simulated annotators, and
an inventory of 200,000 senses. The labels that wait are given in another campaign of the site.
"""

import argparse
import csv
import os
import random
import threading
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import django
from django.test.utils import setup_test_environment

from tests.benchmarks.harness import run_command, write_inputs

_ITEMS, _LABELS, _SENSES = 30_000, 52_000, 200_000
_SLOW_PAGE = 0.25


def _write_inputs(folder):
    write_inputs(folder, _ITEMS)
    with (folder / "senses.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    rows += [[f"more.{n}", f"mot{n // 8}", *rows[0][2:]] for n in range(_SENSES - len(rows))]
    with (folder / "senses.csv").open("w", encoding="utf-8", newline="") as file:
        # No two glosses of a lemma are the same, or a move would doubt every sense.
        numbered = ([*row, f"{gloss} ({n % 8})"] for n, (*row, gloss) in enumerate(rows))
        csv.writer(file).writerows([header, *numbered])
    with (folder / "labels.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = list(csv.reader(file))[: _LABELS + 1]
    chance = random.Random(0)
    for one, other in zip(rows[::2], rows[1::2], strict=True):
        one[2], other[2] = (f"simulated{n}" for n in chance.sample(range(6), 2))
        if chance.random() < 0.2:
            other[3] = f"{other[1]}.{chance.randrange(8)}"
    with (folder / "labels.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def _build(folder):
    _write_inputs(folder)
    sample = "--inventory=old", "--corpus=texts", "--suggestions=off"
    for arguments in (
        ("import_inventory", folder / "senses.csv", "--name", "old"),
        ("import_inventory", folder / "senses.csv", "--name", "new"),
        ("import_corpus", folder / "corpus.conllu", "--name", "texts"),
        ("create_campaign", "verbs", *sample, "--per-lemma=1"),
        ("create_campaign", "other", *sample, "--per-lemma=1"),
        ("add_member", "verbs", "boss", "--role", "manager"),
        ("add_member", "other", "busy", "--role", "annotator"),
    ):
        run_command(folder / "home", *arguments)


@contextmanager
def _timed(title):
    from django.db import connection

    from annotation.labelling.claims import claim_assignments
    from annotation.labelling.labels import Answer, record_label
    from annotation.models import Membership

    member = Membership.objects.get(user__username="busy")
    slot, waits, ended = claim_assignments(member, 1)[0], [], threading.Event()

    def label():
        for number in count():
            answer, started = Answer("OTHER_POS", comment=f"{title} {number}"), time.monotonic()
            record_label(annotator=member.user, assignment_id=slot.pk, answer=answer)
            waits.append(time.monotonic() - started)
            if ended.wait(0.1):
                break
        connection.close()

    labeller, cpu = threading.Thread(target=label), time.thread_time()
    labeller.start()
    try:
        yield
    finally:
        ended.set()
        labeller.join()
    print(f"| {title} | {time.thread_time() - cpu:.1f} | {max(waits):.1f} |", flush=True)


def _fill(manager, folder):
    from annotation.campaigns.lifecycle import top_up
    from annotation.campaigns.sampling import Sampling
    from annotation.importing import import_labels

    campaign = manager.campaign
    with _timed("top up to 30,000 items"):
        top_up(campaign, list(campaign.corpora.all()), Sampling(), actor=manager.user)
    with _timed("import 52,000 labels"):
        import_labels(campaign, folder / "labels.csv", campaign.units.all(), actor=manager.user)


def _revise(manager, lemma):
    from annotation.revisions.applying import apply_revision
    from annotation.revisions.drafting import draft_merge
    from annotation.revisions.moving import KEEP, draft_move
    from senses.models import Inventory

    campaign, new = manager.campaign, Inventory.named("new")
    lemma.campaign = campaign
    for first, title in ((0, "first merge"), (2, "second merge")):
        with _timed(f"{title}, in a lemma of {lemma.size:,} items"):
            keys = [f"{lemma.lemma}.{n}" for n in (first, first + 1)]
            apply_revision(manager, draft_merge(lemma, keys))
    choices = {sense.key: KEEP for sense in lemma.senses()}
    choices |= {key: key for key in new.senses.values_list("key", flat=True)}
    with _timed("move to another inventory"):
        apply_revision(manager, draft_move(campaign, new, choices))


def _addresses(campaign, lemma):
    """Of every route that needs no more than the campaign, a lemma or another inventory."""
    from django.urls import NoReverseMatch, reverse

    from senses.models import Inventory
    from tests.routes.rules import all_routes

    known = {"name": campaign.name, "lemma_id": lemma.pk, "pk": lemma.pk}
    known["inventory_id"] = Inventory.named("new").pk
    for route, arguments in all_routes():
        if known.keys() >= {*arguments} and not route.startswith(("admin:", "api:schema")):
            own = known | ({"name": "old"} if route.startswith("inventories") else {})
            try:
                yield reverse(route, kwargs={name: own[name] for name in arguments})
            except NoReverseMatch:
                continue
    yield f"{reverse('inventories-detail', args=['old'])}?q=usage&in=glosses"


def _pages(manager, lemma):
    from tests.builders import client_for

    client, timed = client_for(manager.user), []
    for address in _addresses(manager.campaign, lemma):
        seconds = []
        # The first request of a kind also loads its modules.
        for _ in range(2):
            started = time.process_time()
            response = client.get(address)
            size = len(response.getvalue())
            seconds.append(time.process_time() - started)
        if response.status_code == 200:
            timed.append((min(seconds), address, size))
    print(f"\n| of {len(timed)} pages, the slowest | CPU s | kB |\n|---|---|---|")
    for seconds, address, size in sorted(timed, reverse=True):
        if seconds > _SLOW_PAGE:
            print(f"| {address} | {seconds:.2f} | {size // 1000:,} |", flush=True)


def _measure(folder, *, only_pages):
    if not (built := (folder / "home").exists()):
        _build(folder)
    os.environ.update(DJANGO_SETTINGS_MODULE="polyseme.settings", POLYSEME_HOME=f"{folder}/home")
    django.setup()
    setup_test_environment()
    from django.db.models import Count

    from annotation.models import Membership

    manager, head = Membership.objects.get(is_manager=True), "| act | CPU s | slowest label, s |"
    if not built:
        print(f"{head}\n|---|---|---|")
        _fill(manager, folder)
    lemma = manager.campaign.lemmas.annotate(size=Count("items")).latest("size")
    _pages(manager, lemma)
    if not only_pages:
        print(f"\n{head}\n|---|---|---|")
        _revise(Membership.objects.get(pk=manager.pk), lemma)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=Path, metavar="FOLDER", help="only those; keep the site")
    kept = parser.parse_args().pages
    with TemporaryDirectory() as folder:
        _measure(kept or Path(folder), only_pages=bool(kept))


if __name__ == "__main__":
    main()
