"""Label Studio on the same PostgreSQL, under uWSGI, measured by a script of its own."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import psycopg
import requests

from tests.benchmarks.server import local_session
from tests.data import public_data
from tests.services import Service, free_port

# Its reports to its makers, all off.
_SILENT = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "FEATURE_FLAGS_OFFLINE": "true",
}


class _Server(Service):
    def answers(self):
        with suppress(requests.ConnectionError):
            return local_session().get(f"{self.url}/user/signup/").ok
        return False


@contextmanager
def running(venv, script, folder, database_url):
    """Yield what runs the script for a size and some seconds, and returns its report."""
    folder.mkdir()
    (folder / "quiet.py").write_bytes(
        subprocess.check_output([sys.executable, script, "--print-settings"])
    )
    environment = _environment(folder, database_url)
    package = next(venv.glob("lib/*/site-packages/label_studio"))
    migrate = [venv / "bin/python", package / "manage.py", "migrate", "--verbosity=0"]
    subprocess.run(migrate, env=environment, cwd=folder, check=True, capture_output=True)
    address = f"127.0.0.1:{free_port()}"
    server = _Server(_uwsgi(venv, package, address), folder, env=environment)
    server.url = f"http://{address}"

    def measure(size, seconds):
        command = [sys.executable, script, "--url", server.url, "--seconds", seconds]
        command += ["--server-pid", server.process.pid, "--sizes", size]
        command += ["--conllu", *sorted(public_data("sequoia").glob("*.conllu"))]
        return json.loads(subprocess.check_output(list(map(str, command))))

    try:
        server.start()
        yield measure
    finally:
        server.stop()


def _environment(folder, database_url):
    with psycopg.connect(database_url, autocommit=True) as connection:
        connection.execute("CREATE DATABASE label_studio")
    url = urlsplit(database_url)
    database = {"HOST": url.hostname, "PORT": url.port, "USER": url.username}
    database |= {"PASSWORD": url.password, "NAME": "label_studio"}
    folders = "LABEL_STUDIO_BASE_DATA_DIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "APP_WEBSERVER": "uwsgi",
        **_SILENT,
        "PYTHONPATH": str(folder),
        "DJANGO_SETTINGS_MODULE": "quiet",
        "DJANGO_DB": "postgresql",
        **{f"POSTGRE_{name}": str(value) for name, value in database.items()},
        **dict.fromkeys(folders, str(folder)),
    }


def _uwsgi(venv, package, address):
    """Two processes a core, as Label Studio's own deployment has."""
    return [
        *(venv / "bin/uwsgi", "--http", address, "--processes", 2 * os.cpu_count()),
        *("--virtualenv", venv, "--chdir", package, "--module", "core.wsgi:application"),
        *("--master", "--lazy-apps", "--enable-threads", "--thunder-lock", "--disable-logging"),
        *("--buffer-size", 65535, "--http-timeout", 300, "--post-buffering", 4096),
        *("--add-header", "Connection: close"),
    ]
