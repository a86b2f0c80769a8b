"""A manager's pages and acts in a large campaign on SQLite, and how long a label waits meanwhile.

It has 30,000 items of Sequoia's verbs, repeated, 52,000 labels by six simulated annotators, and
an inventory of 200,000 senses. Two more label meanwhile, five times a second each: one in this
campaign, and one in another.
"""

import argparse
import csv
import gc
import multiprocessing
import os
import random
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import django
from django.test.utils import setup_test_environment
from django.urls import NoReverseMatch, reverse
from django.utils import timezone

from tests.benchmarks.harness import run_command, write_inputs

_ITEMS, _LABELS, _SENSES = 30_000, 52_000, 200_000
_SLOW_PAGE = 0.25
_CAMPAIGNS = "verbs", "other"
_ACCEPT = "text/html,*/*"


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
    with (folder / "predictions.csv").open("w", encoding="utf-8", newline="") as file:
        guesses = ((row[0], row[3]) for row in rows[1::2])
        csv.writer(file).writerows([("occurrence", "predicted_sense"), *guesses])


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
        *(("add_member", name, "busy", "--role", "annotator") for name in _CAMPAIGNS),
    ):
        run_command(folder / "home", *arguments)


def _label(name, started, ended, slowest):
    from annotation.labelling.claims import claim_assignments
    from annotation.labelling.labels import Answer, record_label
    from annotation.models import Membership

    def timed(service, *arguments, **named):
        began = time.monotonic()
        result = service(*arguments, **named)
        slowest.value = max(slowest.value, time.monotonic() - began)
        return result

    member, slots = Membership.objects.get(user__username="busy", campaign__name=name), []
    for number in count():
        # With nothing left to claim, the last answer is revised.
        slots = timed(claim_assignments, member, 1) or slots or member.user.assignments.all()
        answer = Answer("OTHER_POS", comment=f"{time.time()} {number}")
        timed(record_label, annotator=member.user, assignment_id=slots[0].pk, answer=answer)
        started.release()
        if ended.wait(0.2):
            return


@contextmanager
def _timed(title):
    from django.db import connection

    connection.close()
    forks = multiprocessing.get_context("fork")
    started, ended = [forks.Semaphore(0) for _ in _CAMPAIGNS], forks.Event()
    waits = [forks.Value("d") for _ in _CAMPAIGNS]
    labellers = [
        forks.Process(target=_label, args=(name, own, ended, slowest))
        for name, own, slowest in zip(_CAMPAIGNS, started, waits, strict=True)
    ]
    for labeller, own in zip(labellers, started, strict=True):
        labeller.start()
        assert own.acquire(timeout=60)
    clock, cpu = time.monotonic(), time.process_time()
    try:
        yield
    finally:
        times = time.monotonic() - clock, time.process_time() - cpu
        ended.set()
        for labeller in labellers:
            labeller.join()
    assert not any(labeller.exitcode for labeller in labellers)
    slowest = max(wait.value for wait in waits)
    print(f"| {title} | {times[0]:.1f} | {times[1]:.1f} | {slowest:.2f} |", flush=True)


def _fill(manager, folder):
    from annotation.campaigns.lifecycle import top_up
    from annotation.campaigns.rules import change_rules
    from annotation.campaigns.sampling import Sampling
    from annotation.importing import import_labels
    from annotation.systems.storing import import_predictions

    campaign = manager.campaign
    with _timed("top up to 30,000 items"):
        top_up(campaign, list(campaign.corpora.all()), Sampling(), actor=manager.user)
    for overlap in (3, 2):
        with _timed(f"set the overlap to {overlap}"):
            change_rules(campaign, {"overlap": overlap}, actor=manager.user)
    with _timed("import 52,000 labels"):
        import_labels(campaign, folder / "labels.csv", campaign.units.all(), actor=manager.user)
    import_predictions(campaign, "first", folder / "predictions.csv", actor=manager.user)


def _revise(manager, lemma):
    from annotation.revisions.applying import apply_revision
    from annotation.revisions.drafting import draft_merge
    from annotation.revisions.moving import KEEP, draft_move
    from annotation.revisions.undoing import draft_undo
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
        move = apply_revision(manager, draft_move(campaign, new, choices))
    with _timed("undo the move"):
        apply_revision(manager, draft_undo(move))


def _other_acts(manager, folder):
    from annotation.campaigns.deleting import delete_unused
    from annotation.campaigns.dropping import set_draw_dropped
    from annotation.gold.releases import freeze
    from annotation.importing.undoing import imports_of, undo_import
    from annotation.quality.exercises import set_checks
    from annotation.systems.storing import import_predictions
    from corpora.describing import describe_corpus, documents_of
    from corpora.importing import import_corpus
    from corpora.models import Corpus

    campaign, actor, texts = manager.campaign, manager.user, folder / "texts.csv"
    rows = (f"{document},press\n" for document in documents_of(Corpus.named("texts")))
    texts.write_text("".join(["document,genre\n", *rows]))
    acts = {
        "import 26,000 predictions": lambda: import_predictions(
            campaign, "second", folder / "predictions.csv", actor=actor
        ),
        "set two hidden checks a lemma": lambda: set_checks(manager, manager, per_lemma=2),
        "describe the corpus's texts": lambda: describe_corpus(Corpus.named("texts"), texts),
        "freeze a release": lambda: freeze(campaign, "v1", "", actor=actor),
        "drop the draw": lambda: set_draw_dropped(manager, 2, dropped=True),
        "bring it back": lambda: set_draw_dropped(manager, 2, dropped=False),
        "undo the import": lambda: undo_import(manager, imports_of(campaign).get().pk),
        "import the corpus again": lambda: import_corpus(
            Corpus(name="again"), [folder / "corpus.conllu"]
        ),
        "delete it": lambda: delete_unused(Corpus.named("again")),
    }
    for title, act in acts.items():
        with _timed(title):
            act()


