"""CPU time of reading all the gold from the API, a page at a time, in the server's process.

The items are those of the export benchmark. It runs on SQLite, whose work is then counted too.
"""

import os
import time

import django

from tests.benchmarks.harness import build_gold, run_command, tabulate_sizes


def _read_all(name, token):
    from django.test import Client

    client = Client(headers={"Authorization": f"Token {token}", "Host": "localhost"})
    address, rows = f"/api/v1/campaigns/{name}/gold/?limit=1000", 0
    client.get(address)
    started = time.process_time()
    while address:
        page = client.get(address).json()
        address, rows = page["next"], rows + len(page["results"])
    return rows, time.process_time() - started


def _measure(folder, size):
    build_gold(folder, size)
    name, home = f"gold{size}", folder / "home"
    token = run_command(home, "add_member", name, "reader", "--role", "manager")[0]["token"]
    # Settings are read once a process.
    if child := os.fork():
        assert os.waitpid(child, 0)[1] == 0
        return
    os.environ.update(POLYSEME_HOME=str(home), DJANGO_SETTINGS_MODULE="polyseme.settings")
    django.setup()
    rows, seconds = _read_all(name, token)
    print(f"| {rows:,} | {seconds:.1f} | {1000 * seconds / (rows / 1000):.0f} |", flush=True)
    os._exit(rows != size)


if __name__ == "__main__":
    tabulate_sizes(__doc__, [8_000, 32_000], ["items", "CPU s", "CPU ms a page"], _measure)
