"""Run benchmarks on a throwaway PostgreSQL with its default settings, and Label Studio if given."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import label_studio, labelling
from tests.services import running_postgres

_USUAL = ["labelling", "importing", "export"]


def _options():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument(
        "names", nargs="*", default=_USUAL, help=f"of this folder; by default {', '.join(_USUAL)}"
    )
    parser.add_argument("--largest", type=int, default=1_000_000, metavar="ITEMS")
    parser.add_argument(
        "--label-studio",
        nargs=2,
        type=lambda name: Path(name).absolute(),
        metavar=("VENV", "SCRIPT"),
        help="an environment with label-studio and uwsgi, and bench_label_studio.py",
    )
    return parser.parse_args()


def _labelling(options, postgres):
    with tempfile.TemporaryDirectory() as name:
        folder, peer = Path(name), {}
        if options.label_studio:
            place, sizes = (folder / "peer", postgres.url), (labelling.SIZES, labelling.SECONDS)
            peer = label_studio.measure(*options.label_studio, *place, *sizes)
            print(*peer.values(), sep="\n", flush=True)
        labelling.measure(folder, options.largest, postgres.process.pid, peer)


def main():
    options = _options()
    for name in options.names:
        print(f"\n## {name}\n", flush=True)
        with running_postgres() as postgres:
            os.environ["DATABASE_URL"] = postgres.url
            if name == "labelling":
                _labelling(options, postgres)
            else:
                subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}"], check=True)


if __name__ == "__main__":
    main()
