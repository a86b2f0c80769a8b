"""Inputs of any size made from Sequoia, and a command timed as a shell runs it."""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

from core.limits import MEGABYTE
from corpora.formats import read_corpus
from tests.data import ROOT, public_data

_GLOSS = "Agir sur une chose de manière à en changer peu à peu la forme, la place ou l’usage."


def write_inputs(folder, size):
    files = sorted(public_data("sequoia").glob("*.conllu"))
    sentences = [sentence for file in files for sentence in read_corpus(file)]
    lemmas = {found.lemma for sentence in sentences for found in sentence.occurrences}
    with (folder / "senses.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [
            (f"{lemma}.{n}", lemma, "VERB", _GLOSS) for lemma in sorted(lemmas) for n in range(8)
        ]
        csv.writer(file).writerows([("sense", "lemma", "pos", "gloss"), *rows])
    with (
        (folder / "corpus.conllu").open("w", encoding="utf-8") as corpus,
        (folder / "labels.csv").open("w", encoding="utf-8", newline="") as file,
    ):
        labels = csv.writer(file)
        labels.writerow(("occurrence", "lemma", "annotator", "label"))
        fitting = (each for each in cycle(sentences) if len(each.occurrences) <= size)
        for position, sentence in enumerate(fitting):
            corpus.write(f"{sentence.source}\n\n")
            for found in sentence.occurrences:
                key, sense = (
                    f"d000.s{position:03}.t{found.token:03}",
                    f"{found.lemma}.{position % 8}",
                )
                labels.writerows((key, found.lemma, who, sense) for who in ("first", "second"))
            if not (size := size - len(sentence.occurrences)):
                return


def run_command(home, *arguments):
    """Return the command's report, its seconds on the clock and of CPU, and its peak megabytes."""
    command = [sys.executable, ROOT / "manage.py", *map(str, arguments), "--json"]
    environment = {**os.environ, "POLYSEME_HOME": str(home)}
    started = time.monotonic()
    child = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE)
    report = json.load(child.stdout)
    usage = os.wait4(child.pid, 0)[2]
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / MEGABYTE
    return report, time.monotonic() - started, usage.ru_utime + usage.ru_stime, peak


def build_gold(folder, size):
    """Make the campaign `gold<size>` in `folder`/home, with two agreeing labels an item."""
    write_inputs(folder, size)
    home, name = folder / "home", f"gold{size}"
    run_command(home, "import_inventory", folder / "senses.csv", "--name", name)
    run_command(home, "import_corpus", folder / "corpus.conllu", "--name", name)
    run_command(
        home, "create_campaign", name, "--inventory", name, "--corpus", name, "--suggestions=off"
    )
    run_command(home, "import_labels", name, folder / "labels.csv")


def tabulate_sizes(description, default_sizes, columns, measure):
    """Print a table's head, then call `measure(folder, size)` for each size on the command line."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("sizes", type=int, nargs="*", default=default_sizes)
    sizes = parser.parse_args().sizes
    print(f"| {' | '.join(columns)} |")
    print("|---" * len(columns) + "|")
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(folder), size)
