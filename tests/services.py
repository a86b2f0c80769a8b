"""A throwaway PostgreSQL and Redis on loopback, which can be killed and started again.

`python -m tests.services COMMAND...` runs a command with DATABASE_URL and CELERY_BROKER_URL set.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg
import pytest
import redis


def wait_for(condition, seconds=120, pause=0.1):
    """Return the condition's first true value. The bound only stops a hung test."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(pause)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def serving(server):
    """Run one of `http.server`'s servers in a thread."""
    with server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()


class Service:
    """A command that runs in the background, and adds its output to `folder`/log."""

    def __init__(self, command, folder, **options):
        self.command = list(map(str, command))
        self.folder = folder
        self.process = None
        self._options = options

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def launch(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                self.command, cwd=self.folder, stdout=log, stderr=log, **self._options
            )

    def start(self):
        self.launch()
        self.wait_until_ready()

    def wait_until_ready(self):
        wait_for(lambda: self.process.poll() is not None or self.answers(), 300, pause=0.3)
        assert self.process.poll() is None, self.log

    def answers(self):
        raise NotImplementedError

    def kill(self):
        """kill -9 the process and its children, none of which gets to tidy up."""
        parent = psutil.Process(self.process.pid)
        parent.suspend()
        children = parent.children(recursive=True)
        for process in (*children, parent):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()
        wait_for(lambda: not any(map(_is_alive, children)))

    def stop(self):
        if self.process and self.process.poll() is None:
            self.kill()


class _Database(Service):
    def answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True
        return False


class _Postgres(_Database):
    # Its fastest stop that gives the shared memory back.
    def stop(self):
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()


class _Redis(Service):
    def answers(self):
        with suppress(redis.ConnectionError), redis.Redis.from_url(self.url) as client:
            return client.ping()
        return False


@contextmanager
def running_postgres(*settings, user="postgres", password=""):
    """Yield a server with a `url` and a `port`. Settings read like "fsync=off"."""
    programs = postgres_programs()
    owner = _owner()
    with _folder() as folder:
        if owner:
            shutil.chown(folder, **owner)
        creation = [programs / "initdb", "-D", "data", "-U", user, "--no-sync"]
        creation += ["--encoding=UTF8", "--locale=C.UTF-8", "--auth=trust"]
        if password:
            (folder / "password").write_text(password)
            creation[-1:] = ["--auth=scram-sha-256", "--pwfile=password"]
        subprocess.run(creation, cwd=folder, stdout=subprocess.DEVNULL, check=True, **owner)
        port = free_port()
        local = f"port={port}", "listen_addresses=127.0.0.1", "unix_socket_directories="
        flags = [f"--{setting}" for setting in (*local, *settings)]
        server = _Postgres([programs / "postgres", "-D", "data", *flags], folder, **owner)
        server.port, server.url = port, f"postgres://{user}:{password}@127.0.0.1:{port}/postgres"
        with _running(server):
            yield server


@contextmanager
def running_redis(command=("redis-server", "--save", "")):
    """Yield a server with a `url` and a `port`."""
    if not shutil.which(command[0]):
        pytest.skip("Redis is not installed")
    with _folder() as folder:
        port = free_port()
        server = _Redis([*command, "--bind", "127.0.0.1", "--port", port], folder)
        server.port, server.url = port, f"redis://127.0.0.1:{port}/0"
        with _running(server):
            yield server


@contextmanager
def running_pgbouncer(postgres, mode):
    """Yield a pooler with a `url`, in front of a server that trusts its user `postgres`."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program:
        pytest.skip("PgBouncer is not installed")
    with _folder() as folder:
        port = free_port()
        folder.chmod(0o755)
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=postgres\n[pgbouncer]\n"
            f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
            f"pool_mode = {mode}\nserver_round_robin = 1\n"
        )
        server = _Database([program, "pgbouncer.ini"], folder, **_owner())
        server.url = f"postgres://postgres@127.0.0.1:{port}/postgres"
        with _running(server):
            yield server


def _owner():
    # Neither PostgreSQL nor PgBouncer runs as root.
    return {"user": "nobody"} if os.geteuid() == 0 else {}


def postgres_programs():
    # Debian keeps them off the PATH.
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    if not (initdb := shutil.which("initdb") or next(iter(debian), None)):
        pytest.skip("PostgreSQL is not installed")
    return Path(initdb).resolve().parent


@contextmanager
def _folder():
    with tempfile.TemporaryDirectory(prefix="polyseme-service-") as name:
        yield Path(name)


@contextmanager
def _running(service):
    try:
        service.start()
        yield
    finally:
        service.stop()


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _run_with_services(command):
    # A vacuum cannot see into a test's transaction, and would tell the planner of empty tables.
    unsafe = "fsync=off", "synchronous_commit=off", "full_page_writes=off", "autovacuum=off"
    with running_postgres(*unsafe) as postgres, running_redis() as broker:
        urls = {"DATABASE_URL": postgres.url, "CELERY_BROKER_URL": broker.url}
        return subprocess.call(command, env=os.environ | urls)


if __name__ == "__main__":
    sys.exit(_run_with_services(sys.argv[1:]))
