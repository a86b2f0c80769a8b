"""The data folder, and the small files in it that the settings read."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock
from platformdirs import user_data_path

DEFAULT_PORT = 8000


def prepare_home() -> Path:
    """Return the data folder, created for its owner alone if it is new."""
    home = Path(os.environ.get("POLYSEME_HOME") or user_data_path("polyseme", appauthor=False))
    home = home.expanduser().resolve()
    with suppress(OSError):
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (home.is_dir() and os.access(home, os.W_OK)):
        raise ImproperlyConfigured(
            f"The data folder {home} cannot be written. Set POLYSEME_HOME to a folder of yours."
        )
    return home


def secret_key_file(home: Path) -> Path:
    return home / "secret-key"


def secret_key(home: Path) -> str:
    """Return this installation's key, drawn on first use."""
    path = secret_key_file(home)
    with FileLock(home / "secret-key.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


def local_url(home: Path) -> str:
    """Return where `serve` last listened, so that links made by other commands reach it."""
    path = home / "port"
    return f"http://127.0.0.1:{path.read_text() if path.exists() else DEFAULT_PORT}"


def remember_port(home: Path, port: int) -> None:
    (home / "port").write_text(str(port))
