"""Time and peak memory of `import_predictions` and `score`, on the export benchmark's gold.

Three systems answer every item at random, and are right about 60, 70 and 80 times in 100. Each
figure is a whole command, start-up included.
"""

import csv
import random

from tests.benchmarks.harness import build_gold, run_command, tabulate_sizes


def _measure(folder, size):
    build_gold(folder, size)
    with (folder / "labels.csv").open(encoding="utf-8", newline="") as file:
        gold = {row["occurrence"]: row["label"] for row in csv.DictReader(file)}

    def timed(command, *arguments):
        _report, seconds, cpu, peak = run_command(
            folder / "home", command, f"gold{size}", *arguments
        )
        return f"| {size:,} | {command} | {seconds:.1f} | {cpu:.1f} | {peak:.0f} |"

    chance, path = random.Random(0), folder / "answers.key.txt"
    for right in (0.55, 0.65, 0.77):
        lines = (
            f"{item} {key if chance.random() < right else key[:-1] + str(chance.randrange(8))}\n"
            for item, key in gold.items()
        )
        path.write_text("".join(lines), encoding="utf-8")
        imported = timed("import_predictions", path, "--system", right)
    print(imported, timed("score"), sep="\n", flush=True)


if __name__ == "__main__":
    tabulate_sizes(
        __doc__, [3_200, 32_000], ["items", "command", "s", "CPU s", "peak MB"], _measure
    )
