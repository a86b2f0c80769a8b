"""A rehearsed act ends as if it had been done in one go, after all that was done meanwhile."""

import random
from collections import Counter
from contextlib import suppress
from itertools import count

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.db import transaction
from hypothesis import settings

from annotation.importing import import_labels
from annotation.jobs.running import JobCancelledError
from annotation.models import Label
from annotation.rules.long_acts import rehearsal
from core import limits
from core.errors import ConflictError
from tests.annotation.rules.invariants import Inspector, snapshot
from tests.annotation.rules.world import (
    ANNOTATORS,
    OPERATIONS,
    REFUSALS,
    ExpressionWorld,
    TextWorld,
    World,
)
from tests.builders import claim, elsewhere, key, label

_LONG = (
    *("merge", "split", "move", "undo_revision", "import_", "undo_import"),
    *("drop_draw", "drop_lemma", "change_rules"),
)
_EVERYDAY = "claim", "label", "label", "retract", "skip", "expire", "finish", "decide", "send_back"
_HISTORY = (*_EVERYDAY, "label", "import_", "import_", "split", "drop_lemma")
# They differ from one run to the next, or only say where a claim begins to look.
_PASSING = {"id", "created_at", "updated_at", "active_at", "next_rank", "date_joined", "password"}


@pytest.fixture(autouse=True)
def _every_act_is_long(monkeypatch):
    monkeypatch.setattr(limits, "ITEMS_UNREHEARSED", 0)
    monkeypatch.setattr(rehearsal, "_FIRST_SLICE", 2)


def _ordered(value):
    return sorted(value.items()) if isinstance(value, dict) else value


def _contents():
    """Every row of the workflow, each reference being replaced by what it refers to."""
    models = [*apps.get_app_config("annotation").get_models(), User]
    models += apps.get_app_config("senses").get_models()
    rows = {
        model: {row[model._meta.pk.attname]: row for row in model._base_manager.values()}
        for model in models
    }
    # These hold ids, which are drawn at other moments.
    ids = {"last_label_id", "last_decision_id", "labels", "after", "seen_version", "left_version"}

    def plain(model, pk, depth):
        if model not in rows or pk is None:
            return pk
        cells = ((field, rows[model][pk][field.attname]) for field in model._meta.concrete_fields)
        return [
            plain(field.related_model, value, depth - 1) if field.is_relation else _ordered(value)
            for field, value in cells
            if field.name not in _PASSING | ids and (depth or not field.is_relation)
        ]

    return Counter(
        f"{model.__name__} {plain(model, pk, 2)}" for model in models for pk in rows[model]
    )


def _some_write(world, chance, operations):
    items = world.items()
    item = chance.choice([*items, *items[:1] * len(items)])
    return world.prepare(chance.choice(operations), item, chance.choice(ANNOTATORS))


def _sent(write):
    try:
        result = write and write.send()
    except REFUSALS as refusal:
        return type(refusal)
    return result if isinstance(result, int | dict) else None


def _outcome(world, chance, seed, act, monkeypatch, *, rehearsed):
    chance.seed(seed)
    with transaction.atomic(), monkeypatch.context() as patch:
        patch.setattr("tests.annotation.rules.world._numbers", count(10**6))
        patch.setattr(rehearsal, "_can_let_go", lambda: False)
        write = _some_write(world, chance, [act])
        others = [_some_write(world, chance, deck) for deck in (_EVERYDAY, _EVERYDAY, OPERATIONS)]
        others = others[: chance.choice([1, 2, 2, 3])]
        run, is_late = rehearsal._Rehearsal.run, chance.random() < 0.5

        def meanwhile(done=1, _total=0):
            while done and others:
                patch.setattr(rehearsal, "_can_let_go", lambda: False)
                _sent(others.pop())

        def interrupted(self, _progress):
            done = rehearsed and run(self, (lambda *_: None) if is_late else meanwhile)
            meanwhile()
            return done

        patch.setattr(rehearsal, "_can_let_go", lambda: True)
        patch.setattr(rehearsal._Rehearsal, "run", interrupted)
        outcome = _sent(write), _contents()
        if rehearsed:
            patch.setattr(rehearsal, "_can_let_go", lambda: False)
            Inspector(world).check()
        transaction.set_rollback(True)
    return outcome


