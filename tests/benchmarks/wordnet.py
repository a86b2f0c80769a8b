"""Time and memory of `import_inventory` on Princeton's database, on an empty SQLite database.

If the folder has `index.sense`, which the import does not read, every key, synset and rank is
checked against it.
"""

import argparse
import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from tests.benchmarks.harness import run_command


def _check(index, home):
    expected = {tuple(line.split()[:3]) for line in index.read_text().splitlines()}
    (database,) = home.glob("*.sqlite3")
    with closing(sqlite3.connect(database)) as connection:
        found = set(
            connection.execute("SELECT key, substr(synset, 1, 8), number FROM senses_sense")
        )
    print(f"index.sense: {len(expected):,} lines, of which {len(expected & found):,} were imported")
    print(f"senses that it does not list so: {len(found - expected):,}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path("/usr/share/wordnet"))
    folder = parser.parse_args().folder
    os.environ["DATABASE_URL"] = ""
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        report, seconds, cpu, peak = run_command(home, "import_inventory", folder, "--name", "wn")
        print(f"{report['source']}: {report['entries']:,} entries, {report['senses']:,} senses")
        print(f"{seconds:.0f} s, of which CPU: {cpu:.0f} (target: under 60)")
        print(f"peak memory: {peak:.0f} MB (target: under 500)")
        if (folder / "index.sense").exists():
            _check(folder / "index.sense", home)


if __name__ == "__main__":
    main()
