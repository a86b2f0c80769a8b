"""Run benchmarks on a throwaway PostgreSQL with its default settings."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import labelling
from tests.services import running_postgres

_USUAL = ["labelling", "importing", "export"]


def _options():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument(
        "names", nargs="*", default=_USUAL, help=f"of this folder; by default {', '.join(_USUAL)}"
    )
    parser.add_argument("--largest", type=int, default=1_000_000, metavar="ITEMS")
    return parser.parse_args()


def main():
    options = _options()
    for name in options.names:
        print(f"\n## {name}\n", flush=True)
        with running_postgres() as postgres:
            os.environ["DATABASE_URL"] = postgres.url
            if name == "labelling":
                with tempfile.TemporaryDirectory() as folder:
                    labelling.measure(Path(folder), options.largest, postgres.process.pid)
            else:
                subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}"], check=True)


if __name__ == "__main__":
    main()