def _addresses(campaign, lemma):
    """Of every route that needs no more than the campaign, a lemma or another inventory."""
    from senses.models import Inventory
    from tests.routes.rules import all_routes

    known = {"name": campaign.name, "lemma_id": lemma.pk, "pk": lemma.pk}
    known["system_id"] = campaign.systems.get(name="first").pk
    known["inventory_id"] = Inventory.named("new").pk
    for route, arguments in all_routes():
        if known.keys() >= {*arguments} and not route.startswith(("admin:", "api:schema")):
            own = known | ({"name": "old"} if route.startswith("inventories") else {})
            try:
                yield reverse(route, kwargs={name: own[name] for name in arguments})
            except NoReverseMatch:
                continue
    yield f"{reverse('inventories-detail', args=['old'])}?q=usage&in=glosses"


def _visit(client, address, form=None):
    """As a browser beside a worker. Return the last response, and the CPU of requests and jobs."""
    from annotation.models import Queue, Worker
    from tests.builders import run_jobs

    requests, jobs = [], 0
    while True:
        alive = {"seen_at": timezone.now()}
        Worker.objects.update_or_create(name="benchmark", queue=Queue.DEFAULT, defaults=alive)
        started = time.process_time()
        response = (client.post if form else client.get)(address, form, HTTP_ACCEPT=_ACCEPT)
        response.size = len(response.getvalue())
        requests.append(time.process_time() - started)
        if response.status_code == 302 and "look=" in response.url:
            address = response.url
        elif response.status_code == 202:
            started = time.process_time()
            run_jobs("call")
            jobs += time.process_time() - started
            form = form and dict(response.context["typed"])
        else:
            return response, max(requests), jobs


def _previews(campaign):
    from corpora.models import Corpus
    from senses.models import Inventory

    sample = {"corpus": Corpus.named("texts").pk, "min_senses": 2, "seed": 0, "order": "lemma"}
    rules = {"overlap": 2, "overlap_share": 100, "suggestions": "off", "control_share": 0}
    yield "/new-campaign/", sample | rules | {"name": "next", "inventory": campaign.inventory_id}
    yield reverse("top-up", args=[campaign.name]), sample
    move = reverse("senses-align", args=[campaign.name, Inventory.named("new").pk])
    yield move, {"step": "preview"}


def _pages(manager, lemma):
    from tests.builders import client_for

    client, timed = client_for(manager.user), []
    pages = ((address, None) for address in _addresses(manager.campaign, lemma))
    for address, form in (*pages, *_previews(manager.campaign)):
        # The first request of a kind also loads its modules.
        visits = [_visit(client, address, form) for _ in range(2)]
        response, seconds = visits[1][0], min(visit[1] for visit in visits)
        if response.status_code == 200:
            title = f"{address}, preview" if form else address
            timed.append((seconds, max(visit[2] for visit in visits), title, response.size))
    print(
        f"\n| of {len(timed)} pages, the slowest | request, CPU s | job | kB |\n|---|---|---|---|"
    )
    for seconds, job, address, size in sorted(timed, reverse=True):
        if seconds > _SLOW_PAGE or job:
            print(f"| {address} | {seconds:.2f} | {job:.1f} | {size // 1000:,} |", flush=True)


def _measure(folder, *, only_pages):
    if not (built := (folder / "home").exists()):
        _build(folder)
    os.environ.update(DJANGO_SETTINGS_MODULE="polyseme.settings", POLYSEME_HOME=f"{folder}/home")
    django.setup()
    setup_test_environment()
    # As `polyseme` does for the server and the workers.
    gc.freeze()
    gc.set_threshold(20_000)
    from django.db.models import Count

    from annotation.models import Membership

    manager = Membership.objects.get(is_manager=True)
    head = "| act | s | CPU s | slowest label, s |\n|---|---|---|---|"
    if not built:
        print(head)
        _fill(manager, folder)
    lemma = manager.campaign.lemmas.annotate(size=Count("items")).latest("size")
    _pages(manager, lemma)
    if not only_pages:
        print(f"\n{head}")
        _revise(Membership.objects.get(pk=manager.pk), lemma)
        _other_acts(Membership.objects.get(pk=manager.pk), folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=Path, metavar="FOLDER", help="only those; keep the site")
    kept = parser.parse_args().pages
    with TemporaryDirectory() as folder:
        _measure(kept or Path(folder), only_pages=bool(kept))


if __name__ == "__main__":
    main()