@pytest.mark.parametrize("seed", range(settings.default.max_examples // 25))
def test_whatever_happens_meanwhile_the_end_is_the_same(db, tmp_path, monkeypatch, seed):
    chance = random.Random(seed)
    world = (World, TextWorld, ExpressionWorld)[seed % 3](tmp_path, chance.choice)
    for name in ANNOTATORS[:2]:
        for item in world.items()[:3]:
            _sent(world.prepare("label", item, name))
    for deck in (["import_"], *[_HISTORY] * 6, ["move", "drop_draw", "decide"]):
        _sent(_some_write(world, chance, deck))
    for act in _LONG:
        plain, rehearsed = (
            _outcome(world, chance, f"{seed} {act}", act, monkeypatch, rehearsed=each)
            for each in (False, True)
        )
        assert rehearsed[0] == plain[0], act
        # A refused revision may leave the word stored in the campaign's copy, as it was.
        if plain[0] is not ConflictError:
            assert not [*(plain[1] - rehearsed[1]), *(rehearsed[1] - plain[1])], act


@pytest.mark.parametrize("leaving", ["finish", "change_role"])
def test_a_move_returns_no_item_to_someone_who_has_left_meanwhile(
    db, tmp_path, monkeypatch, leaving
):
    world = World(tmp_path, lambda options: options[1])
    item = world.items()[-1]
    world.prepare("label", item, "ann").send()
    label(world.users["ann"], item.assignments.get(label__isnull=False), 1)
    move, run = world.prepare("move", item, "ann"), rehearsal._Rehearsal.run

    def then_leave(self, progress):
        run(self, progress)
        world.prepare(leaving, item, "ann").send()

    monkeypatch.setattr(rehearsal, "_can_let_go", lambda: True)
    monkeypatch.setattr(rehearsal._Rehearsal, "run", then_leave)

    assert move.send().effect["labels_withdrawn"] == 1
    assert not item.assignments.filter(annotator__isnull=False).exists()


@pytest.fixture
def importing(campaign, tmp_path):
    """Imports a label of a newcomer's on each item, and calls `meanwhile` half-way."""
    rows = [f"{i.key},{i.lemma},newcomer,{key(i.lemma, 1)}\n" for i in campaign.items.all()]
    path = tmp_path / "labels.csv"
    path.write_text("occurrence,lemma,annotator,label\n" + "".join(rows))

    def run(meanwhile):
        pending = [meanwhile]

        def progress(done, total):
            if done and total == len(rows) and pending:
                pending.pop()()

        return import_labels(campaign, path, campaign.units.all(), actor=None, progress=progress)

    return run


def test_a_label_is_stored_during_an_import_and_sees_none_of_it(
    transactional_db, campaign, ann, importing
):
    seen = []

    def work():
        label(ann, claim(campaign, ann)[0], 2)
        seen.append((Label._base_manager.count(), User.objects.filter(username="newcomer").count()))

    assert importing(lambda: elsewhere(work).result(30))["labels"] == 10

    assert seen == [(1, 0)]
    assert campaign.assignments.exclude(label=None).count() == 11
    assert list(campaign.items.filter(status="disputed")) == [ann.labels.get().item]


def test_an_import_that_stops_half_way_leaves_nothing(transactional_db, campaign, importing):
    def cancel():
        raise JobCancelledError

    before = snapshot(campaign), User.objects.count()
    with suppress(JobCancelledError):
        importing(cancel)
    assert (snapshot(campaign), User.objects.count()) == before

    with pytest.raises(ConflictError, match="just made the account “newcomer”"):
        importing(lambda: User.objects.create_user("newcomer"))
    assert snapshot(campaign) == before[0]
