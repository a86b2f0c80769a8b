"""Simulated annotators who speak as the labelling page does, over HTTP on loopback.

`tests/browser/test_requests.py` compares their requests with the page's.
"""

import random
import secrets
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
import requests

from tests.benchmarks.server import local_session

HELD, LOW, ENTRY_EVERY = 20, 10, 30
_MOST_ERRORS = 20


@dataclass
class Run:
    """The seconds of each request, by its kind: label, claims, lemmas."""

    times: dict = field(default_factory=dict)
    suggested: int = 0
    errors: int = 0
    bytes: int = 0
    seconds: float = 0

    @property
    def labels(self):
        return len(self.times.get("label", ()))

    @property
    def rate(self):
        return self.labels / self.seconds

    def milliseconds(self, percentile, kind=None):
        times = [t for name, some in self.times.items() if kind in (None, name) for t in some]
        return 1000 * np.percentile(times, percentile)


class Annotator:
    def __init__(self, url, campaign, account, login):
        self._api, self._campaign = f"{url}/api/v1", f"campaigns/{campaign}"
        self.http, secret = local_session(), secrets.token_hex(16)
        self.http.headers.update(
            {
                "Accept": "application/json",
                "Content-Type": "application/json",
                "Cookie": f"sessionid={login}; csrftoken={secret}",
                "X-CSRFToken": secret,
                "X-Polyseme-Account": account,
            }
        )
        self._chance = random.Random(account)
        self._ahead, self._senses, self._run = [], {}, Run()
        self.entry_due = float("inf")

    def open_page(self):
        self._call("GET", f"{self._campaign}/suggestions/")
        self._refill()
        self._call("GET", f"{self._campaign}/history/?")
        self._read_entry()

    def label_one(self, run, due=None):
        """Return whether there was an item. A label's time counts from when it was `due`."""
        if not self._ahead:
            return False
        self._run = run
        try:
            self._label(due)
            if len(self._ahead) < LOW:
                self._refill()
            if self._ahead and time.perf_counter() > self.entry_due:
                self._read_entry()
        except requests.RequestException:
            run.errors += 1
        return run.errors < _MOST_ERRORS

    def _label(self, due):
        slot = self._ahead.pop(0)
        # Annotators agree on about two items of three.
        senses = self._senses[slot["lemma"]["id"]]
        usual = len(slot["occurrence"]["text"]) % min(4, len(senses))
        shown = [one for one in slot["suggestion"] or [] if one["probability"] >= 0.15][:3]
        answer = {
            "label": senses[usual if self._chance.random() < 0.8 else -1]["key"],
            "unsure": False,
            "comment": "",
            "proposed_gloss": "",
            "shown": shown,
            "milliseconds": 5000,
            "upcoming": [one["id"] for one in self._ahead[1:2]],
            "senses_version": 0,
            "sequence": time.time_ns() // 1_000_000,
        }
        receipt = self._call("PUT", f"assignments/{slot['id']}/label/", answer, due)
        for ranked in receipt["upcoming"]:
            self._ahead[1].update(ranked)
        self._run.suggested += slot["suggestion"] is not None

    def _refill(self):
        known = {one["id"]: one for one in self._ahead}
        body = {"count": HELD, "known": list(known), "senses_version": 0}
        sent = self._call("POST", f"{self._campaign}/claims/", body)
        self._senses |= {one["lemma"]["id"]: one["senses"] for one in sent if "senses" in one}
        held = [known.get(one["id"], one) for one in sent]
        # The sentence being read stays, and its lemma is finished first.
        for read in self._ahead[:1]:
            held.sort(key=lambda one, read=read: (one is not read, one["unit"] != read["unit"]))
        self._ahead = held

    def _read_entry(self):
        lemma = self._ahead[0]["lemma"]["id"]
        self._call("GET", f"{self._campaign}/lemmas/{lemma}/?senses_version=0")
        self.entry_due = time.perf_counter() + ENTRY_EVERY

    def _call(self, method, path, body=None, due=None):
        start = due or time.perf_counter()
        response = self.http.request(method, f"{self._api}/{path}", json=body, timeout=60)
        response.raise_for_status()
        self._run.times.setdefault(path.split("/")[2], []).append(time.perf_counter() - start)
        self._run.bytes += _size(response.request, response.request.body or b"")
        self._run.bytes += _size(response, response.content)
        return response.json()


def _size(message, body):
    headers = sum(len(name) + len(value) + 4 for name, value in message.headers.items())
    return len(message.url) + headers + len(body)


def under_way(annotators):
    """Open their pages, and have each get to a different point between two refills."""
    for number, annotator in enumerate(annotators):
        annotator.open_page()
        for _ in range(number % (HELD - LOW + 1)):
            annotator.label_one(Run())
    for number, annotator in enumerate(annotators):
        annotator.entry_due = time.perf_counter() + ENTRY_EVERY * number / len(annotators)
    return annotators


def in_turn(teams, rounds):
    """One request at a time. Taking turns gives each team the same machine."""
    runs = [Run() for _ in teams]
    for turn in range(rounds):
        for team, run in zip(teams, runs, strict=True):
            team[turn % len(team)].label_one(run)
    return runs


def flat_out(annotators, seconds):
    def work(annotator, run, start):
        while time.perf_counter() - start < seconds and annotator.label_one(run):
            pass

    return _together(annotators, work)


def paced(annotators, seconds, every):
    """Each labels once in `every` seconds, from a random start, however slow the answers are."""
    chance = random.Random(0)
    offsets = {annotator: 1 + chance.uniform(0, every) for annotator in annotators}

    def work(annotator, run, start):
        for due in start + offsets[annotator] + np.arange(0, seconds, every):
            time.sleep(max(0, due - time.perf_counter()))
            if not annotator.label_one(run, due):
                return

    return _together(annotators, work)


def _together(annotators, work):
    runs, start = [Run() for _ in annotators], time.perf_counter()
    with ThreadPoolExecutor(len(annotators)) as pool:
        list(pool.map(work, annotators, runs, [start] * len(runs)))
    total = Run(seconds=time.perf_counter() - start)
    for run in runs:
        total.suggested += run.suggested
        total.errors += run.errors
        total.bytes += run.bytes
        for kind, times in run.times.items():
            total.times.setdefault(kind, []).extend(times)
    return total
