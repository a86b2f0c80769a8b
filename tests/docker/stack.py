"""The compose file's services as plain processes, with the commands and settings that it gives.

What a Docker engine would provide is replaced: host names and ports by loopback and free ports,
volumes by folders, and the images' programs by those installed here.
"""

import os
import re
import secrets
import shlex
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg
import yaml

from tests.data import ROOT
from tests.services import Service, free_port, postgres_programs, running_postgres, running_redis

DOCKER = ROOT / "docker"


def new_secrets():
    return {name: secrets.token_hex(32) for name in ("POLYSEME_SECRET_KEY", "POSTGRES_PASSWORD")}


def compose_services(variables):
    """The services, with ${NAME:-default} and ${NAME:?message} filled in as Compose does."""

    def value(match):
        name, operator, default = match.groups()
        return variables[name] if operator == "?" else variables.get(name, default)

    text = re.sub(r"\$\{(\w+):([-?])([^}]*)\}", value, (DOCKER / "compose.yaml").read_text())
    return yaml.safe_load(text)["services"]


def image_instructions(name):
    lines = (DOCKER / "Dockerfile").read_text().replace("\\\n", "").splitlines()
    return [line.split(maxsplit=1)[1] for line in lines if line.startswith(f"{name} ")]


class Container(Service):
    """A service of Polyseme's image. It is ready when its health check passes."""

    def __init__(self, definition, folder, localise):
        folder.mkdir()
        image = dict(pair.split("=") for e in image_instructions("ENV") for pair in shlex.split(e))
        [home] = image_instructions("WORKDIR")
        # Models come from the cache of whoever runs the tests.
        del image["HF_HOME"]
        self.environment = _machine_environment(folder) | {
            name: localise(value).replace(home, str(folder))
            for name, value in (image | definition["environment"]).items()
        }
        self.health_check = list(map(localise, definition["healthcheck"]["test"][1:]))
        super().__init__(map(localise, definition["command"]), folder, env=self.environment)

    def execute(self, *command):
        """As `docker compose exec` would."""
        options = {"env": self.environment, "cwd": self.folder, "capture_output": True}
        return subprocess.run(list(map(str, command)), text=True, check=False, **options)

    def answers(self):
        return self.execute(*self.health_check).returncode == 0


class Stack:
    def __init__(self, folder, postgres, redis, services):
        self.postgres, self.redis, self._services = postgres, redis, services
        self._ports = {"5432": postgres.port, "6379": redis.port, "8000": free_port()}
        self._files = folder / "files"
        self.url = f"http://127.0.0.1:{self._ports['8000']}"
        self.containers = {
            name: Container(definition, folder / name, self._localise)
            for name, definition in services.items()
            if "build" in definition
        }
        self.web = self.containers["web"]

    def connect(self, **options):
        return psycopg.connect(self.web.environment["DATABASE_URL"], **options)

    def query(self, sql, *arguments):
        with self.connect() as connection:
            return connection.execute(sql, arguments).fetchall()

    def is_healthy(self, name):
        check = map(self._localise, self._services[name]["healthcheck"]["test"][1:])
        return self.containers.get(name, self.web).execute(*check).returncode == 0

    def _localise(self, text):
        text = re.sub(r"\b(postgres|redis|0\.0\.0\.0)(?=:\d)", "127.0.0.1", text)
        text = re.sub(r"(?<![^:])(5432|6379|8000)\b", lambda m: str(self._ports[m[0]]), text)
        return text.replace('"/files"', f'"{self._files}"')


@contextmanager
def running_stack(folder):
    """Start every service, the GPU's included. Polyseme's start at once on an empty database."""
    services = compose_services(new_secrets())
    given = services["postgres"]["environment"]
    account = {"user": given["POSTGRES_USER"], "password": given["POSTGRES_PASSWORD"]}
    with ExitStack() as running:
        postgres = running.enter_context(running_postgres(**account))
        redis = running.enter_context(running_redis(services["redis"]["command"]))
        with psycopg.connect(postgres.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {given['POSTGRES_DB']}")
        stack = Stack(folder, postgres, redis, services)
        for container in stack.containers.values():
            running.callback(container.stop)
            container.launch()
        for container in stack.containers.values():
            container.wait_until_ready()
        yield stack


def _machine_environment(folder):
    # This checkout's program, whichever one is installed.
    (folder / "polyseme").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m polyseme "$@"\n')
    (folder / "polyseme").chmod(0o755)
    programs = folder, Path(sys.executable).parent, postgres_programs(), os.environ["PATH"]
    kept = {
        name: value
        for name, value in os.environ.items()
        if name.startswith(("HF_", "OMP_", "PYTHONPYCACHE")) or name in ("HOME", "TMPDIR")
    }
    return kept | {"PATH": os.pathsep.join(map(str, programs)), "PYTHONPATH": str(ROOT)}
