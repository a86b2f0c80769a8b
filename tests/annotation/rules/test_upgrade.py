"""The states that 0.1.0 stored are completed, and its stuck slots freed, by a migration."""

from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.contrib.auth.models import User
from django.db import connection

from annotation.campaigns.members import add_member
from annotation.models import Assignment, Item, Role
from tests.annotation.adjudication.acts import finish, rule
from tests.annotation.revisions.acts import answer_juger, awaited, items_of
from tests.builders import label, label_all, make_campaign

migration = import_module("annotation.migrations.0004_states")
EDITOR = SimpleNamespace(connection=connection)


def test_lone_gold_is_marked(staffed, ann, bea):
    campaign = staffed(make_campaign(per_lemma=4, overlap_share=0.5))
    for user in (ann, bea):
        label_all(campaign, user)
    lone = set(Item.objects.filter(lone=True))
    Item.objects.update(lone=False)
    migration.mark_lone_gold(apps, EDITOR)
    assert set(Item.objects.filter(lone=True)) == lone
    assert len(lone) == 4


def test_a_sent_back_slot_keeps_its_label_and_an_inherited_one_is_blind(campaign, ann, bea, judge):
    answer_juger(campaign, ann, [1] * 5)
    answer_juger(campaign, bea, [2] * 5)
    item = rule(judge, items_of(campaign)[0], action="send_back")
    label(bea, awaited(campaign, bea)[0], 3)
    rule(judge, item, action="send_back", reason="Once more.")
    first_blind = item.assignments.get(annotator=ann).blind_label
    finish(campaign, ann, "juger")
    cleo = add_member(campaign, User.objects.create_user("cleo"), Role.ANNOTATOR, actor=None).user
    label(cleo, awaited(campaign, cleo)[0], 4)
    right = list(Assignment.objects.order_by("pk").values())

    Assignment.objects.update(returned_label=None)
    item.assignments.filter(annotator=cleo).update(unblinded=True, blind_label=first_blind)
    migration.mend_sent_back_slots(apps, EDITOR)
    assert list(Assignment.objects.order_by("pk").values()) == right
    assert item.assignments.get(annotator=bea).returned_label.sense.number == "3"
