"""Annotators, adjudicators and managers in any order, with stale and repeated writes.

`--hypothesis-profile long` searches for much longer, from a new seed.
"""

import random
from contextlib import suppress

import pytest
from django.db import transaction
from django.db.models import Q
from hypothesis import HealthCheck, Phase, note, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from annotation.labelling.labels import Receipt
from annotation.rules.items import mark_for_review
from annotation.suggestions.dossiers import _newest_decisions
from tests.annotation.rules.invariants import Inspector, products, snapshot
from tests.annotation.rules.world import (
    ANNOTATORS,
    OPERATIONS,
    REFUSALS,
    ExpressionWorld,
    TextWorld,
    World,
)

pytestmark = pytest.mark.django_db

# More of what feeds the others, and little of what ends the work.
_OFTEN = ("label", "label", "label", "decide", "send_back", "send_back", "undo", "split")
_DECK = [*OPERATIONS, *_OFTEN, *(name for name in OPERATIONS if name not in ("close", "move"))]
_DECKS = {World: _DECK, TextWorld: [*_DECK, *["object_", "merge", "undo_revision"] * 3]}
_DECKS[ExpressionWorld] = [*_DECK, *["label", "merge", "move", "undo_revision"] * 3]
_SEEDS = st.integers(0, 2**16)


class Team(RuleBasedStateMachine):
    def __init__(self, folder, kind):
        super().__init__()
        self.folder, self.unsent, self.sent = folder, [], []
        self.kind, self.chance = kind, random.Random()
        self.atomic = transaction.atomic()
        self.atomic.__enter__()

    def teardown(self):
        transaction.set_rollback(True)
        self.atomic.__exit__(None, None, None)

    @initialize(seed=_SEEDS, mode=st.sampled_from(["shown", "after"]))
    def begin(self, seed, mode):
        self.chance.seed(seed)
        self.world = self.kind(
            self.folder, self.chance.choice, overlap_share=0.75, suggestions=mode
        )
        self.inspector = Inspector(self.world)
        for name in ANNOTATORS[:2]:
            for item in self.world.items()[:3]:
                if write := self.world.prepare("label", item, name):
                    write.send()

    @rule(seed=_SEEDS)
    def act(self, seed):
        """Make a write, which may be held up; then one that was held up may arrive."""
        self.chance.seed(f"{seed} {len(self.sent)}")
        items = self.world.items()
        # Most of the work is on one item, where acts meet.
        item = self.chance.choice([*items, *items[:1] * len(items)])
        operation, name = self.chance.choice(_DECKS[self.kind]), self.chance.choice(ANNOTATORS)
        if write := self.world.prepare(operation, item, name):
            write.name = f"{operation}, on item {items.index(item)}, for {name}"
            if self.chance.random() < 0.25:
                note(f"held up: {write.name}")
                self.unsent.append(write)
            else:
                self.send(write)
        if self.unsent and self.chance.random() < 0.25:
            self.send(self.unsent.pop(self.chance.randrange(len(self.unsent))))
        if self.sent and self.chance.random() < 0.25:
            self.send_again(self.chance.choice(self.sent))

    @invariant()
    def all_holds(self):
        self.inspector.check()

    def send(self, write):
        before, stale = snapshot(self.world.campaign), write.saw() != write.seen
        made = write.aloof and products(self.world.campaign)
        try:
            result = write.send()
        except REFUSALS as refusal:
            note(f"refused: {write.name}: {refusal}")
            assert snapshot(self.world.campaign) == before, "a refused write changed something"
            return
        note(f"stored: {write.name}")
        assert not stale or snapshot(self.world.campaign) == before, "a stale write landed"
        assert not made or products(self.world.campaign) == made, "a system has voted"
        if isinstance(result, Receipt):
            votes = result.label.item.assignments.kept().exclude(label=None)
            assert result.counted == votes.filter(annotator=result.member.user).exists()
        self.send_again(write)
        self.sent += [write] * write.numbered

    def send_again(self, write):
        before = snapshot(self.world.campaign)
        with suppress(*REFUSALS):
            write.send()
        assert snapshot(self.world.campaign) == before, f"sent again, {write.name} was doubled"


def play(folder, examples, kind=World, **options):
    options |= {"stateful_step_count": 30, "suppress_health_check": list(HealthCheck)}
    chosen = settings(max_examples=examples, report_multiple_bugs=False, **options)
    run_state_machine_as_test(lambda: Team(folder, kind), settings=chosen)


def test_every_invariant_holds_and_no_item_is_stuck(tmp_path):
    play(tmp_path, settings.default.max_examples // 7, phases=[Phase.generate])


@pytest.mark.one_database
def test_so_it_is_in_reading_order(tmp_path):
    play(tmp_path, settings.default.max_examples // 15, TextWorld, phases=[Phase.generate])


@pytest.mark.one_database
def test_so_it_is_with_expressions(tmp_path):
    play(tmp_path, settings.default.max_examples // 20, ExpressionWorld, phases=[Phase.generate])


def _all_gold(lemma_id, **shape):
    return _newest_decisions(lemma_id, **shape | {"all_gold": True})


@pytest.mark.parametrize(
    ("rule_removed", "fault", "deck", "caught_as"),
    [
        ("adjudication.decisions.require_version", lambda *_: None, "decide label", "stale write"),
        ("adjudication.queue.stranded", lambda _: Q(pk=0), "finish", "is stuck"),
        ("suggestions.dossiers._newest_decisions", _all_gold, "label", "lone label teaches"),
    ],
)
@pytest.mark.one_database
def test_it_finds_a_fault_that_is_put_back(
    tmp_path, monkeypatch, rule_removed, fault, deck, caught_as
):
    monkeypatch.setattr(f"annotation.{rule_removed}", fault)
    # With the whole deck, each new operation would change how long the search takes.
    monkeypatch.setitem(_DECKS, World, deck.split())
    with pytest.raises(AssertionError, match=caught_as):
        play(tmp_path, 10, phases=[Phase.generate])


@pytest.mark.one_database
def test_it_finds_a_system_that_touches_the_gold(tmp_path, monkeypatch):
    def review_all(system):
        mark_for_review(system.campaign.items.values_list("pk", flat=True))

    monkeypatch.setattr("annotation.systems.storing.predictions_changed", review_all)
    monkeypatch.setitem(_DECKS, World, ["predict"])
    with pytest.raises(AssertionError, match="a system has voted"):
        play(tmp_path, 5, phases=[Phase.generate])
