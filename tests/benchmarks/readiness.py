"""How long a real worker takes to prepare a new campaign of 3,200 items, and its memory.

python -m tests.benchmarks.readiness

The sentences are FrenchSemEval's, some of them again with a word in front. Each verb gets the
glosses of eight senses of Wiktionary, and two examples for each.
"""

import csv
import json
import os
import re
import time
from collections import defaultdict
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import django

from corpora.formats import read_corpus
from tests.data import public_data

ITEMS, SENSES, EXAMPLES = 3200, 8, 2


def write_table(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header.split(), *rows])
    return path


def write_inputs(folder):
    found = [
        (one.lemma, sentence.text, one.start, one.end)
        for sentence in read_corpus(public_data("fse/fse-44.data.xml"))
        for one in sentence.occurrences
    ]
    again = [(lemma, f"Et {text}", start + 3, end + 3) for lemma, text, start, end in found[::-1]]
    items = [(f"o{number}", "VERB", *row) for number, row in enumerate((found + again)[:ITEMS])]
    examples = defaultdict(list)
    for lemma, text, start, end in found:
        examples[lemma].append(f"Or {text[:start]}**{text[start:end]}**{text[end:]}")
    entries = map(json.loads, public_data("wiktionary/verbes.jsonl").read_bytes().splitlines())
    glosses = (sense["glosses"][0] for entry in entries for sense in entry["senses"])
    senses = [
        (f"{lemma}.{number}", lemma, "VERB", gloss, example)
        for lemma, texts in examples.items()
        for number, gloss in enumerate(islice(glosses, SENSES))
        for example in islice(cycle(texts), number * EXAMPLES, (number + 1) * EXAMPLES)
    ]
    return (
        write_table(folder / "senses.csv", "sense lemma pos gloss example", senses),
        write_table(folder / "items.csv", "occurrence pos lemma text start end", items),
    )


def usage(process):
    """Return its seconds of CPU and its peak gigabytes so far."""
    times = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    return sum(map(int, times)) / os.sysconf("SC_CLK_TCK"), int(peak[1]) / 1024**2


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.sites import running_site

    with TemporaryDirectory() as folder, running_site(Path(folder, "home")) as site:
        del site.environment["POLYSEME_ENCODER"]
        senses, items = write_inputs(Path(folder))
        site.command("import_inventory", senses, "--name", "verbs")
        site.command("import_corpus", items, "--name", "verbs")
        sources = "--inventory", "verbs", "--corpus", "verbs", "--per-lemma", ITEMS
        count = site.command("create_campaign", "verbs", *sources)["items"]
        token = site.command("add_member", "verbs", "ann", "--role", "annotator")["token"]
        site.serve("--no-worker")
        start, worker = time.monotonic(), site.start("worker", "--queue", "models")
        while (state := site.api(token, "GET", "campaigns/verbs/suggestions/")["state"]) != "ready":
            assert state != "failed"
            assert worker.poll() is None
            time.sleep(1)
        cpu, peak = usage(worker)
        print(f"{count} items: {time.monotonic() - start:.0f} s, {cpu:.0f} s of CPU, {peak:.2f} GB")


if __name__ == "__main__":
    main()
