"""Polyseme and Label Studio in turn, three times, on one throwaway PostgreSQL.

Shared cores change speed by the minute, so each ratio is of two figures taken close together.
"""

import argparse
import os
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from annotation.exports import FORMATS
from tests.benchmarks import label_studio, labelling, server
from tests.benchmarks.harness import build_gold, run_command
from tests.services import running_postgres

_LARGE = labelling.SIZES[-1]


def _round(folder, web, peer, size, name):
    """Yield what was measured, our figure, Label Studio's, and how many times better ours is."""
    imported = server.make_campaign(folder, f"new{name}", size, "--suggestions=off")
    theirs = peer(size, labelling.SECONDS)
    assert not theirs["concurrent"]["errors"]
    run, rate = labelling.flat_out(folder, web, name), theirs["concurrent"]["labels_per_s"]
    assert not run.errors
    yield f"{size:,}: labels a second", run.rate, rate, run.rate / rate
    if size == _LARGE:
        yield f"{size:,}: import, s", imported, theirs["import_s"], theirs["import_s"] / imported
        export, slower = (
            ("export", f"gold{size}", "--out", folder / "out"),
            theirs["export_all"]["s"],
        )
        for each in FORMATS:
            report, seconds, *_cost = run_command(folder / "home", *export, "--format", each)
            assert report["exported"] == size
            yield f"{size:,}: export as {each}, s", seconds, slower, slower / seconds


def _measure(folder, peer):
    build_gold(folder, _LARGE)
    names, rows = labelling.prepared_campaigns(folder), defaultdict(list)
    with server.running_web(folder) as web:
        for size, campaigns in names.items():
            for name in campaigns:
                for title, *figures in _round(folder, web, peer, size, name):
                    print(title, *(f"{n:.1f}" for n in figures), file=sys.stderr)
                    rows[title].append(figures)
    print("| | Polyseme | Label Studio | times | at the median |\n|---|---|---|---|---|")
    for title, runs in rows.items():
        cells = (", ".join(f"{n:.1f}" for n in column) for column in zip(*runs, strict=True))
        print(f"| {title} | {' | '.join(cells)} | {median(run[2] for run in runs):.1f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("venv", type=Path, help="an environment with label-studio and uwsgi")
    parser.add_argument("script", type=Path, help="bench_label_studio.py")
    options = parser.parse_args()
    with running_postgres() as postgres, TemporaryDirectory() as name:
        os.environ["DATABASE_URL"] = postgres.url
        given = options.venv.absolute(), options.script.absolute()
        with label_studio.running(*given, Path(name, "peer"), postgres.url) as peer:
            _measure(Path(name), peer)


if __name__ == "__main__":
    main()
