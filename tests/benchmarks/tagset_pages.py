"""CPU time of a tagset campaign's pages, on all of FrSemCor's common nouns.

Two simulated annotators give the published tag, and one of them errs on a tenth of the items.
The items of the last lemmas are left to label.
"""

import argparse
import csv
import os
import random
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import django
from django.core.management import call_command
from django.test.utils import setup_test_environment

from tests.data import public_data
from tests.supersenses import GLOSSES, write_supersenses

_PAGES = (
    *("", "agreement/", "agreement/{lemma}/?tagset=yes", "agreement/{lemma}/sentences/?tagset=yes"),
    *("agreement/report.html", "adjudicate/", "adjudicate/{lemma}/", "senses/", "senses/{lemma}/"),
    *("senses/{lemma}/merge/?sense=Act&sense=Event", "gold/", "lab/", "quality/"),
)


def _build(home):
    from django.contrib.auth.models import User

    from annotation.models import Campaign
    from tests.builders import command

    command("import_dataset", public_data("frsemcor/sequoia-9.1.frsemcor"), "--name=fr")
    command("import_inventory", write_supersenses(home / "tags.csv"), "--name=tags")
    command("create_campaign", "c", "--inventory=tags", "--corpus=fr")
    known = dict(Campaign.named("fr").items.values_list("key", "decision__answers"))
    items = Campaign.named("c").items.order_by("rank").values_list("key", "lemma__lemma")
    chance, rows = random.Random(0), [("occurrence", "lemma", "annotator", "label")]
    for key, lemma in list(items)[:-200]:
        tag = next((tag for tag in known.get(key, ()) if tag in GLOSSES), "MISSING_SENSE")
        other = chance.choice([*GLOSSES]) if chance.random() < 0.1 else tag
        rows += [(key, lemma, "first", tag), (key, lemma, "second", other)]
    with (home / "labels.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    command("import_labels", "c", home / "labels.csv")
    for role in ("manager", "annotator"):
        User.objects.create_user(role)
        command("add_member", "c", role, "--role", role)


def _time(title, call):
    seconds = []
    for _ in range(2):
        started = time.process_time()
        response = call()
        assert response.status_code == 200, title
        seconds.append(time.process_time() - started)
    print(f"| {title} | {min(seconds):.2f} | {len(response.getvalue()) // 1000} |", flush=True)


def _measure(home):
    os.environ.update(DJANGO_SETTINGS_MODULE="polyseme.settings", POLYSEME_HOME=str(home))
    django.setup()
    setup_test_environment()
    call_command("migrate", verbosity=0)
    from django.contrib.auth.models import User

    from annotation.models import Campaign
    from tests.builders import client_for

    if not Campaign.objects.filter(name="c").exists():
        _build(home)
    campaign = Campaign.named("c")
    print(f"{campaign.items.count():,} items of {campaign.lemmas.count():,} lemmas")
    print("| page | CPU s | kB |")
    manager, annotator = (
        client_for(User.objects.get(username=n)) for n in ("manager", "annotator")
    )
    for page in _PAGES:
        path = f"/campaigns/c/{page.format(lemma=campaign.lemmas.first().pk)}"
        _time(page, lambda path=path: manager.get(path))
    _time("label/lemmas/", lambda: annotator.get("/campaigns/c/label/lemmas/"))
    _time("a claim of 10", lambda: annotator.send("POST", "campaigns/c/claims/", {"count": 10}))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path, help="keep the campaign there")
    with TemporaryDirectory() as folder:
        _measure(parser.parse_args().home or Path(folder))


if __name__ == "__main__":
    main()
