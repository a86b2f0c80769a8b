"""A tagger's files, on disk."""

from pathlib import Path
from tempfile import TemporaryDirectory

from annotation.tagger.packing import MANIFEST, README, VECTORS, Files, model_file
from core.errors import PolysemeError
from senses.wsd.evidence import FOLDS

# The manifest comes last, so that a folder that has one is whole.
_NAMES = README, VECTORS, *map(model_file, range(FOLDS)), MANIFEST


def holds_tagger(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def read_folder(folder: Path) -> Files:
    if not holds_tagger(folder):
        raise PolysemeError(f"{folder} is not a tagger's folder: `export_tagger` writes one.")
    return {name: (folder / name).read_bytes() for name in _NAMES if (folder / name).is_file()}


def check_folder(folder: Path) -> None:
    """Only an earlier tagger may be written over."""
    paths = [] if holds_tagger(folder) else [folder / name for name in _NAMES]
    for path in [*filter(Path.exists, paths), *filter(Path.is_file, [folder])]:
        raise PolysemeError(f"{path} is in the way, and is not a tagger's. Choose another folder.")


def write_folder(files: Files, folder: Path) -> None:
    check_folder(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".polyseme-", dir=folder) as staging:
            for name, content in files.items():
                Path(staging, name).write_bytes(content)
            for name in reversed(_NAMES):
                (folder / name).unlink(missing_ok=True)
            for name in filter(files.__contains__, _NAMES):
                Path(staging, name).replace(folder / name)
    except OSError as error:
        raise PolysemeError(f"{folder} could not be written: {error.strerror}.") from error
