"""Labels a second, the time of a label as a campaign grows, and a crowd.

The items are Sequoia's verbs, repeated to each size, with eight senses a lemma, at overlap 2.
DATABASE_URL must name an empty PostgreSQL database: `python -m tests.benchmarks` makes one.
"""

import time

from tests.benchmarks import load, server

SIZES = 3_200, 32_000
SECONDS = 20
_CLIENTS = 8
_RUNS = 3
_ROUNDS, _WARM_UP = 300, 60
_CROWD, _CROWD_SECONDS, _EVERY = 300, 60, 5
_OVER_OVERLAP = """
SELECT count(*) FROM (
  SELECT 1 FROM annotation_label GROUP BY item_id
  HAVING count(*) > 2 OR count(*) > count(DISTINCT annotator_id)
) AS items
"""


def prepared_campaigns(folder):
    """By size, a name for each run. Each has its own inventory, so none learns from another."""
    names = {size: [f"run{run}of{size}" for run in range(_RUNS)] for size in SIZES}
    for size in SIZES:
        for name in names[size]:
            server.make_campaign(folder, name, size)
    server.prepare_suggestions(folder, [name for size in SIZES for name in names[size]])
    return names


def flat_out(folder, web, name):
    team = _annotators(folder, web, name, _CLIENTS)
    load.flat_out(team, 2)
    return load.flat_out(team, SECONDS)


def measure(folder, largest, postgres_pid):
    names = prepared_campaigns(folder)
    with server.running_web(folder) as web:
        _heading("items", "suggested", "labels a second", "p95, ms", "bytes a label", "errors")
        for size in SIZES:
            for run in (flat_out(folder, web, name) for name in names[size]):
                speed = f"{run.rate:.1f}", f"{run.milliseconds(95):.0f}"
                _row(f"{size:,}", _suggested(run), *speed, run.bytes // run.labels, run.errors)
        _heading(
            *("annotators", "labels", "suggested", "median, ms", "p95, ms", "p95 of refills"),
            *("bytes a label", "errors", "web, MB", "PostgreSQL, MB"),
        )
        for name in names[SIZES[-1]]:
            _crowd(_annotators(folder, web, name, _CROWD), web.process.pid, postgres_pid)
        sizes = {f"growth{size}": size for size in (SIZES[0], largest)}
        for name, size in sizes.items():
            server.make_campaign(folder, name, size, "--suggestions=off")
        _growth(sizes.values(), [_annotators(folder, web, name, 2) for name in sizes])
    print(f"\nItems over their overlap: {server.query(_OVER_OVERLAP)[0][0]}")


def _annotators(folder, web, name, count):
    people = server.enrol(folder, name, count)
    return load.under_way([load.Annotator(web.url, name, *person) for person in people])


def _crowd(crowd, *pids):
    run = load.paced(crowd, _CROWD_SECONDS, _EVERY)
    memory = (f"{server.megabytes(pid):.0f}" for pid in pids)
    times = (f"{run.milliseconds(*which):.0f}" for which in ([50], [95], [95, "claims"]))
    _row(
        *(len(crowd), run.labels, _suggested(run), *times),
        *(run.bytes // run.labels, run.errors, *memory),
    )


def _growth(sizes, teams):
    # The import's last pages go to disk meanwhile.
    time.sleep(10)
    load.in_turn(teams, _WARM_UP)
    _heading("items", "a label: median, ms", "a refill: median, ms", "errors")
    for size, run in zip(sizes, load.in_turn(teams, _ROUNDS), strict=True):
        medians = (f"{run.milliseconds(50, kind):.1f}" for kind in ("label", "claims"))
        _row(f"{size:,}", *medians, run.errors)


def _suggested(run):
    return f"{run.suggested / run.labels:.0%}"


def _heading(*titles):
    print()
    _row(*titles)
    print("|---" * len(titles) + "|")


def _row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
