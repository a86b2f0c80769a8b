"""The migration that makes 0.1.0's draws, imports and dropped items correctable."""

from importlib import import_module

from django.apps import apps

from annotation.campaigns.dropping import bring_back_item
from annotation.campaigns.lifecycle import create_campaign, top_up
from annotation.campaigns.sampling import Sampling
from annotation.labelling.flags import drop_item, flag_item, mend_item
from annotation.models import Campaign, DroppedItem, LabelImport
from tests.annotation.importing.stories import Story
from tests.builders import claim, key, member
from tests.data import ROOT

(_FILE,) = ROOT.glob("annotation/migrations/*_past_draws_and_imports.py")
migration = import_module(f"annotation.migrations.{_FILE.stem}")


def test_draws_are_told_apart_round_a_mended_item(campaign, staffed, ann, boss):
    corpora, small = list(campaign.corpora.all()), Campaign(name="s", inventory=campaign.inventory)
    create_campaign(small, corpora, Sampling(per_lemma=1), manager=None)
    (slot,) = claim(staffed(small), ann)
    flag_item(annotator=ann, assignment_id=slot.pk, reason="span")
    mend_item(member(small, boss), slot.item_id, lemma="aboutir", start=0, end=2)
    top_up(small, corpora, Sampling(per_lemma=3, lemmas=["juger"]), actor=None)
    small.items.update(draw=None)
    migration.number_draws(apps, None)
    assert list(small.items.order_by("rank").values_list("draw", flat=True)) == [1, 1, None, 2, 2]


def test_imports_are_told_apart(campaign, tmp_path):
    Story(campaign, tmp_path).play(["say ann 1", "table x=1 y=2", "table z=1"])
    recorded = LabelImport.objects.order_by("event").values_list("event", "labels")
    before = list(recorded.all())
    LabelImport.objects.all().delete()
    campaign.items.update(slots_before_import=None)
    migration.record_imports(apps, None)
    assert list(recorded.all()) == before
    assert campaign.items.get(slots_before_import=2).assignments.count() == 4


def test_a_dropped_item_comes_back_with_its_decision(campaign, ann, boss, tmp_path):
    (story := Story(campaign, tmp_path)).play(["say ann 1", "say bea 2", "decide 3"])
    flag_item(annotator=ann, assignment_id=story.slots["ann"].pk, reason="idiom")
    drop_item(member(campaign, boss), story.item.pk)
    DroppedItem.objects.all().delete()
    migration.remember_dropped_items(apps, None)
    bring_back_item(member(campaign, boss), story.item.pk)
    assert story.play([])[2] == ("adjudicated", [key("aboutir", 3)])
