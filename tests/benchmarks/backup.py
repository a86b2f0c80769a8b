"""Time and peak memory of `backup` and `restore`.

The campaigns are those of the export benchmark: Sequoia's verbs with their CoNLL-U, two simulated
labels and a decision an item. Each figure is a whole command, start-up included. With
DATABASE_URL, which must name a database that may be overwritten, PostgreSQL is measured too.
"""

import argparse
import os
import tempfile
from pathlib import Path

from core.limits import MEGABYTE
from tests.benchmarks.harness import build_gold, run_command


def _measure(size, database, home, file, *arguments):
    report, seconds, cpu, peak = run_command(home, *arguments, file)
    figures = f"{report['rows']:,} | {file.stat().st_size / MEGABYTE:.0f} | {seconds:.1f}"
    print(f"| {size:,} | {database} | {arguments[0]} | {figures} | {cpu:.1f} | {peak:.0f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[32_000, 1_000_000])
    sizes, server = parser.parse_args().sizes, os.environ.pop("DATABASE_URL", "")
    print("| items | database | command | rows | file MB | s | CPU s | peak MB |")
    print("|---" * 8 + "|")
    for size in sizes:
        with tempfile.TemporaryDirectory() as name:
            folder, file = Path(name), Path(name, "backup.zip")
            build_gold(folder, size)
            _measure(size, "SQLite", folder / "home", file, "backup")
            _measure(size, "SQLite", folder / "new", file, "restore")
            if server:
                os.environ["DATABASE_URL"] = server
                _measure(size, "PostgreSQL", folder / "new", file, "restore", "--overwrite")
                _measure(size, "PostgreSQL", folder / "new", file, "backup")
                del os.environ["DATABASE_URL"]


if __name__ == "__main__":
    main()
