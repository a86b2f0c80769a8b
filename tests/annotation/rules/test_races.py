"""Eight processes at once, on whichever database the tests run on."""

import multiprocessing
import random
from collections import Counter
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db import connections
from django.utils import timezone

from annotation.campaigns.members import add_member
from annotation.models import Item, Label, Role
from tests.builders import claim, label, label_all, make_campaign, make_text_campaign

pytestmark = pytest.mark.skipif(
    "fork" not in multiprocessing.get_all_start_methods(), reason="the racers are forked"
)


def work(campaign, user, start, seed, naps):
    chance = random.Random(seed)
    start.wait()
    while slots := claim(campaign, user, chance.randint(1, 3)):
        if naps and chance.random() < 0.3:
            # Colleagues may now take these slots, while their answers are on the way.
            long_ago = timezone.now() - timedelta(days=1)
            campaign.members.filter(user=user).update(active_at=long_ago)
        for slot in slots:
            label(user, slot, 1 + user.pk % 2)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(("overlap", "naps"), [(2, False), (3, True)])
def test_racing_annotators_give_each_item_exactly_its_overlap(transactional_db, overlap, naps):
    campaign = make_campaign(per_lemma=30, overlap=overlap, suggestions="off")
    users = [User.objects.create_user(f"racer{n}") for n in range(7)]
    for user in users:
        add_member(campaign, user, Role.ANNOTATOR, actor=None)
    connections.close_all()
    context = multiprocessing.get_context("fork")
    start = context.Barrier(8)
    # The first person works from two tabs.
    racers = [
        context.Process(target=work, args=(campaign, user, start, seed, naps), daemon=True)
        for seed, user in enumerate([users[0], *users])
    ]
    for racer in racers:
        racer.start()
    for racer in racers:
        racer.join(240)
    assert [racer.exitcode for racer in racers] == [0] * 8

    # A slot freed as the last racers left is still on offer.
    leftovers = [slot for user in users for slot in label_all(campaign, user)]
    assert naps or not leftovers
    for item in campaign.items.prefetch_related("assignments__label"):
        labels = [slot.label for slot in item.assignments.all()]
        assert len({label.annotator_id for label in labels}) == len(labels) == overlap
        unanimous = len({label.answer for label in labels}) == 1
        assert item.status == (Item.Status.DECIDED if unanimous else Item.Status.DISPUTED)
    if not naps:
        assert Counter(Counter(Label.objects.values_list("item", flat=True)).values()) == {2: 60}


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_annotators_who_are_dealt_at_once_each_get_a_whole_passage(transactional_db):
    documents = {f"text {n}": ["[juger] et [aboutir]."] * 20 for n in range(3)}
    campaign = make_text_campaign(documents=documents, suggestions="off")
    users = [User.objects.create_user(f"racer{n}") for n in range(6)]
    for user in users:
        add_member(campaign, user, Role.ANNOTATOR, actor=None)
    connections.close_all()
    context = multiprocessing.get_context("fork")
    start = context.Barrier(len(users))

    def be_dealt(user):
        start.wait()
        claim(campaign, user)

    racers = [context.Process(target=be_dealt, args=(user,), daemon=True) for user in users]
    for racer in racers:
        racer.start()
    for racer in racers:
        racer.join(240)
    hands = Counter(campaign.assignments.values_list("annotator", "item__unit"))
    assert list(hands.values()) == [40] * 6
