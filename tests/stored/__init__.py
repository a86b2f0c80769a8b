"""A folder for each release, with a small site that it made: see make.py."""

from pathlib import Path

VERSIONS = sorted(path.parent for path in Path(__file__).parent.glob("*/expected.json"))
