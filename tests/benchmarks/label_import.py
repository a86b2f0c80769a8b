"""Time and peak memory of `import_corpus`, `import_labels` and `import_dataset`.

The inputs are those of the export benchmark: Sequoia's verbs, repeated to each size, with two
simulated labels an item. Each figure is a whole command, start-up included.
"""

from tests.benchmarks.harness import run_command, tabulate_sizes, write_inputs


def _measure(folder, size):
    home, name = folder / "home", f"moved{size}"

    def timed(title, counted, *arguments):
        report, seconds, cpu, peak = run_command(home, *arguments)
        figures = f"{report[counted]:,} {counted} | {seconds:.1f} | {cpu:.1f} | {peak:.0f}"
        print(f"| {size:,} | {title} | {figures} |", flush=True)

    write_inputs(folder, size)
    run_command(home, "import_inventory", folder / "senses.csv", "--name", name)
    timed("import_corpus", "sentences", "import_corpus", folder / "corpus.conllu", "--name", name)
    run_command(
        home, "create_campaign", name, "--inventory", name, "--corpus", name, "--suggestions=off"
    )
    for title in ("import_labels", "import_labels, again"):
        timed(title, "labels", "import_labels", name, folder / "labels.csv")
    run_command(home, "export", name, "--format", "fse", "--out", folder / "out")
    dataset = next((folder / "out").rglob("*.data.xml"))
    timed("import_dataset", "items", "import_dataset", dataset, "--name", f"gold{size}")


def main():
    columns = ["items", "command", "stored", "s", "CPU s", "peak MB"]
    tabulate_sizes(__doc__, [5_000, 50_000], columns, _measure)


if __name__ == "__main__":
    main()
