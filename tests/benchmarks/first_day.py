"""Suggestions from the dictionary alone on four sets, and then from labels, all by `evaluate`.

python -m tests.benchmarks.first_day [--encoder NAME] [--home FOLDER]

With --home, the vectors are kept there for the next run.
"""

import argparse
import uuid
from statistics import fmean
from tempfile import TemporaryDirectory

from tests.benchmarks.harness import run_command
from tests.data import public_data

SETS = ("french", "german", "english-2007", "english-2001")
FIGURES = ("first_sense", "accuracy", "low", "high", "calibration_error", "marked_accuracy")


def evaluate(home, title, *arguments):
    report, _seconds, cpu, peak = run_command(home, "evaluate", *arguments)
    figures = (f"{name} {report[name]:.3f}" for name in (*FIGURES, "marked") if report[name])
    print(f"{title}, {report['instances']} items:", *figures, sep="  ")
    print(f"  {cpu:.0f} s of CPU, {peak:.0f} MB", flush=True)
    return report


def from_dictionary(home, name, *options):
    inventory = f"{name}-{uuid.uuid4().hex[:8]}"
    order = ("--ordered-by", "frequency") if name.startswith("english") else ()
    senses, data = (public_data(f"first-day/{name}.{end}") for end in ("senses.csv", "data.xml"))
    run_command(home, "import_inventory", senses, "--name", inventory, *order)
    return evaluate(home, name, data, "--protocol", "inventory", "--inventory", inventory, *options)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder")
    parser.add_argument("--home")
    options = parser.parse_args()
    encoder = ("--encoder", options.encoder) if options.encoder else ()
    with TemporaryDirectory() as folder:
        home = options.home or folder
        reports = [from_dictionary(home, name, *encoder) for name in SETS]
        marked = [report["marked"] * report["instances"] for report in reports]
        right = fmean([report["marked_accuracy"] for report in reports], marked)
        share = sum(marked) / sum(report["instances"] for report in reports)
        print(f"mean accuracy {fmean(report['accuracy'] for report in reports):.3f}")
        print(f"of all the items, {share:.3f} are marked, and {right:.3f} of those are right")
        verbs = public_data("fse/fse-44.data.xml")
        evaluate(home, "fse, online", verbs, *encoder)
        evaluate(home, "fse, --nmax 3", verbs, "--protocol", "nmax", *encoder)


if __name__ == "__main__":
    main()
