"""Labels a second, the time of a claim plus a label as a campaign grows, and a crowd.

The items are Sequoia's verbs, repeated to each size, with eight senses a lemma, at overlap 2.
DATABASE_URL must name an empty PostgreSQL database: `python -m tests.benchmarks` makes one.
"""

import time
from itertools import product

from tests.benchmarks import load, server

SIZES = 3_200, 32_000
SECONDS = 20
_CLIENTS = 8
_MODES = "off", "shown"
_ROUNDS, _WARM_UP = 300, 60
_CROWD, _CROWD_SECONDS, _EVERY = 200, 60, 5
_OVER_OVERLAP = """
SELECT count(*) FROM (
  SELECT 1 FROM annotation_label GROUP BY item_id
  HAVING count(*) > 2 OR count(*) > count(DISTINCT annotator_id)
) AS items
"""


def measure(folder, largest, postgres_pid, peer):
    """`peer` has Label Studio's report for each size, if it was run."""
    imports = {size: server.make_campaign(folder, f"shown{size}", size) for size in SIZES}
    for size in SIZES:
        server.make_campaign(folder, f"off{size}", size, "--suggestions=off")
    server.prepare_suggestions(folder, [f"shown{size}" for size in SIZES])
    with server.running_web(folder) as web:

        def annotators(name, count, headers=load.as_script):
            people = server.enrol(folder, name, count)
            return [load.Annotator(web.url, name, headers(*person)) for person in people]

        _heading(
            "items", "suggested", "labels a second", "p95, ms", "errors", "Label Studio", "times"
        )
        for mode, size in product(_MODES, SIZES):
            _flat_out(size, annotators(f"{mode}{size}", _CLIENTS), peer)
        _heading(
            *("annotators", "labels", "suggested", "median, ms", "p95, ms", "errors"),
            *("web, MB", "PostgreSQL, MB"),
        )
        for mode in _MODES:
            crowd = annotators(f"{mode}{SIZES[-1]}", _CROWD, load.as_browser)
            _crowd(crowd, web.process.pid, postgres_pid)
        names = {f"growth{size}": size for size in (SIZES[0], largest)}
        for name, size in names.items():
            server.make_campaign(folder, name, size, "--suggestions=off")
        _growth(folder, names, {name: annotators(name, 2) for name in names})
    _heading("items", "import, s", "Label Studio", "times")
    for size, seconds in imports.items():
        theirs = peer.get(size, {}).get("import_s")
        _row(
            f"{size:,}", f"{seconds:.1f}", *([theirs, f"{theirs / seconds:.1f}"] if theirs else [])
        )
    print(f"\nItems over their overlap: {server.query(_OVER_OVERLAP)[0][0]}")


def _flat_out(size, team, peer):
    load.flat_out(team, 2)
    run = load.flat_out(team, SECONDS)
    theirs = peer[size]["concurrent"]["labels_per_s"] if peer else None
    _row(
        *(f"{size:,}", _suggested(run), f"{run.rate:.1f}", f"{run.milliseconds(95):.0f}"),
        *(run.errors, *([theirs, f"{run.rate / theirs:.1f}"] if theirs else [])),
    )


def _crowd(crowd, *pids):
    run = load.paced(crowd, _CROWD_SECONDS, _EVERY)
    memory = (f"{server.megabytes(pid):.0f}" for pid in pids)
    times = (f"{run.milliseconds(percentile):.0f}" for percentile in (50, 95))
    _row(len(crowd), len(run.times), _suggested(run), *times, run.errors, *memory)


def _growth(folder, sizes, teams):
    # The import's last pages go to disk meanwhile.
    time.sleep(10)
    load.in_turn(list(teams.values()), _WARM_UP)
    runs = load.in_turn(list(teams.values()), _ROUNDS)
    _heading("items", "median, ms", "p95, ms", "times the first", "queries", "errors")
    for (name, size), run in zip(sizes.items(), runs, strict=True):
        median = run.milliseconds(50)
        _row(
            *(f"{size:,}", f"{median:.1f}", f"{run.milliseconds(95):.1f}"),
            *(f"{median / runs[0].milliseconds(50):.2f}", server.count_queries(folder, name)),
            run.errors,
        )


def _suggested(run):
    return f"{run.suggested / len(run.times):.0%}"


def _heading(*titles):
    print()
    _row(*titles)
    print("|---" * len(titles) + "|")


def _row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
