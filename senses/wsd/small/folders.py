"""A small encoder's folder: JSON and safetensors, so that reading one runs no code."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError

from core.errors import PolysemeError
from core.translation import gettext as _

KINDS = ("awe", "context2vec", "dag2vec")
VERSION = 1
CONFIG, VOCABULARY, WEIGHTS = "config.json", "vocabulary.json", "model.safetensors"
# The key of the config that tells these folders from those of transformers, and has the version.
MARK = "polyseme_encoder"


def config_of(name: str | Path) -> dict[str, Any] | None:
    """Return None for anything but a small encoder's folder."""
    try:
        config = json.loads(Path(name, CONFIG).expanduser().read_bytes())
    except (OSError, ValueError, RuntimeError):
        return None
    return config if isinstance(config, dict) and MARK in config else None


def pipeline_of(name: str, offered: str) -> str:
    """The pipeline that parses for an encoder: blank if it reads no parse, or if none is known."""
    config = config_of(name) or {}
    return (offered or config.get("pipeline", "")) if config.get("kind") == "dag2vec" else ""


def check_folder(folder: Path) -> None:
    """Only an earlier encoder of ours may be written over."""
    paths = [] if config_of(folder) else [folder / name for name in (CONFIG, VOCABULARY, WEIGHTS)]
    for path in [*filter(Path.exists, paths), *filter(Path.is_file, [folder])]:
        raise PolysemeError(_("%(path)s is in the way. Choose another folder.") % {"path": path})


@contextmanager
def reading_folder(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, LookupError, TypeError, ValueError, RuntimeError, SafetensorError) as error:
        message = _("A file of %(folder)s is missing or damaged. Delete it, and train again.")
        raise PolysemeError(message % {"folder": folder}) from error
