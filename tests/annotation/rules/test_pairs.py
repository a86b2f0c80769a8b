"""Each pair of operations at once, on one item, in two threads."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import combinations_with_replacement
from threading import Barrier

import pytest
from django.db import connection
from hypothesis import settings

from tests.annotation.rules.invariants import Inspector
from tests.annotation.rules.world import MAIN_OPERATIONS, OPERATIONS, REFUSALS, World

pytestmark = [
    pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one writer at a time"),
    pytest.mark.django_db(transaction=True),
]


def contested(folder, seed):
    """An item on which every operation has something to do.

    It was a dispute and has been sent back; bea has answered and flagged it, and ann has yet to.
    """
    world = World(folder, random.Random(seed).choice, lemmas=["juger"])
    item = world.items()[0]
    one, two = (sense.key for sense in item.lemma.senses()[:2])
    for name, key in (("ann", one), ("bea", two)):
        world.label(item, name, key).send()
    for operation in ("send_back", "revise", "flag"):
        world.prepare(operation, item, "bea").send()
    return world, item


def race(writes, seed):
    """Send the writes together, and return whether each was stored."""
    start = Barrier(len(writes))

    def send(write, chance):
        def haltingly(execute, *arguments):
            time.sleep(chance.random() / 500)
            return execute(*arguments)

        with closing(connection), connection.execute_wrapper(haltingly):
            connection.ensure_connection()
            start.wait()
            try:
                write.send()
            except REFUSALS:
                return False
            return True

    with ThreadPoolExecutor(len(writes)) as pool:
        return list(pool.map(send, writes, (random.Random(f"{seed} {n}") for n in range(2))))


def pairs():
    """Unless the search is a long one, the lesser operations meet only labels and verdicts."""
    long = not settings.default.derandomize
    for pair in combinations_with_replacement(OPERATIONS, 2):
        if long or set(pair) <= set(MAIN_OPERATIONS) or set(pair) & {"label", "decide"}:
            yield pair


def test_no_pair_deadlocks_or_breaks_an_invariant(tmp_path):
    never_stored = set(OPERATIONS)
    for pair in pairs():
        seed = " against ".join(pair)
        world, item = contested(tmp_path, seed)
        if "undo_revision" in pair:
            world.merge(item, "ann").send()
        if "undo_import" in pair:
            world.import_(item, "cleo").send()
        # The same annotator from two tabs, or two of them.
        people = "ann", world.pick(["ann", "bea"])
        writes = [world.prepare(name, item, who) for name, who in zip(pair, people, strict=True)]
        try:
            stored = race(writes, seed)
            Inspector(world).check()
        except Exception as error:
            error.add_note(seed)
            raise
        never_stored -= {name for name, done in zip(pair, stored, strict=True) if done}
        # Beside the first send-back, at most one of two verdicts on the same version.
        assert item.rulings.count() <= 2, seed
    assert never_stored == set()
