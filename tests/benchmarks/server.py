"""A lab's server to put under load: `polyseme web` on PostgreSQL, with campaigns and members."""

import os
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil
import psycopg
import requests

from core.limits import MEGABYTE
from tests.benchmarks.harness import run_command, write_inputs
from tests.data import ROOT
from tests.services import Service, free_port, wait_for

_MANAGE = sys.executable, ROOT / "manage.py"
_ENROL = """
from django.test import Client
from annotation.accounts.users import find_or_create_account
from annotation.api.permissions import account_name
from annotation.campaigns.members import add_member
from annotation.models import Campaign, Role
for number in range({count}):
    user = find_or_create_account(f"simulated{{number}}")[0]
    add_member(Campaign.named({name!r}), user, Role.ANNOTATOR, actor=None)
    browser = Client()
    browser.force_login(user)
    print(account_name(user), browser.cookies["sessionid"].value)
"""
_PREPARED = """
SELECT 1 FROM annotation_preparation p JOIN annotation_campaign c ON c.id = p.campaign_id
WHERE c.name = %s AND NOT p.stale
"""


def make_campaign(folder, name, size, *rules):
    """Return the seconds that importing its corpus and creating it took."""
    write_inputs(folder, size)
    home = folder / "home"
    run_command(home, "import_inventory", folder / "senses.csv", "--name", name)
    corpus = run_command(home, "import_corpus", folder / "corpus.conllu", "--name", name)
    campaign = run_command(
        home, "create_campaign", name, "--inventory", name, "--corpus", name, *rules
    )
    assert campaign[0]["items"] == size
    return corpus[1] + campaign[1]


def enrol(folder, name, count):
    """Return an account's name and a browser's login for that many simulated annotators."""
    lines = _shell(folder, _ENROL.format(name=name, count=count)).splitlines()
    return [line.split() for line in lines]


def prepare_suggestions(folder, names):
    """Run a real worker until it has encoded the campaigns and learned their classifiers."""
    worker = Service([*_MANAGE, "worker", "--queue=models"], folder, env=_environment(folder))
    worker.launch()
    try:
        for name in names:
            wait_for(lambda name=name: query(_PREPARED, name), seconds=1800)
    finally:
        worker.stop()


def query(sql, *parameters):
    with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as connection:
        return connection.execute(sql, parameters).fetchall()


class _Web(Service):
    def answers(self):
        with suppress(requests.ConnectionError):
            return local_session().get(f"{self.url}/healthz").ok
        return False


@contextmanager
def running_web(folder):
    address = f"127.0.0.1:{free_port()}"
    web = _Web([*_MANAGE, "web", "--bind", address], folder, env=_environment(folder))
    web.url = f"http://{address}"
    try:
        web.start()
        yield web
    finally:
        web.stop()


def local_session():
    session = requests.Session()
    session.trust_env = False
    return session


def megabytes(pid):
    """The memory of a process and its children, counting what they share once (Linux)."""
    parent, total = psutil.Process(pid), 0
    for process in (parent, *parent.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total / MEGABYTE


def _environment(folder):
    return {**os.environ, "POLYSEME_HOME": str(folder / "home")}


def _shell(folder, code):
    command = [*_MANAGE, "shell", "--verbosity=0", "-c", code]
    return subprocess.check_output(command, env=_environment(folder), text=True)
