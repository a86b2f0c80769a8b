"""A whole installation in its own processes: commands, the server and the workers."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import urllib.error
import urllib.request
import uuid
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

from tests.data import ROOT
from tests.services import free_port, wait_for
from tests.settings import REAL_BROKER

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Site:
    def __init__(self, home, program=(sys.executable, str(ROOT / "manage.py"))):
        self.home = home
        self.program = list(program)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = {
            **os.environ,
            "POLYSEME_HOME": str(home),
            "POLYSEME_ENCODER": SMALL_ENCODER,
        }
        for name in ("DJANGO_SETTINGS_MODULE", "DJANGO_ALLOW_ASYNC_UNSAFE"):
            self.environment.pop(name, None)
        self._processes = []

    def skip_migrating(self):
        """Start from a copy of a new SQLite database, which takes seconds to make."""
        if "DATABASE_URL" not in self.environment:
            self.home.mkdir(mode=0o700)
            (self.home / "polyseme.sqlite3").write_bytes(_new_database())

    def run(self, *arguments):
        return subprocess.run(
            [*self.program, *map(str, arguments)],
            env=self.environment,
            cwd=self.home.parent,
            capture_output=True,
            text=True,
            check=False,
        )

    def command(self, *arguments):
        """Run a command with --json, and return what it printed."""
        result = self.run(*arguments, "--json")
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    def start(self, *arguments, **options):
        process = subprocess.Popen(
            [*self.program, *map(str, arguments)],
            env=self.environment,
            cwd=self.home.parent,
            **options,
        )
        self._processes.append(process)
        return process

    def serve(self, *flags):
        """Start the server. Its `link` is the address that it printed first."""
        process = self.start(
            "serve", "--port", self.port, *flags, stdout=subprocess.PIPE, text=True
        )
        process.link = process.stdout.readline().split()[-1]
        wait_for(lambda: _DIRECT.open(f"{self.url}/healthz").status == 200)
        return process

    def api(self, token, method, path, body=None):
        """Call a route under /api/v1/, and return its JSON. A refusal raises HTTPError."""
        request = urllib.request.Request(
            f"{self.url}/api/v1/{path}",
            data=None if body is None else json.dumps(body).encode(),
            headers={"Authorization": f"Token {token}", "Content-Type": "application/json"},
            method=method,
        )
        with _DIRECT.open(request) as response:
            return json.load(response)

    def stop(self):
        for process in self._processes:
            process.send_signal(signal.SIGINT if process.stdout else signal.SIGKILL)
            process.communicate(timeout=30)
        self._processes.clear()


@cache
def _new_database():
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder, "home"))
        site.environment.pop("DATABASE_URL", None)
        site.run("migrate").check_returncode()
        return (site.home / "polyseme.sqlite3").read_bytes()


@contextmanager
def running_site(home, **options):
    """A site on SQLite or, where the tests have them, on its own PostgreSQL database and Redis."""
    site = Site(home, **options)
    with _own_database(site):
        if REAL_BROKER:
            # Sites that run side by side each take one of Redis's numbered databases.
            number = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:]) % 16
            site.environment["CELERY_BROKER_URL"] = _with_path(REAL_BROKER, number)
        try:
            yield site
        finally:
            site.stop()


@contextmanager
def _own_database(site):
    url = os.environ.get("DATABASE_URL")
    if not url:
        yield
        return
    name = f"polyseme_{uuid.uuid4().hex}"
    site.environment["DATABASE_URL"] = _with_path(url, name)
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def _with_path(url, path):
    return urlsplit(url)._replace(path=f"/{path}").geturl()
