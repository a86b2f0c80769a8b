"""Inputs at and past the limits, each in a command that may not take more than 1.5 GB.

Annotators are simulated, and the senses and sentences are made up.
"""

import gzip
import os
import random
import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from core import limits
from tests.benchmarks.harness import run_command
from tests.data import ROOT

_CAP = 1536 * limits.MEGABYTE
_ITEMS = 60
_HEADER = "occurrence,lemma,annotator,label"
_VISIT = """
import sys, time
from django.test.utils import setup_test_environment
from annotation.models import Membership
from tests.builders import client_for
setup_test_environment()
boss = Membership.objects.get(campaign__name={name!r}, is_manager=True)
client, address = client_for(boss.user), {address!r} % {{"lemma": boss.campaign.lemmas.get().pk}}
claim = {{"data": {{"count": 10, "known": []}}, "content_type": "application/json"}}
client.get("/")
started = time.process_time()
response = client.post(address, **claim) if "claims" in address else client.get(address)
assert response.status_code == 200, response.status_code
seconds, size = time.process_time() - started, len(response.content) // 1000
print(f"{{seconds:.2f}} s of it in the request; {{size:,}} kB", file=sys.stderr)
"""


def _capped(folder, title, *arguments):
    environment = {**os.environ, "POLYSEME_HOME": str(folder / "home"), "OMP_NUM_THREADS": "1"}
    started = time.monotonic()
    child = subprocess.Popen(
        [sys.executable, ROOT / "manage.py", *map(str, arguments)],
        env=environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (_CAP, _CAP)),  # noqa: PLW1509
    )
    said = child.stderr.read().strip().rpartition("\n")[2] or "accepted"
    peak = os.wait4(child.pid, 0)[2].ru_maxrss // 1024
    print(f"| {title} | {time.monotonic() - started:.1f} | {peak} | {said[:130]} |", flush=True)


def _table(path, header, rows):
    path.write_text("\n".join([header, *rows]), encoding="utf-8")
    return path


def _senses(folder, count):
    rows = (f"s{n},faire,VERB,Le sens numéro {n} de ce verbe." for n in range(count))
    return _table(folder / "senses.csv", "sense,lemma,pos,gloss", rows)


def _labels(folder, senses, annotators, items):
    chance = random.Random(0)
    rows = (
        f"o{item},faire,simulated{person},s{chance.randrange(senses)}"
        for item in range(items)
        for person in range(annotators)
    )
    return _table(folder / "labels.csv", _HEADER, rows)


def _campaign(folder, name, senses, role="manager"):
    home = folder / "home"
    run_command(home, "import_inventory", _senses(folder, senses), "--name", name)
    run_command(home, "create_campaign", name, "--inventory", name, "--corpus", "texts")
    run_command(home, "add_member", name, "boss", "--role", role)


def _visit(folder, title, name, address):
    code = _VISIT.format(name=name, address=address.format(name))
    _capped(folder, title, "shell", "--verbosity=0", "-c", code)


def _wide_tables(folder):
    for megabytes in (15, 20, 270):
        with gzip.open(path := folder / "commas.csv.gz", "wb") as file:
            file.write(b"sense,lemma,pos,gloss\n")
            file.writelines([b"," * limits.MEGABYTE] * megabytes)
        title = f"a row of {megabytes} MB of commas, packed into {path.stat().st_size // 1000} kB"
        _capped(folder, title, "import_inventory", path, "--name", "wide")
    more = "".join(f",note{n}" for n in range(253))
    path = _table(folder / "wide.csv", f"sense,lemma,pos,gloss{more}", [f"a,faire,VERB,Agir{more}"])
    _capped(folder, "a table of 257 columns", "import_inventory", path, "--name", "wide")


def _crowds(folder):
    for annotators in (700, limits.ANNOTATORS_AN_ITEM):
        _campaign(folder, name := f"crowd{annotators}", 300)
        table = _labels(folder, 300, annotators, 1)
        _capped(folder, f"{annotators} annotators of an item", "import_labels", name, table)
    _visit(folder, "their Quality page, with 300 senses", name, "/campaigns/{}/quality/")


def _long_entries(folder):
    table = _senses(folder, 3000)
    _capped(folder, "3,000 senses of a lemma", "import_inventory", table, "--name", "long")
    for senses in (200, limits.SENSES_A_LEMMA):
        _campaign(folder, name := f"long{senses}", senses)
        run_command(folder / "home", "import_labels", name, _labels(folder, senses, 2, _ITEMS - 10))
        disputes = "/api/v1/campaigns/{}/disputes/?count=50&senses_once=true"
        _visit(folder, f"{senses:,} senses: the lab", name, "/campaigns/{}/lab/%(lemma)s/")
        _visit(folder, f"{senses:,} senses: 50 disputes", name, disputes)
        _campaign(folder, name := f"claimed{senses}", senses, "annotator")
        run_command(folder / "home", "add_member", name, "boss", "--role", "manager")
        _visit(folder, f"{senses:,} senses: a claim of ten", name, "/api/v1/campaigns/{}/claims/")


def main():
    print("| input | s | peak MB | outcome |\n|---|---|---|---|")
    with TemporaryDirectory() as name:
        folder = Path(name)
        rows = (f"o{n},faire,VERB,Il faut faire {n}.,faire" for n in range(_ITEMS))
        texts = _table(folder / "texts.csv", "occurrence,lemma,pos,text,target", rows)
        run_command(folder / "home", "import_corpus", texts, "--name", "texts")
        for measure in (_wide_tables, _crowds, _long_entries):
            measure(folder)


if __name__ == "__main__":
    main()
