"""Where each part of an export goes in its folder: the whole gold, a split, or the examples."""

from collections.abc import Collection
from pathlib import PurePosixPath

EXAMPLES = "examples"


def folder_each(part: str, name: str, splits: Collection[str]) -> PurePosixPath:
    """Readers of Raganato's format take one dataset a folder. The path has no suffix."""
    if part == EXAMPLES:
        return PurePosixPath("inventory", EXAMPLES)
    return PurePosixPath(part, f"{name}-{part}" if part else name)


def for_flue(part: str, name: str, splits: Collection[str]) -> PurePosixPath:
    """FLUE's `prepare_data.py` tests on the files named `FSE*`, and trains on the others there."""
    if part in ("", "test"):
        return PurePosixPath(f"FSE-{name}")
    if part == "train":
        return PurePosixPath(f"train-{name}")
    if part == EXAMPLES and "train" not in splits:
        return PurePosixPath(EXAMPLES)
    return folder_each(part, name, splits)
