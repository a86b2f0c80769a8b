"""Simulated annotators who claim one item and label it, over HTTP on loopback."""

import random
import secrets
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
import requests

from tests.benchmarks.server import local_session

_MOST_ERRORS = 20


@dataclass
class Run:
    """The seconds of each claim plus its label."""

    times: list = field(default_factory=list)
    suggested: int = 0
    errors: int = 0
    seconds: float = 0

    @property
    def rate(self):
        return len(self.times) / self.seconds

    def milliseconds(self, percentile):
        return 1000 * np.percentile(self.times, percentile)


class Annotator:
    def __init__(self, url, campaign, headers):
        self._api, self._campaign, self._http = f"{url}/api/v1", campaign, local_session()
        self._http.headers.update(headers)
        self._chance = random.Random(str(headers))

    def label_one(self, run, due=None):
        """Return whether there was an item. Time counts from when the answer was `due`."""
        start = due or time.perf_counter()
        try:
            held = self._call("POST", f"campaigns/{self._campaign}/claims/", count=1)
            if not held:
                return False
            slot = held[0]
            # Annotators agree on about two items of three.
            usual = len(slot["occurrence"]["text"]) % 4
            sense = slot["senses"][usual if self._chance.random() < 0.8 else -1]
            self._call("PUT", f"assignments/{slot['id']}/label/", label=sense["key"])
        except requests.RequestException:
            run.errors += 1
            return run.errors < _MOST_ERRORS
        run.times.append(time.perf_counter() - start)
        run.suggested += slot["suggestion"] is not None
        return True

    def _call(self, method, path, **body):
        response = self._http.request(method, f"{self._api}/{path}", json=body, timeout=60)
        response.raise_for_status()
        return response.json()


def as_script(token, _login):
    return {"Authorization": f"Token {token}"}


def as_browser(_token, login):
    secret = secrets.token_hex(16)
    return {"Cookie": f"sessionid={login}; csrftoken={secret}", "X-CSRFToken": secret}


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
    return Run(
        times=[seconds for run in runs for seconds in run.times],
        suggested=sum(run.suggested for run in runs),
        errors=sum(run.errors for run in runs),
        seconds=time.perf_counter() - start,
    )
