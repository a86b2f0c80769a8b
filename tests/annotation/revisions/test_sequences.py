"""No sequence of revisions loses a label.

Each label is followed by a model that knows senses only by their glosses, never by their keys.
"""

import random
from itertools import count

from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.models import Assignment, Label
from annotation.revisions import drafting
from annotation.revisions.moving import DROP
from senses.editing import Wording
from tests.annotation.revisions.acts import awaited, gold, juger, newer_dump, said
from tests.builders import label


class World:
    """`answers` holds, for each person and item, the gloss that their label ought to have."""

    def __init__(self, campaign, manager, users, chance):
        self.campaign, self.manager, self.users, self.chance = campaign, manager, users, chance
        self.slots = {user: awaited(campaign, user) for user in users}
        self.answers = {(user, n): None for user in users for n in range(5)}
        self.glosses = (f"Glose {n}." for n in count())
        self.given = {}
        # For each standing revision: its row, the answers before it, and what undoes its changes.
        self.stack = []

    def senses(self, how_many=None):
        senses = list(self.manager.lemma.senses())
        return self.chance.sample(senses, min(how_many or len(senses), len(senses)))

    def answer(self, place=None):
        user, n = place or self.chance.choice(list(self.answers))
        (sense,) = self.senses(1)
        version = self.campaign.senses_version
        comment = next(self.glosses)
        receipt = label(
            user, self.slots[user][n], sense.key, senses_version=version, comment=comment
        )
        self.given[receipt.label.pk] = sense.key
        self.answers[user, n] = sense.gloss
        for _revision, before, _back in self.stack:
            before.pop((user, n), None)

    def record(self, revision, forth, back):
        self.stack.append((revision, dict(self.answers), back))
        self.answers = {place: forth.get(was, was) for place, was in self.answers.items()}

    def add(self):
        gloss = next(self.glosses)
        revision = self.manager.revise(drafting.draft_addition, Wording(gloss))
        self.record(revision, {}, {gloss: "MISSING_SENSE"})

    def reword(self):
        (sense,), gloss = self.senses(1), next(self.glosses)
        wording = Wording(gloss, str(self.chance.randint(1, 6)))
        revision = self.manager.revise(drafting.draft_rewording, sense.key, wording)
        self.record(revision, {sense.gloss: gloss}, {gloss: sense.gloss})

    def merge(self):
        senses, gloss = self.senses(2), next(self.glosses)
        if len(senses) == 2:
            revision = self.manager.revise(drafting.draft_merge, [s.key for s in senses], gloss)
            self.record(revision, {sense.gloss: gloss for sense in senses}, {gloss: None})

    def split(self):
        (sense,), parts = self.senses(1), [next(self.glosses), next(self.glosses)]
        revision = self.manager.revise(drafting.draft_split, sense.key, [(p, ()) for p in parts])
        self.record(revision, {sense.gloss: None}, dict.fromkeys(parts, sense.gloss))

    def retire(self):
        sense, *others = self.senses()
        if others:
            revision = self.manager.revise(drafting.draft_retirement, sense.key)
            self.record(revision, {sense.gloss: None}, {})

    def move(self):
        (gone, *kept), new = self.senses(), next(self.glosses)
        dump = newer_dump([new, *(sense.gloss for sense in kept)], name=new)
        links = {gone.key: DROP} | {sense.key: juger(n) for n, sense in enumerate(kept, start=2)}
        self.record(self.manager.move(dump, links), {gone.gloss: None}, {new: None})

    def undo(self):
        if self.stack:
            revision, before, back = self.stack.pop()
            self.manager.undo(revision)
            self.answers = {p: before.get(p, back.get(a, a)) for p, a in self.answers.items()}

    def check(self):
        for user in self.users:
            expected = [self.answers[user, n] for n in range(5)]
            assert said(self.campaign, user) == said(self.campaign, user, "blind_label") == expected
        pairs = [{self.answers[user, n] for user in self.users} for n in range(5)]
        assert gold(self.campaign) == [
            "open" if None in pair else "disputed" if len(pair) == 2 else pair.pop()
            for pair in pairs
        ]
        assert dict(Label.objects.filter(origin="typed").values_list("pk", "answer")) == self.given
        pointed = Assignment.objects.filter(label__sense__isnull=False).values("label__sense")
        assert {row["label__sense"] for row in pointed} <= {sense.pk for sense in self.senses()}


ACTS = ["answer", "answer", "add", "reword", "merge", "split", "retire", "move", "undo", "undo"]


@settings(max_examples=8, suppress_health_check=list(HealthCheck))
@given(acts=st.lists(st.sampled_from(ACTS), min_size=4, max_size=9), seed=st.integers(0, 1000))
def test_no_sequence_of_revisions_loses_a_label(campaign, manager, ann, bea, acts, seed):
    with transaction.atomic():
        campaign.refresh_from_db()
        world = World(campaign, manager, (ann, bea), random.Random(seed))
        for place in world.answers:
            world.answer(place)
        for act in acts:
            getattr(world, act)()
            world.check()
        for user, slots in world.slots.items():
            asked = [slot for n, slot in enumerate(slots) if not world.answers[user, n]]
            assert awaited(campaign, user) == asked
        while world.stack:
            world.undo()
        world.check()
        transaction.set_rollback(True)
