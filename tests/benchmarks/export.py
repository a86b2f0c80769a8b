"""Time and peak memory of `export`, `freeze` and the export of a release.

The items are Sequoia's verbs, repeated to each size, with eight senses a lemma and two simulated
labels an item, which agree. Each figure is a whole command, start-up included, on SQLite unless
DATABASE_URL names an empty database.
"""

import argparse
import tempfile
from pathlib import Path

from annotation.exports import FORMATS
from tests.benchmarks.harness import build_gold, run_command


def _measure(folder, size, only):
    name = f"gold{size}"
    export = "export", name, "--out", folder / "out"
    commands = {each: (*export, "--format", each) for each in FORMATS} | {
        "jsonl, labels": (*export, "--labels"),
        "jsonl, split": (*export, "--split", "80,10,10"),
        "freeze": ("freeze", name, "v1"),
        "jsonl of the release": (*export, "--release", "v1"),
    }
    for title in only or commands:
        report, seconds, cpu, peak = run_command(folder / "home", *commands[title])
        assert report.get("exported", report.get("gold_items")) == size
        print(f"| {size:,} | {title} | {seconds:.1f} | {cpu:.1f} | {peak:.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[32_000, 320_000])
    parser.add_argument("--only", nargs="+", metavar="COMMAND", help="as the table names them")
    options = parser.parse_args()
    print("| items | command | s | CPU s | peak MB |")
    print("|---" * 5 + "|")
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as folder:
            build_gold(Path(folder), size)
            _measure(Path(folder), size, options.only)


if __name__ == "__main__":
    main()
