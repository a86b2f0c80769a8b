"""Time of `import_corpus` plus `create_campaign`.

The items are Sequoia's verbs, repeated to each size, with eight senses a lemma, at overlap 2.
Each figure is a whole command, start-up included, on SQLite unless DATABASE_URL names an empty
database.
"""

from tests.benchmarks.harness import run_command, tabulate_sizes, write_inputs


def _measure(folder, size):
    write_inputs(folder, size)
    home, name = folder / "home", f"import{size}"
    run_command(home, "import_inventory", folder / "senses.csv", "--name", name)
    corpus = run_command(home, "import_corpus", folder / "corpus.conllu", "--name", name)
    campaign = run_command(home, "create_campaign", name, "--inventory", name, "--corpus", name)
    assert campaign[0]["items"] == size
    seconds = [corpus[1], campaign[1], corpus[1] + campaign[1], corpus[2] + campaign[2]]
    peak = max(corpus[3], campaign[3])
    print(f"| {size:,} | {' | '.join(f'{s:.1f}' for s in seconds)} | {peak:.0f} |")


def main():
    columns = ["items", "corpus, s", "campaign, s", "both, s", "both, CPU s", "peak MB"]
    tabulate_sizes(__doc__, [32_000, 320_000], columns, _measure)


if __name__ == "__main__":
    main()
