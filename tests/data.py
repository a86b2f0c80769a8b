"""Where the tests and benchmarks find the public data, which is not part of the project."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("POLYSEME_TEST_DATA", ROOT.parent / "shared" / "data"))
# WordNet 3.0, as Debian's wordnet-base installs it.
WORDNET = Path("/usr/share/wordnet")


def public_data(name):
    """Return the path of a public file or folder, or skip the test that needs it."""
    path = DATA / name
    if not path.exists():
        pytest.skip(f"{name} is absent: set POLYSEME_TEST_DATA to the folder of public data")
    return path
