"""The adjudicator's and the quality pages, and a claim with hidden checks, as whole requests.

The campaign has 66 lemmas, and two of six simulated annotators an item; half of it is labelled.
It runs on SQLite unless DATABASE_URL names an empty database.
"""

import argparse
import csv
import os
import tempfile
import time
from pathlib import Path
from statistics import median

import django
import numpy as np

from tests.annotation.agreement.tables import Team
from tests.benchmarks.harness import run_command

_TEAM = Team((0.5, 0.25, 0.15, 0.1), 0.8, lemmas=66, annotators=6)
_REQUESTS = 5


def _build_campaign(folder, labels):
    lemmas = [f"verb{number}" for number in range(_TEAM.lemmas)]
    rows = _TEAM.rows(labels // 2, np.random.default_rng(0))
    tables = {
        "sense lemma pos gloss": [
            (f"{verb}.{n}", verb, "VERB", f"Sens {n}.") for verb in lemmas for n in range(4)
        ],
        "occurrence lemma pos text target": [
            (n, lemmas[n % len(lemmas)], "VERB", f"Il verbe la phrase {n}.", "verbe")
            for n in range(labels)
        ],
        "occurrence lemma annotator label": [(*row[:3], f"{row[1]}.{row[3]}") for row in rows],
    }
    paths = [folder / f"{number}.csv" for number in range(len(tables))]
    for path, (header, table) in zip(paths, tables.items(), strict=True):
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header.split(), *table])
    for arguments in (
        ("import_inventory", paths[0], "--name", "big"),
        ("import_corpus", paths[1], "--name", "big"),
        ("create_campaign", "big", "--inventory", "big", "--corpus", "big"),
        ("import_labels", "big", paths[2]),
        ("add_member", "big", "boss", "--role", "manager"),
        ("add_member", "big", "newcomer", "--role", "annotator"),
    ):
        run_command(folder / "home", *arguments)


def _report(title, client, method, path, body=lambda turn: None):
    clock, cpu = [], []
    for turn in range(_REQUESTS):
        started = time.perf_counter(), time.process_time()
        response = getattr(client, method)(path, body(turn), content_type="application/json")
        clock.append(time.perf_counter() - started[0])
        cpu.append(time.process_time() - started[1])
        assert response.status_code == 200, response.text
    print(f"| {title} | {1000 * median(clock):.0f} | {1000 * median(cpu):.0f} |", flush=True)


def _time_requests():
    from django.test import Client

    from annotation.models import Item, Membership
    from annotation.quality.exercises import set_checks

    boss, newcomer = (Membership.objects.get(user__username=n) for n in ("boss", "newcomer"))
    client = Client(headers={"host": "localhost"})
    client.force_login(boss.user)
    item = Item.objects.filter(status=Item.Status.DISPUTED).latest("pk")
    pages, api = "/campaigns/big/", "/api/v1/campaigns/big/"
    print("| request | median ms | CPU ms |\n|---|---|---|")
    for title, path in {
        "list of lemmas": f"{pages}adjudicate/",
        "a lemma's screen": f"{pages}adjudicate/{item.lemma_id}/",
        "its disputes": f"{api}disputes/?lemma={item.lemma_id}&limit=200",
        "an item's evidence": f"/api/v1/items/{item.pk}/evidence/",
        "quality page": f"{pages}quality/",
        "activity log": f"{pages}audit-log/",
    }.items():
        _report(title, client, "get", path)
    path = f"/api/v1/items/{item.pk}/decision/"
    _report("a decision", client, "put", path, lambda n: {"label": f"{item.lemma}.{n % 4}"})
    client.force_login(newcomer.user)
    _report("claim", client, "post", f"{api}claims/", lambda n: {"count": n + 1})
    _report("progress", client, "get", f"{api}progress/")
    set_checks(boss, boss, per_lemma=5)
    _report("claim, with checks", client, "post", f"{api}claims/", lambda n: {"count": n + 6})
    _report("progress, with checks", client, "get", f"{api}progress/")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--labels", type=int, default=100_000)
    labels = parser.parse_args().labels
    with tempfile.TemporaryDirectory() as temporary:
        _build_campaign(Path(temporary), labels)
        os.environ["POLYSEME_HOME"] = str(Path(temporary) / "home")
        os.environ["DJANGO_SETTINGS_MODULE"] = "polyseme.settings"
        django.setup()
        _time_requests()


if __name__ == "__main__":
    main()
