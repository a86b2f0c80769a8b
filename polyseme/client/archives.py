"""Reading the zip archives that jobs write. Each holds one folder."""

import json
import os
import shutil
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from polyseme.client.errors import ClientError
from polyseme.client.rows import Row

_SPLITS = "train", "dev", "test"


def gold_rows(archive: ZipFile) -> list[Row]:
    """Return the rows of a JSONL export, each with its `split` if there are some."""
    rows = []
    for name in archive.namelist():
        _root, *folders, file = PurePosixPath(name).parts
        if file.endswith(".jsonl") and set(folders) <= set(_SPLITS):
            split = {"split": folders[0]} if folders else {}
            with archive.open(name) as lines:
                rows += [json.loads(line) | split for line in lines]
    return rows


def unpack(archive: ZipFile, out: str | os.PathLike[str]) -> Path:
    """Put the folder's content in `out`, over files of the same names."""
    folder = Path(out).expanduser()
    try:
        with TemporaryDirectory() as staging:
            archive.extractall(staging)
            [root] = Path(staging).iterdir()
            _require_same_kind(root, folder)
            shutil.copytree(root, folder, dirs_exist_ok=True)
    except OSError as error:
        raise ClientError(f"{folder} could not be written: {error}") from error
    return folder


def _require_same_kind(new: Path, folder: Path) -> None:
    """An earlier download may be replaced, and is told by a file that nobody else writes."""
    marks = [name for name in ("SHA256SUMS", "tagger.json") if (new / name).exists()]
    if any((folder / name).exists() for name in marks):
        return
    for path in new.iterdir():
        if (folder / path.name).exists():
            raise ClientError(f"{folder / path.name} is in the way. Choose another folder.")
