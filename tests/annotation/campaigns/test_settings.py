from collections import Counter

from django.db.models import Count

from annotation.campaigns.rules import change_rules
from annotation.models import Campaign
from annotation.suggestions.anchoring import measure_anchoring
from tests.builders import claim, client_for, command, label, label_all
from tests.tabs import Tab, browser_of

SETTINGS = "/campaigns/verbs/rules/"


def overlaps(campaign):
    return Counter(campaign.items.annotate(n=Count("assignments")).values_list("n", flat=True))


def test_the_overlap_changes_for_items_with_no_label(campaign, ann, bea, boss):
    first, held = claim(campaign, ann, 2)
    label(ann, first, 1)
    page = Tab(browser_of(boss), SETTINGS)
    assert "the 9 items that have no label" in page.text
    assert page.press("Change the rules", overlap=3).values("//*[@name='overlap']") == ["3"]
    assert overlaps(campaign) == {2: 1, 3: 9}
    assert "changed since you saw it" in page.press("Change the rules", overlap=5).text
    also_held = claim(campaign, bea, 2)[1]
    Tab(browser_of(boss), SETTINGS).press("Change the rules", overlap=1)
    assert overlaps(campaign) == {2: 2, 1: 8}
    assert label(ann, held, 1).counted
    assert label(bea, also_held, 1).counted
    label_all(campaign, bea)
    assert set(campaign.items.values_list("status", flat=True)) == {"decided"}


def test_shares_are_drawn_anew_in_each_lemma(campaign):
    change_rules(campaign, {"overlap_share": 0.4, "control_share": 0.6}, actor=None)
    assert overlaps(campaign) == {2: 4, 1: 6}
    controls = campaign.items.filter(control=True).values_list("lemma__name", flat=True)
    assert Counter(controls) == {"aboutir": 3, "juger": 3}


def test_a_labelled_item_keeps_its_mode_and_the_card_says_so(campaign, ann, bea, tmp_path):
    change_rules(campaign, {"suggestions": "after", "control_share": 0}, actor=None)
    before, since = claim(campaign, ann, 2)
    label(ann, before, 1)
    change_rules(campaign, {"suggestions": "off"}, actor=None)
    for slot, answer in ((before, 2), (since, 1), (since, 2)):
        label(ann, slot, answer)
    for slot in (before, since):
        slot.refresh_from_db()
    assert (before.blind_label.answer[5], since.blind_label.answer[5]) == ("1", "2")
    campaign.refresh_from_db()
    anchoring = measure_anchoring(campaign, campaign.lemmas.all())
    assert anchoring.swayed is not None
    assert anchoring.unpredicted_labels == 1

    for slot in claim(campaign, bea, 2):
        label(bea, slot, 2)
    command("export", "verbs", "--format", "jsonl", "--out", tmp_path / "out")
    card = (tmp_path / "out" / "README.md").read_text()
    assert "after the annotator's first choice. | 1 | 0 |" in card
    assert "shown no suggestion. | 1 | 0 |" in card


def test_an_archived_campaign_rests_and_comes_back_as_it_was(campaign, ann, boss):
    label(ann, claim(campaign, ann)[0], 1)
    page = Tab(browser_of(boss), "/campaigns/verbs/delete/").press("Archive")
    assert claim(campaign, ann) == []
    home = Tab(browser_of(ann), "/")
    assert home.page.xpath("//details[summary='Archived campaigns']//a/text()") == ["verbs"]
    assert client_for(boss).post(f"{SETTINGS}status/", {"status": "open"}).status_code == 409
    page.press("Bring back")
    assert Campaign.objects.get().status == "open"
    assert len(claim(campaign, ann)) == 1


def test_an_item_sent_with_a_suggestion_never_becomes_a_control(campaign, ann):
    change_rules(campaign, {"control_share": 0}, actor=None)
    [held] = claim(campaign, ann)
    held.claims.update(prediction="a sense")
    change_rules(campaign, {"control_share": 1}, actor=None)
    assert list(campaign.items.filter(control=False)) == [held.item]
